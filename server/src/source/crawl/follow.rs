//! From what a visit brought to the visits that it leads to, and to what is kept of it.

use std::cell::LazyCell;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use url::Url;

use crate::language::Language;

use super::ledger::MOST_HOPS;
use super::sound::{Proof, Proofs, Proven, is_sound};
use super::{
    CrawlPlan, Distance, Ledger, Outcome, PageFacts, Role, Scope, Step, Visit, sign_out_links,
};
use crate::language::page::{Labels, Link, LinkKind, Page, Silenced, has_template_syntax};
use crate::site::{Anchors, KeptScan, LeftOut, Memo, Pool, address, bare, base_url, join_in};
use crate::source::net::Client;
use crate::text::{Decoded, Encoding};

/// Pages beyond this many bytes of kept scans are scanned a second time.
const ROOM_FOR_SCANS: usize = 256 << 20;

pub(super) struct Done {
    pub visit: Visit,
    pub outcome: Outcome,
    pub was_requested: bool,
    pub body: Option<Vec<u8>>,
    pub facts: Option<PageFacts>,
    pub scan: Option<KeptScan>,
    pub offers: Vec<Offer>,
}

pub(super) enum Offer {
    Visit(Visit),
    LeftOut(Box<str>, LeftOut),
}

/// What the visits of one crawl share.
pub(super) struct Follower {
    client: Client,
    keeps_facts: bool,
    /// The bytes left for kept scans.
    room: AtomicUsize,
    memos: Pool<Memo<Met>>,
    proofs: Proofs,
}

/// What is known of a URL that an earlier link had too.
#[derive(Default)]
struct Met {
    /// Whether it was offered, for each [`Step`].
    was_offered: [bool; 3],
    proof: Option<Proof>,
}

/// One visit, as the start of others.
struct Departure<'a> {
    client: &'a Client,
    plan: &'a CrawlPlan,
    scope: &'a Scope,
    visit: &'a Visit,
    url: &'a Url,
    /// Where only doubtful links are kept.
    proofs: Option<&'a Proofs>,
}

impl Follower {
    pub fn new(client: &Client, ledger: &dyn Ledger) -> Self {
        Self {
            client: client.clone(),
            keeps_facts: ledger.keeps_facts(),
            room: AtomicUsize::new(if ledger.keeps_bodies() { ROOM_FOR_SCANS } else { 0 }),
            memos: Pool::default(),
            proofs: Proofs::default(),
        }
    }

    /// There is no `scope` until the roots are known.
    pub fn go_on(&self, plan: &CrawlPlan, scope: Option<&Scope>, url: &Url, done: &mut Done) {
        let Done { visit, outcome, was_requested, body, facts, scan, offers } = done;
        if let (Outcome::Redirect { to, .. }, Role::Root) = (&outcome, visit.role) {
            let next = Visit { address: address(to).into(), hops: visit.hops + 1, ..visit.clone() };
            return offers.extend((next.hops <= MOST_HOPS).then_some(Offer::Visit(next)));
        }
        let Some(scope) = scope else { return };
        let proofs = plan.keeps_only_doubts.then_some(&self.proofs);
        let from = Departure { client: &self.client, plan, scope, visit, url, proofs };
        let own_step = if visit.role == Role::Resource { Step::Resource } else { Step::Redirect };
        let content = match outcome {
            Outcome::Redirect { to, .. } => return offers.extend(from.offer(to, own_step, None)),
            Outcome::Content(content) => content,
            _ => return,
        };
        let language = match (content.language(), visit.role) {
            // A page in a frame is followed only where a link to it would be.
            (Some(language), Role::Resource) if language.is_page() => {
                return offers.extend(from.offer(url, Step::Link, None));
            }
            (Some(language), Role::Page | Role::Resource)
                if language.has_links() && scope.reads(url) =>
            {
                language
            }
            (Some(language), _) if language.is_page() => return,
            _ => return drop(from.prove(Proven::default)),
        };
        content.is_followed = true;
        let label = content.encoding.as_ref();
        let transport = label.and_then(|label| Encoding::for_label(label.as_bytes()));
        let Some(Ok(decoded)) = body.as_ref().map(|body| language.decode(body, transport)) else {
            return;
        };
        // A page that may be visited again, in a better way, needs its body then.
        let is_last_visit =
            *was_requested && scope.is_best(visit.place) && visit.role == Role::Page;
        (*facts, *scan) = self.read(&from, language, &decoded, is_last_visit, offers);
        body.take_if(|_| scan.as_ref().is_some_and(|scan| !scan.needs_body()));
    }

