//! What a link leads to, and whether it works.

use std::sync::Arc;

use anyhow::Result;
use tower_lsp::lsp_types::{Hover, HoverContents, HoverParams, MarkupContent, MarkupKind};

use super::state::State;
use super::subject::Subject;
use crate::language::page::without_password;
use crate::progress::Progress;
use crate::rules::Rule;
use crate::site::{Document, FileId, Reader, Target, Verdict};

pub fn hover(state: &Arc<State>, params: HoverParams, _: &Arc<Progress>) -> Result<Option<Hover>> {
    state.at(&params.text_document_position_params, |subject, offset| {
        let Some(index) = subject.link_at(offset) else { return Ok(None) };
        let paragraphs = describe(subject, index);
        let contents = HoverContents::Markup(MarkupContent {
            kind: MarkupKind::Markdown,
            value: paragraphs.join("\n\n"),
        });
        let range = Some(subject.positions().range(subject.document.page.links[index].span));
        Ok((!paragraphs.is_empty()).then_some(Hover { contents, range }))
    })
}

fn describe(subject: &Subject, index: usize) -> Vec<String> {
    let (document, checker) = (subject.document, &subject.live.checker);
    let link = &document.page.links[index];
    let fault = checker
        .check(document, Rule::means_broken)
        .into_iter()
        .find(|finding| finding.link == Some(index));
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
            let title = answer.title.iter().map(|title| format!("**{}**", escape(title)));
            let redirect = answer
                .redirect
                .iter()
                .map(|hop| format!("Redirects to {}", escape(&without_password(hop.to.as_str()))));
            let status = format!("{verdict}: {}", escape(&answer.reason));
            title
                .chain([status])
                .chain(redirect)
                .chain(fault.filter(|_| answer.verdict == Verdict::Works))
                .collect()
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
        return subject
            .state
            .uri_of(&path)
            .map(|uri| format!("![preview](<{uri}>)"))
            .into_iter()
            .collect();
    }
    let read = |page: &Document| {
        let anchor = fragment.and_then(|fragment| page.page.anchor_for(fragment));
        let heading = anchor.and_then(|anchor| page.language.heading(page.text, anchor));
        let title = page.page.title().map(|title| format!("**{}**", escape(&title)));
        title.into_iter().chain(heading.map(|heading| format!("§ {}", escape(&heading)))).collect()
    };
    site.is_page(file)
        .then(|| Reader::new(site).open(file, read).ok())
        .flatten()
        .unwrap_or_default()
}

/// A site's text as Markdown that shows just that text.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in crate::text::printable(text).chars() {
        escaped.extend(
            "\\`*_[]<>&!~|$".contains(character).then_some('\\').into_iter().chain([character]),
        );
    }
    escaped
}
