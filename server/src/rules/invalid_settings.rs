use super::{Check, Context, Findings, Rule, no_fixes};
use crate::config::Severity;
use crate::text::Span;

pub static RULE: Rule = Rule {
    name: "invalid-settings",
    default: Severity::Error,
    manual: "A site generator's settings do not parse.

The build would stop there. Until they are mended, the project's links are unknown.",
    check: Check::Page(check),
    fixes: no_fixes,
};

fn check(context: &Context, findings: &mut Findings) {
    let document = context.document;
    let Some(publication) = context.site.publication(document.file) else { return };
    for (_, fault) in publication.faults.iter().filter(|(file, _)| *file == document.file) {
        let place = Span::at(document.text.floor_char_boundary(fault.offset));
        findings
            .at(place, format!("{} cannot read this: {}", publication.generator, fault.message));
    }
}