    fn read(
        &self,
        from: &Departure,
        language: &'static dyn Language,
        decoded: &Decoded,
        is_last_visit: bool,
        offers: &mut Vec<Offer>,
    ) -> (Option<PageFacts>, Option<KeptScan>) {
        let text = &*decoded.text;
        let encoding = decoded.encoding;
        let page = language.scan(text);
        let base = base_url(from.url, page.base.as_ref().map(|base| &*base.url));
        let base = base.as_ref().unwrap_or(from.url);
        let labels = LazyCell::new(|| language.labels(text, &page));
        // Before any link is followed, as another may have the same URL and no such text.
        if self.client.has_credentials() {
            for index in sign_out_links(text, &page, &labels) {
                if let Ok(url) = join_in(encoding, base, &page.links[index].url) {
                    self.client.mark_sign_out(&url);
                }
            }
        }
        let own =
            from.prove(|| Proven { anchors: Anchors::of(&page), is_page: language.is_page() });
        let scanned = Scanned { text, encoding, page: &page, base, own: own.as_ref() };
        let are_sound =
            self.memos.lend(Memo::default, |memo| from.follow(&scanned, &|| &labels, memo, offers));

        let target = |index: usize| {
            let link = Some(&page.links[index]).filter(|link| is_requestable(link))?;
            join_in(encoding, base, &link.url).ok()
        };
        let facts =
            self.keeps_facts.then(|| PageFacts::new(language, text, &page, &labels, target));
        drop(labels);
        if self.room.load(Relaxed) == 0 {
            return (facts, None);
        }
        let scan = match own.as_ref().and_then(|own| own.get()).filter(|_| is_last_visit) {
            Some(Proven { anchors, .. }) => {
                let mut are_sound = are_sound.into_iter();
                let silenced = Silenced::new(&page);
                let is_excluded = |link: &Link| {
                    from.plan.filter.has_exclusions()
                        && join_in(encoding, base, &link.url)
                            .is_ok_and(|url| from.scope.excludes(&[&link.url, url.as_str()]))
                };
                // The summary counts a dropped link as checked.
                let is_doubtful = |link: &Link| {
                    are_sound.next() != Some(true) || silenced.covers(link) || is_excluded(link)
                };
                KeptScan::abridged((text, encoding), (page, anchors.clone()), is_doubtful)
            }
            None => KeptScan::whole(text, &page),
        };
        self.room.update(Relaxed, Relaxed, |room| room.saturating_sub(scan.size()));
        (facts, Some(scan))
    }
}

struct Scanned<'a> {
    text: &'a str,
    encoding: &'static Encoding,
    page: &'a Page<'a>,
    base: &'a Url,
    own: Option<&'a Proof>,
}

