//! TOML.

use toml::de::{DeTable, DeValue};

use super::{Data, SyntaxError, Value};
use crate::text::Span;

/// `text` lies at `offset` in its file.
pub(super) fn read(text: &str, offset: usize, file: usize) -> Result<Data, SyntaxError> {
    let table = DeTable::parse(text).map_err(|error| SyntaxError {
        offset: offset + error.span().map_or(0, |span| span.start),
        message: error.message().to_owned(),
    })?;
    Ok(data(text, &DeValue::Table(table.into_inner()), Span::at(0), offset, file))
}

fn data(text: &str, value: &DeValue, mut span: Span, offset: usize, file: usize) -> Data {
    let inner = |part: &toml::Spanned<DeValue>| {
        data(text, part.get_ref(), part.span().into(), offset, file)
    };
    let value = match value {
        DeValue::Array(items) => Value::List(items.iter().map(inner).collect()),
        DeValue::Table(table) => Value::Map(
            table.iter().map(|(key, value)| (key.get_ref().to_string(), inner(value))).collect(),
        ),
        DeValue::String(string) => {
            span = Span::of_part(text, text[span].trim_matches(['"', '\'']));
            Value::Text(string.to_string())
        }
        _ => Value::Text(text[span].to_owned()),
    };
    Data { value, span: span.shifted(offset), file }
}
