//! Footnotes as GitHub shows them: numbered as they are first cited, and at the end of the page.

use foldhash::HashMap;
use pulldown_cmark::{Event, Tag, TagEnd};

/// The events with the cited notes last, and the ids that they add. No slug holds a colon.
pub(super) fn move_to_end(events: Vec<Event>) -> (Vec<Event>, Vec<String>) {
    let (body, mut notes) = take_notes(events);
    let mut cited = Cited::default();
    let mut events = cited.mark(body);
    if cited.labels.is_empty() {
        return (events, Vec::new());
    }
    let mut ids = Vec::new();
    events.push(Event::Html("<div class=\"markdown-footnotes\"><ol>".into()));
    // A note may cite more of them.
    let mut number = 0;
    while let Some(label) = cited.labels.get(number) {
        number += 1;
        let mut note = cited.mark(notes.remove(label).unwrap_or_default());
        let back = format!(" <a href=\"#fnref:{number}\" title=\"Back to the text\">↑</a>");
        let ends_in_paragraph = note.last() == Some(&Event::End(TagEnd::Paragraph));
        note.insert(note.len() - usize::from(ends_in_paragraph), Event::InlineHtml(back.into()));
        events.push(Event::Html(format!("<li id=\"fn:{number}\">").into()));
        events.extend(note);
        events.push(Event::Html("</li>".into()));
        ids.extend([format!("fn:{number}"), format!("fnref:{number}")]);
    }
    events.push(Event::Html("</ol></div>".into()));
    (events, ids)
}

/// What stands outside the notes, and each note by its label.
fn take_notes(events: Vec<Event>) -> (Vec<Event>, HashMap<String, Vec<Event>>) {
    let mut notes = HashMap::default();
    let mut current = Vec::new();
    let mut outer = Vec::new();
    for event in events {
        match event {
            Event::Start(Tag::FootnoteDefinition(label)) => {
                outer.push((label.to_lowercase(), std::mem::take(&mut current)));
            }
            Event::End(TagEnd::FootnoteDefinition) => {
                let Some((label, around)) = outer.pop() else { continue };
                notes.entry(label).or_insert(std::mem::replace(&mut current, around));
            }
            _ => current.push(event),
        }
    }
    (current, notes)
}

#[derive(Default)]
struct Cited {
    labels: Vec<String>,
    numbers: HashMap<String, usize>,
}

impl Cited {
    /// Puts a link in place of each citation.
    fn mark<'a>(&mut self, mut events: Vec<Event<'a>>) -> Vec<Event<'a>> {
        for event in &mut events {
            let Event::FootnoteReference(label) = event else { continue };
            let mut id = String::new();
            let number = *self.numbers.entry(label.to_lowercase()).or_insert_with_key(|label| {
                self.labels.push(label.clone());
                id = format!(" id=\"fnref:{}\"", self.labels.len());
                self.labels.len()
            });
            let mark = format!("<sup{id}><a href=\"#fn:{number}\">[{number}]</a></sup>");
            *event = Event::InlineHtml(mark.into());
        }
        events
    }
}
