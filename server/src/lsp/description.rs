//! The attributes of a description file, which say how each link is packed.

use tower_lsp::lsp_types::{
    CompletionItem, CompletionItemKind, CompletionTextEdit, Diagnostic, DiagnosticSeverity,
    NumberOrString, TextEdit,
};

use super::positions::Positions;
use crate::export::pack::description::{DIRECTIVES, Description, directive};
use crate::language::html::name::A;
use crate::language::html::{Dialect, TokenKind, Tokenizer};
use crate::site::Document;
use crate::text::Span;

/// As for any rule, since editors drop the diagnostics past a number of their own.
const MOST_SHOWN: usize = 100;

/// Called on every keystroke in every open document.
pub fn diagnostics(document: &Document, positions: &mut Positions) -> Vec<Diagnostic> {
    let diagnostic = |(span, message)| Diagnostic {
        range: positions.range(span),
        severity: Some(DiagnosticSeverity::ERROR),
        code: Some(NumberOrString::String("description-file".to_owned())),
        source: Some(super::diagnostics::SOURCE.to_owned()),
        message,
        ..Diagnostic::default()
    };
    let faults = description(document).into_iter().flat_map(|description| description.faults);
    faults.take(MOST_SHOWN).map(diagnostic).collect()
}

/// Called where the cursor is not in a link's URL.
pub fn completions(
    document: &Document,
    offset: usize,
    positions: &mut Positions,
) -> Vec<CompletionItem> {
    let offers = offers(&document.text[..offset]).filter(|_| description(document).is_some());
    let Some((typed, offers)) = offers else { return Vec::new() };
    let range = positions.range(Span::new(offset - typed, offset));
    let item = |(label, new_text, help): Offer| CompletionItem {
        label: label.to_owned(),
        kind: Some(CompletionItemKind::PROPERTY),
        detail: Some(help.to_owned()),
        text_edit: Some(CompletionTextEdit::Edit(TextEdit { range, new_text })),
        ..CompletionItem::default()
    };
    offers.into_iter().map(item).collect()
}

/// Ordinary pages are not offered these attributes.
fn description(document: &Document) -> Option<Description> {
    let dialect = document.language.dialect().filter(|_| document.language.is_page())?;
    Some(Description::parse(document.text, dialect)).filter(|description| description.is_in_use)
}

/// A label, the text to insert, and what it means.
type Offer = (&'static str, String, &'static str);

/// How many bytes have been typed of an attribute's name or value in a link's start tag, and what
/// could stand there.
fn offers(before: &str) -> Option<(usize, Vec<Offer>)> {
    let typed = &before[before.rfind('<')?..];
    // A letter stands for what will be typed, and the quotes close a value that is open.
    let (text, quoted) = (format!("{typed}x>"), format!("{typed}x\"'>"));
    let tag = [&text, &quoted].into_iter().find_map(|text| {
        let mut tokenizer = Tokenizer::new(text, Dialect::Html);
        let token = tokenizer.next()?;
        (token.kind == TokenKind::StartTag && token.span.end == text.len()).then_some(tokenizer.tag)
    });
    let tag = tag.filter(|tag| tag.name == A)?;
    let current =
        tag.attributes.iter().rfind(|attribute| attribute.name_span.start <= typed.len())?;
    if current.name_span.end <= typed.len() {
        let directive = directive(current.name)?;
        let values =
            directive.values?.iter().map(|&value| (value, value.to_owned(), directive.help));
        return Some((typed.len().checked_sub(current.value.start)?, values.collect()));
    }
    let is_present = |name| {
        tag.attributes
            .iter()
            .filter_map(|other| directive(other.name))
            .any(|other| other.name == name)
    };
    let names =
        DIRECTIVES.iter().filter(|directive| !is_present(directive.name)).map(|directive| {
            let equals = if directive.values.is_some() { "=" } else { "" };
            (directive.name, format!("{}{equals}", directive.name), directive.help)
        });
    Some((typed.len() - current.name_span.start, names.collect()))
}
