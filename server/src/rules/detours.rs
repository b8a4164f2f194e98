//! What the rules say about links that a host leads astray.

use crate::language::FileRole;

use super::{Context, Findings};
use crate::config::Severity;
use crate::language::page::Link;
use crate::site::{FileId, Kind, Target};
use crate::text::quoted;

/// Why a link leads to the missing `path`, if that is a rule's doing.
pub(super) fn dead_end(context: &Context, link: &Link, path: FileId) -> Option<String> {
    let route = context.site.router().detour(&context.document.base, &link.url)?;
    let file = quoted(route.file);
    let source = quoted(&route.written);
    let name = quoted(&context.site.name(path));
    Some(match route.status {
        400.. => format!("{file} answers {source} with status {}", route.status),
        _ if context.site.kind(path) == Kind::Missing => {
            format!("{name} does not exist, and {file} sends {source} there")
        }
        _ => format!("nothing is served for {name}, and {file} sends {source} there"),
    })
}

/// Reports the destinations with placeholders whose folder holds nothing to fill them with.
pub(super) fn report_empty_folders(context: &Context, findings: &mut Findings) {
    let site = context.site;
    let document = context.document;
    if document.language.role() != FileRole::HostRules {
        return;
    }
    for (index, link) in document.page.links.iter().enumerate() {
        let Target::Missing(path) = document.targets[index] else { continue };
        if !link.is_judged()
            && site.kind(path) == Kind::Missing
            && !site.router().has_rules_below(&document.base, &link.url)
        {
            findings
                .at_link(index, format!("the folder {} does not exist", quoted(&site.name(path))));
        }
    }
}

/// Only a warning, as a site that a workflow publishes does not pass through Jekyll.
pub(super) fn report_rendered_sources(context: &Context, findings: &mut Findings) {
    if !context.document.may_pass_through_jekyll() {
        return;
    }
    for (index, _, target) in context.document.links() {
        let Some(file) = context.document.rendered_by_jekyll(target) else { continue };
        let name = quoted(&context.site.name(file));
        let message = format!(
            "{name} has front matter, so GitHub Pages publishes it only as `.html` unless the site has a .nojekyll file"
        );
        findings.at_link(index, message).at_most(Severity::Warning);
    }
}