impl Departure<'_> {
    /// Lets later links know that this address works.
    fn prove(&self, proven: impl FnOnce() -> Proven) -> Option<Proof> {
        let proof = self.proofs?.of(&self.visit.address);
        proof.get_or_init(proven);
        Some(proof)
    }

    /// Offers the page's links. Says of each judged one whether it is known to work.
    fn follow<'a>(
        &self,
        &Scanned { text, encoding, page, base, own }: &Scanned,
        labels: &dyn Fn() -> &'a Labels,
        memo: &mut Memo<Met>,
        offers: &mut Vec<Offer>,
    ) -> Vec<bool> {
        let plan = self.plan;
        let visit = self.visit;
        // Waves come nearest first, so an offer from deeper down has nothing to add.
        memo.enter(base, (encoding.name(), Distance { depth: 0, ..visit.place }, visit.hops));
        // A hook or a filter may tell apart links that lead to the same place.
        let skips_repeats = plan.follows.is_none() && !plan.filter.has_exclusions();
        let is_needed = |link: &Link| {
            plan.needs
                .as_ref()
                .is_none_or(|needs| needs(text, link, self.scope.limits(visit.place)))
        };
        let follow = |(index, link): (usize, &Link)| {
            let (written, _) = link.split_fragment();
            let step = match link.kind {
                _ if !is_requestable(link) => return false,
                _ if link.url.starts_with("data:") => return link.kind != LinkKind::Redirect,
                kind if written.is_empty()
                    && (page.base.is_none() || kind == LinkKind::Graphic) =>
                {
                    return own.is_some_and(|own| is_sound(link, own));
                }
                _ if !is_needed(link) => return false,
                LinkKind::Hyperlink | LinkKind::Reference => Step::Link,
                LinkKind::Redirect => Step::Redirect,
                _ => Step::Resource,
            };
            let mut unshared = Met::default();
            let met = memo.get(written, Met::default).unwrap_or(&mut unshared);
            if !std::mem::replace(&mut met.was_offered[step as usize], skips_repeats)
                && let Ok(target) = join_in(encoding, base, &link.url)
                && let Some(offer) = self.offer(&target, step, Some(&link.url))
            {
                let is_declined = plan.follows.as_ref().is_some_and(|follows| {
                    labels().of(index).is_some_and(|label| !follows(&target, label.text))
                });
                met.proof = self.proofs.map(|proofs| proofs.of(&address(&target)));
                offers.push(match offer {
                    Offer::Visit(Visit { address, .. }) if is_declined => {
                        Offer::LeftOut(address, LeftOut::Declined)
                    }
                    offer => offer,
                });
            }
            met.proof.as_ref().is_some_and(|proof| is_sound(link, proof))
        };
        page.links.iter().enumerate().filter(|(_, link)| link.is_judged()).map(follow).collect()
    }

    /// `None` for a link that is none of the crawl's business.
    fn offer(&self, whole: &Url, step: Step, written: Option<&str>) -> Option<Offer> {
        let scope = self.scope;
        let from = self.visit;
        let url = matches!(whole.scheme(), "http" | "https").then(|| bare(whole))?;
        let hops = if step == Step::Link { 0 } else { from.hops + 1 };
        let role = if step == Step::Resource { Role::Resource } else { Role::Page };
        let next = match scope.step(from.place, &url, step) {
            Err(LeftOut::OffSite) if step == Step::Resource && self.plan.offsite_resources => {
                Ok((role, Distance { offsite: from.place.offsite.max(1), ..from.place }))
            }
            Err(LeftOut::OffSite) => return None,
            Err(LeftOut::Outside) if !scope.is_on_site(from.place, &url) => return None,
            Err(LeftOut::Outside) if self.plan.checks_outside => {
                let depth = from.place.depth + u32::from(step == Step::Link);
                Ok((Role::Check, Distance { depth, offsite: 0, ..from.place }))
            }
            stepped => stepped.map(|place| (role, place)),
        };
        let is_excluded = scope.excludes(&[written.unwrap_or(url.as_str()), url.as_str()]);
        let signs_out = self.client.would_sign_out(&url);
        let address = String::from(url).into();
        Some(match next {
            _ if is_excluded => Offer::LeftOut(address, LeftOut::Excluded),
            _ if signs_out => Offer::LeftOut(address, LeftOut::SignOut),
            Ok(_) if hops > MOST_HOPS => Offer::LeftOut(address, LeftOut::Depth),
            Ok((role, place)) => Offer::Visit(Visit { address, role, place, hops }),
            Err(why) => Offer::LeftOut(address, why),
        })
    }
}

fn is_requestable(link: &Link) -> bool {
    link.is_judged() && link.kind != LinkKind::Malformed && !has_template_syntax(&link.url)
}
