//! From a ledger to a site.

use std::sync::Arc;

use anyhow::Result;
use foldhash::HashMap;
use url::Url;

use super::{Content, CrawlPlan, Crawled, End, Ledger, Outcome};
use crate::config::{Extent, SiteOptions, SiteUrl};
use crate::site::{Detail, Form, KeptScan, LeftOut, Serving, Site, Target, Verdict, bare};

pub fn assemble(
    plan: &CrawlPlan,
    mut crawled: Crawled,
    ledger: &mut dyn Ledger,
    detail: Detail,
) -> Result<Site> {
    let mut outcomes = HashMap::<Box<str>, Outcome>::default();
    ledger.outcomes(&mut |address, outcome| {
        outcomes.insert(address.into(), outcome);
        Ok(())
    })?;
    let unvisited = Outcome::LeftOut(crawled.stop.unwrap_or(LeftOut::Interrupted));
    ledger.unvisited(&mut |address| {
        let outcome = outcomes.entry(address.into()).or_insert_with(|| unvisited.clone());
        if let Outcome::LeftOut(_) = outcome {
            *outcome = unvisited.clone();
        }
        Ok(())
    })?;

    let mut bodies = ledger.take_bodies()?;
    let mut contents = Vec::new();
    let mut others = Vec::new();
    for (address, outcome) in &outcomes {
        if let Outcome::Content(content) = outcome {
            content.encoding.iter().for_each(|label| bodies.set_encoding(address, label));
            content.fault.iter().for_each(|fault| bodies.set_fault(address, fault.clone()));
            contents.push((&**address, content));
        } else if let Ok(url) = Url::parse(address) {
            let mut end = End::of(ledger, Some(outcome.clone()))?;
            let last = end
                .redirect
                .as_ref()
                .and_then(|redirect| outcomes.get(bare(&redirect.to).as_str()));
            end.outcome = last.cloned().or(end.outcome);
            others.push((url, end));
        }
    }
    // A page that was asked for by name must not fail in silence, though no link leads to it.
    let mut unreadable = Vec::new();
    for url in crawled.log.roots.iter().map(|root| &root.asked).chain(&crawled.seeds) {
        let answer = End::of(ledger, outcomes.get(url.as_str()).cloned())?.answer(crawled.signs);
        if matches!(answer.verdict, Verdict::Dead | Verdict::Unverified) {
            bodies.set_fault(url.as_str(), answer.reason);
            unreadable.push(url.clone());
        }
    }

    let mut site =
        Site::crawled(Arc::new(bodies), serving(plan, &crawled), plan.filter.clone(), detail);
    add_contents(&mut site, contents, std::mem::take(&mut crawled.scans));
    // Redirects come last, when their ends have targets.
    others.sort_unstable_by(|(a, a_end), (b, b_end)| {
        (a_end.redirect.is_some(), a).cmp(&(b_end.redirect.is_some(), b))
    });
    for (url, end) in others {
        add_other(&mut site, &mut crawled, &url, end);
    }
    for url in &unreadable {
        site.record().add_unreadable(url);
    }
    crawled.log.roots.iter_mut().for_each(|root| root.file = site.crawled_target(&root.url).file());
    site.record().set_crawl_log(crawled.log);
    Ok(site)
}

fn serving(plan: &CrawlPlan, crawled: &Crawled) -> Serving {
    let top = match &plan.roots[..] {
        [only] if only.limits.extent == Extent::Below => "./",
        _ => "/",
    };
    let site_url = crawled.log.roots.first().and_then(|root| root.url.join(top).ok()).map(SiteUrl);
    Serving::new(&SiteOptions {
        site_url,
        local: Some(crawled.local),
        remap: plan.site.remap.clone(),
        ..SiteOptions::default()
    })
}

/// Of the URLs that serve one file, the plainest names it.
fn add_contents(
    site: &mut Site,
    mut contents: Vec<(&str, &Content)>,
    mut scans: HashMap<Box<str>, KeptScan>,
) {
    contents.sort_by_cached_key(|&(url, content)| {
        (!content.is_followed, url.contains('?'), url.len(), url)
    });
    let mut by_identity = HashMap::default();
    for (url, content) in contents {
        let identity = content.identity(url);
        if let Some(&file) = identity.as_ref().and_then(|identity| by_identity.get(identity)) {
            site.record().add_alias(url, Target::File(file, Form::Named));
            continue;
        }
        let language =
            content.language().filter(|language| content.is_followed || language.has_anchors());
        let file = site.record().add_fetched(url, language, content.media_type.as_deref());
        scans.remove(url).into_iter().for_each(|scan| site.record().keep_scan(file, scan));
        if content.is_noindex {
            site.record().mark_noindex(file);
        }
        if !content.is_followed && language.is_some_and(|language| language.is_page()) {
            site.record().unlist(file);
        }
        by_identity.extend(identity.map(|identity| (identity, file)));
    }
}

fn add_other(site: &mut Site, crawled: &mut Crawled, url: &Url, end: End) {
    let answer = end.answer(crawled.signs);
    let is_on_site = crawled.scope.is_on_any_site(url);
    let otherwise = if is_on_site { Target::Unknown } else { Target::External };
    let target = match (end.outcome, answer.redirect.clone()) {
        (Some(Outcome::LeftOut(why)), None) => {
            crawled.log.left_out.insert(url.as_str().into(), why);
            return site.record().add_alias(url.as_str(), otherwise);
        }
        (None, Some(exit)) => return site.record().add_exit(url, exit),
        (Some(Outcome::Status(Verdict::Dead, _)), None) if is_on_site => {
            Target::Missing(site.record().add_missing(url))
        }
        (_, None) => otherwise,
        (_, Some(redirect)) => match site.crawled_target(&redirect.to) {
            Target::File(file, _) if answer.only_adds_slash(url) => {
                Target::File(file, Form::FolderWithoutSlash)
            }
            Target::File(file, _) => Target::File(file, Form::Indirect),
            missing @ Target::Missing(_) => missing,
            _ => otherwise,
        },
    };
    site.record().add_alias(url.as_str(), target);
    if target == Target::External {
        site.answers.insert(url, answer)
    } else {
        site.answers.insert_own(url, answer)
    }
}
