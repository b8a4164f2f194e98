//! What both kinds of output say of their own: the title, the contents and the last page.

use std::collections::BTreeMap;
use std::fmt::Write;

use crate::export::pack::PackJob;
use crate::export::pack::contents::PackedPage;
use crate::export::pack::links::entry_id;
use crate::export::pack::markup::PageNotes;
use crate::export::pack::xml::escaped;
use crate::text::count;

/// Gives the `span` and `div` that replace other elements the look of those.
pub(super) const BASE_STYLE: &str = include_str!("base.css");

pub(super) const APPENDIX_TITLE: &str = "Links that lead outside this document";

/// Escaped, as are the other results here.
pub(super) fn title(job: &PackJob) -> String {
    let given = job.options.title.as_deref().map(escaped).filter(|title| !title.trim().is_empty());
    given.unwrap_or_else(|| escaped(&job.contents.pages[0].title))
}

pub(super) fn author(job: &PackJob) -> Option<String> {
    job.options.author.as_deref().map(escaped).filter(|author| !author.trim().is_empty())
}

/// `und` is the tag for a language that is not known.
pub(super) fn language<'a>(job: &'a PackJob, facts: &'a [PageNotes]) -> &'a str {
    let declared = facts.iter().find_map(|page| page.language.as_ref());
    job.options.language.as_ref().or(declared).map_or("und", |language| &language.0)
}

/// Nested lists of all pages but those that only forward, and of the last page if there is one.
pub(super) fn table_of_contents(job: &PackJob, appendix_href: Option<&str>) -> String {
    let pages = job.contents.pages.iter().enumerate();
    let pages = pages.filter(|(at, page)| *at == 0 || page.forwards_to.is_none());
    let ending = site_name_ending(&job.contents.pages);
    let entries = pages.map(|(_, page)| {
        (
            page.level,
            page.href(None, job.medium),
            page.title.strip_suffix(ending).unwrap_or(&page.title),
        )
    });
    let entries = entries.chain(appendix_href.map(|href| (0, href.to_owned(), APPENDIX_TITLE)));
    let mut out = String::new();
    let mut open = 0;
    for (level, href, title) in entries {
        if level >= open {
            out.push_str("<ol>\n")
        } else {
            out.extend(["</li>", &"</ol></li>".repeat(open - level - 1), "\n"])
        }
        open = (level + 1).min(open + 1);
        out.extend(["<li><a href=\"", &href, "\">", &escaped(title), "</a>"]);
    }
    out + &"</li></ol>".repeat(open)
}

/// What most titles end in, such as ` | The Manual`, which would only crowd a list of them.
fn site_name_ending(pages: &[PackedPage]) -> &str {
    let mut counts = BTreeMap::<&str, usize>::new();
    for PackedPage { title, .. } in pages {
        let starts = [" — ", " – ", " - ", " | ", " · "].map(|separator| title.rfind(separator));
        if let Some(start) = starts.into_iter().flatten().max().filter(|&start| start > 0) {
            *counts.entry(&title[start..]).or_default() += 1;
        }
    }
    let shared = counts.into_iter().find(|&(_, count)| count > 2 && 2 * count > pages.len());
    shared.map_or("", |(ending, _)| ending)
}

/// The content of the last page, if any link leads there.
pub(super) fn appendix(job: &PackJob, facts: &[PageNotes]) -> Option<String> {
    let mut entries = BTreeMap::new();
    for (page, facts) in job.contents.pages.iter().zip(facts) {
        for gap in facts.gaps.iter().filter(|gap| gap.is_listed) {
            entries.entry(&gap.label).or_insert((gap, page, 0)).2 += 1;
        }
    }
    let mut out = format!("<h1>{APPENDIX_TITLE}</h1>\n<dl>\n");
    for (label, &(gap, page, pages)) in &entries {
        let id = entry_id(gap.key, job.medium);
        let mut label = escaped(label);
        if let Some(href) = &gap.href {
            label = format!("<a href=\"{}\">{label}</a>", escaped(href));
        }
        let reason = escaped(&gap.reason);
        let href = page.href(None, job.medium);
        let title = escaped(&page.title);
        let more = if pages > 1 {
            format!(" and {}", count(pages - 1, "more page"))
        } else {
            String::new()
        };
        let _ = writeln!(
            out,
            "<dt id=\"{id}\">{label}</dt><dd>Not packed: {reason}. Linked from <a href=\"{href}\">{title}</a>{more}.</dd>"
        );
    }
    (!entries.is_empty()).then(|| out + "</dl>")
}
