//! The attributes of a description file, which say how each link is packed.

use tower_lsp::lsp_types::{CompletionItem, CompletionItemKind, TextEdit};

use super::positions::Positions;
use crate::export::pack::description::{DIRECTIVES, Description, directive};
use crate::language::html::name::A;
use crate::language::html::{Dialect, TokenKind, Tokenizer};
use crate::site::Document;
use crate::text::Span;

/// What could stand at the cursor in a link's start tag.
struct AttributeChoices {
    /// How many bytes have been typed of the attribute's name or value.
    typed: usize,
    choices: Vec<AttributeChoice>,
}

struct AttributeChoice {
    label: &'static str,
    text: String,
    help: &'static str,
}

/// `None` for an ordinary page. Called on every keystroke in every open document.
pub fn parse(document: &Document) -> Option<Description> {
    if !document.language.is_page() {
        return None;
    }
    let description = Description::parse(document.text, document.language.dialect()?);
    if description.is_in_use { Some(description) } else { None }
}

/// Called where the cursor is not in a link's URL.
pub fn completions(
    document: &Document,
    offset: usize,
    positions: &mut Positions,
) -> Vec<CompletionItem> {
    let Some(AttributeChoices { typed, choices }) = choices_after(&document.text[..offset]) else {
        return Vec::new();
    };
    if parse(document).is_none() {
        return Vec::new();
    }
    let range = positions.range(Span::new(offset - typed, offset));
    let item = |choice: AttributeChoice| CompletionItem {
        label: choice.label.to_owned(),
        kind: Some(CompletionItemKind::PROPERTY),
        detail: Some(choice.help.to_owned()),
        text_edit: Some(TextEdit::new(range, choice.text).into()),
        ..CompletionItem::default()
    };
    choices.into_iter().map(item).collect()
}

fn choices_after(before: &str) -> Option<AttributeChoices> {
    let typed = &before[before.rfind('<')?..];
    // A letter stands for what will be typed, and the quotes close a value that is open.
    let texts = [format!("{typed}x>"), format!("{typed}x\"'>")];
    let tag = texts.iter().find_map(|text| {
        let mut tokenizer = Tokenizer::new(text, Dialect::Html);
        let token = tokenizer.next()?;
        let is_whole = token.kind == TokenKind::StartTag && token.span.end == text.len();
        if is_whole { Some(tokenizer.tag) } else { None }
    })?;
    if tag.name != A {
        return None;
    }
    let current =
        tag.attributes.iter().rfind(|attribute| attribute.name_span.start <= typed.len())?;
    let mut choices = Vec::new();
    if current.name_span.end <= typed.len() {
        let directive = directive(current.name)?;
        for &label in directive.values? {
            choices.push(AttributeChoice { label, text: label.to_owned(), help: directive.help });
        }
        let typed = typed.len().checked_sub(current.value.start)?;
        return Some(AttributeChoices { typed, choices });
    }
    let present: Vec<_> = tag.attributes.iter().filter_map(|other| directive(other.name)).collect();
    for directive in DIRECTIVES.iter() {
        let label = directive.name;
        if !present.iter().any(|other| other.name == label) {
            let text = if directive.values.is_some() { format!("{label}=") } else { label.into() };
            choices.push(AttributeChoice { label, text, help: directive.help });
        }
    }
    Some(AttributeChoices { typed: typed.len() - current.name_span.start, choices })
}
