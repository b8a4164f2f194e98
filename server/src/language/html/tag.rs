//! A tag as the tokenizer reads it.

use std::borrow::Cow;

use super::name::Name;
use super::value;
use crate::language::page::Quote;
use crate::text::Span;

/// The tag that was read last.
#[derive(Debug)]
pub struct Tag<'a> {
    pub text: &'a str,
    pub name: Name,
    pub namespace: Namespace,
    /// Repeated ones included, although only the first of a name counts.
    pub attributes: Vec<Attribute>,
    pub is_self_closing: bool,
    /// Whether a `<` or `{` stands inside it, as in template code.
    pub has_stray_bracket: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Attribute {
    pub name: Name,
    pub name_span: Span,
    /// Without its quotes.
    pub value: Span,
    pub quote: Quote,
}

impl<'a> Tag<'a> {
    pub fn attribute(&self, name: Name) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }

    /// An attribute's value, with character references decoded.
    pub fn value(&self, name: Name) -> Option<Cow<'a, str>> {
        self.attribute(name).map(|attribute| value::decode(&self.text[attribute.value]))
    }

    pub fn value_is(&self, name: Name, keyword: &str) -> bool {
        self.value(name).is_some_and(|value| value.eq_ignore_ascii_case(keyword))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Namespace {
    Html,
    Svg,
    MathMl,
}
