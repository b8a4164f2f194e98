//! What a link leads to, and whether it works.

use tower_lsp::lsp_types::{Hover, HoverContents, MarkupContent, MarkupKind};

use super::subject::Subject;
use crate::export::report::markdown;
use crate::language::page::without_password;
use crate::rules::Rule;
use crate::site::{Document, FileId, Reader, Target, Verdict};
use crate::text::printable;

pub fn hover(subject: &Subject, offset: usize) -> Option<Hover> {
    let (index, span) = subject.link_at(offset)?;
    let paragraphs = describe(subject, index);
    if paragraphs.is_empty() {
        return None;
    }
    let markup = MarkupContent { kind: MarkupKind::Markdown, value: paragraphs.join("\n\n") };
    let range = subject.positions().range(span);
    Some(Hover { contents: HoverContents::Markup(markup), range: Some(range) })
}

fn describe(subject: &Subject, index: usize) -> Vec<String> {
    let document = subject.document;
    let checker = &subject.live.checker;
    let link = &document.page.links[index];
    let findings = checker.check(document, Rule::means_broken);
    let fault = findings.iter().find(|finding| finding.link == Some(index));
    let fault = fault.map(|finding| {
        format!("Broken: {}", escape(&checker.explain(&finding.cause).in_full().replace('`', "")))
    });
    match (document.targets[index], document.answer(index)) {
        (Target::File(file, _), _) => {
            let page = document.site.landing_page(file, link.fragment());
            let status =
                fault.unwrap_or_else(|| format!("Works: {}", escape(&document.site.name(page))));
            [preview(subject, page, link.fragment()), vec![status]].concat()
        }
        (_, Some((_, answer))) => {
            let verdict = match answer.verdict {
                Verdict::Works => "Works",
                Verdict::Dead => "Dead",
                Verdict::Unverified => "Cannot tell",
                Verdict::Unchecked => "Not checked",
            };
            let mut paragraphs = Vec::new();
            if let Some(title) = &answer.title {
                paragraphs.push(format!("**{}**", escape(title)));
            }
            paragraphs.push(format!("{verdict}: {}", escape(&answer.reason)));
            if let Some(hop) = &answer.redirect {
                paragraphs
                    .push(format!("Redirects to {}", escape(&without_password(hop.to.as_str()))));
            }
            if answer.verdict == Verdict::Works {
                paragraphs.extend(fault);
            }
            paragraphs
        }
        (Target::External, None) => vec!["External link, not checked".to_owned()],
        (Target::Dynamic, None) => vec!["Template syntax, not checked".to_owned()],
        _ => fault.into_iter().collect(),
    }
}

/// A page's title and heading, or an image.
fn preview(subject: &Subject, file: FileId, fragment: Option<&str>) -> Vec<String> {
    let site = subject.document.site;
    let path = site.absolute_path(file);
    if mime_guess::from_path(&path).first().is_some_and(|kind| kind.type_() == "image") {
        return Vec::from_iter(
            subject.state.uri_of(&path).map(|uri| format!("![preview](<{uri}>)")),
        );
    }
    if !site.is_page(file) {
        return Vec::new();
    }
    let read = |page: &Document| {
        let anchor = fragment.and_then(|fragment| page.page.anchor_for(fragment));
        let heading = anchor.and_then(|anchor| page.language.heading(page.text, anchor));
        let title = page.page.title().map(|title| format!("**{}**", escape(&title)));
        title.into_iter().chain(heading.map(|heading| format!("§ {}", escape(&heading)))).collect()
    };
    Reader::new(site).open(file, read).unwrap_or_default()
}

/// A site's text as Markdown that shows just that text.
fn escape(text: &str) -> String {
    markdown::escape(&printable(text), "\\`*_[]<>&!~|$")
}
