//! Where a page has code, for the passes that run before the parser.

use crate::text::Span;

/// The fenced blocks, however far they are indented, and the code spans, in order.
pub struct Code {
    spans: Vec<Span>,
    pub fences: Vec<Span>,
    /// The lines that open and close an `mdx-code-block`, whose content is no code.
    pub wrappers: Vec<Span>,
}

impl Code {
    pub fn of(text: &str) -> Self {
        let mut code = Self { spans: Vec::new(), fences: Vec::new(), wrappers: Vec::new() };
        let mut wrapper = None;
        let mut open: Option<(usize, &str)> = None;
        let mut paragraph = 0;
        for line in text.split_inclusive('\n') {
            let place = Span::of_part(text, line);
            let content =
                line.trim_start_matches(|c: char| c.is_ascii_digit() || " \t>-*+.".contains(c));
            let rest = content.trim_start_matches(if content.starts_with('~') { '~' } else { '`' });
            let marks = &content[..content.len() - rest.len()];
            match open {
                Some((start, fence)) if marks.starts_with(fence) && rest.trim().is_empty() => {
                    code.fences.push(Span::new(start, place.end));
                    (open, paragraph) = (None, place.end);
                }
                Some(_) => {}
                None if wrapper == Some(marks) && rest.trim().is_empty() => {
                    code.wrappers.push(place);
                    (wrapper, paragraph) = (None, place.end);
                }
                None if marks.len() >= 3 && rest.trim() == "mdx-code-block" => {
                    code.wrappers.push(place);
                    (wrapper, paragraph) = (Some(marks), place.end);
                }
                None if marks.len() >= 3 && !rest.contains('`') => {
                    code.add_spans(text, Span::new(paragraph, place.start));
                    open = Some((place.start, marks));
                }
                None if line.trim().is_empty() => {
                    code.add_spans(text, Span::new(paragraph, place.start));
                    paragraph = place.end;
                }
                None => {}
            }
        }
        match open {
            Some((start, _)) => code.fences.push(Span::new(start, text.len())),
            None => code.add_spans(text, Span::new(paragraph, text.len())),
        }
        code
    }

    pub fn holds(&self, offset: usize) -> bool {
        [&self.spans, &self.fences].into_iter().any(|spans| {
            spans
                .get(spans.partition_point(|span| span.end <= offset))
                .is_some_and(|span| span.start <= offset)
        })
    }

    fn add_spans(&mut self, text: &str, paragraph: Span) {
        let mut runs: Vec<Span> = Vec::new();
        for at in
            memchr::memchr_iter(b'`', text[paragraph].as_bytes()).map(|at| paragraph.start + at)
        {
            match runs.last_mut() {
                Some(run) if run.end == at => run.end += 1,
                _ => runs.push(Span::new(at, at + 1)),
            }
        }
        let mut next = 0;
        while let Some(opening) = runs.get(next) {
            next += 1;
            if let Some(closing) = runs[next..].iter().position(|run| run.len() == opening.len()) {
                next += closing + 1;
                self.spans.push(Span::new(opening.start, runs[next - 1].end));
            }
        }
    }
}
