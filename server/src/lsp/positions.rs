//! The only place that knows the protocol's positions. All else speaks byte offsets.

use ropey::Rope;
use tower_lsp::lsp_types::{Position, Range, TextEdit};

use crate::text::{self, Column, Edit, Locator, Span};

/// Cheapest when asked in the order of the text.
pub struct Positions<'a>(Locator<'a>);

impl<'a> Positions<'a> {
    pub fn new(text: &'a str, column: Column) -> Self {
        Self(Locator::new(text, column))
    }

    pub fn position(&mut self, offset: usize) -> Position {
        to_protocol(self.0.position(offset))
    }

    pub fn range(&mut self, span: Span) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }

    pub fn edit(&mut self, edit: &Edit) -> TextEdit {
        TextEdit::new(self.range(edit.span), edit.text.clone())
    }
}

pub fn to_protocol(position: text::Position) -> Position {
    Position::new(position.line as u32, position.column as u32)
}

/// A position past the end of its line, or of the text, stands for that end.
pub fn offset(rope: &Rope, position: Position, column: Column) -> usize {
    let Some(line) = rope.get_line(position.line as usize) else { return rope.len_bytes() };
    let line_end =
        line.chars_at(line.len_chars()).reversed().take_while(|&c| c == '\n' || c == '\r').count();
    let line = line.slice(..line.len_chars() - line_end);
    let wanted = position.character as usize;
    let character = match column {
        Column::Bytes => line.byte_to_char(wanted.min(line.len_bytes())),
        Column::Utf16Units => line.utf16_cu_to_char(wanted.min(line.len_utf16_cu())),
        Column::Characters => wanted.min(line.len_chars()),
    };
    rope.line_to_byte(position.line as usize) + line.char_to_byte(character)
}

pub fn span(rope: &Rope, range: Range, column: Column) -> Span {
    let start = offset(rope, range.start, column);
    let end = offset(rope, range.end, column);
    Span::new(start.min(end), start.max(end))
}
