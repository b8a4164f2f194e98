//! A job summary or a comment: one entry for each cause.

use std::io::Write;

use anyhow::Result;

use super::{Group, groups};
use crate::rules::check::Outcome;
use crate::text::{count, printable};

/// These keep a summary well under the 1 MiB that GitHub accepts.
const ENTRIES: usize = 100;
const PLACES: usize = 5;

pub(super) fn write(outcome: &Outcome, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "## Link check\n\n{}", prose(&outcome.summary.headline()))?;
    if !outcome.summary.notes.is_empty() {
        writeln!(out)?;
    }
    for note in &outcome.summary.notes {
        writeln!(out, "- {}", prose(note))?;
    }

    let groups = groups(outcome);
    let shown = &groups[..groups.len().min(ENTRIES)];
    for same in shown.chunk_by(|a, b| a.severity == b.severity) {
        let (initial, rest) = same[0].severity.name().split_at(1);
        writeln!(out, "\n### {}{rest}s\n", initial.to_uppercase())?;
        for group in same {
            entry(group, out)?;
        }
    }
    if groups.len() > shown.len() {
        let more = count(groups.len() - shown.len(), "more cause");
        writeln!(out, "\n{more} not shown; `--format concise` lists all.")?;
    }
    Ok(())
}

fn entry(group: &Group, out: &mut dyn Write) -> std::io::Result<()> {
    let (message, suggestion) = group.describe();
    let suggestion = suggestion.map(|suggestion| format!("; {suggestion}")).unwrap_or_default();
    writeln!(out, "- **{}**: {}", group.rule.name, prose(&(message + &suggestion)))?;
    for (file, located) in group.members.iter().take(PLACES) {
        let pages = file.built_into(located).map(|pages| format!(", {}", as_text(&pages)));
        writeln!(out, "  - {}{}", code(&file.place(located)), pages.unwrap_or_default())?;
    }
    if group.members.len() > PLACES {
        writeln!(out, "  - {} in all", group.extent("time"))?;
    }
    Ok(())
}

/// A message, whose backticks enclose text from the site. That text may hold backticks too, so
/// nothing on either side of one is trusted.
fn prose(message: &str) -> String {
    let mut markdown = String::new();
    for (index, part) in message.split('`').enumerate() {
        if index % 2 == 1 && !part.is_empty() {
            markdown += if markdown.ends_with('`') { " " } else { "" };
            markdown += &code(part);
            continue;
        }
        markdown += &as_text(part);
    }
    markdown
}

/// Text that Markdown shows as it is.
pub fn as_text(text: &str) -> String {
    escape(&printable(text), "\\`*_[]<>&~$!#@|")
}

/// Puts a backslash before each of the `special` characters.
pub fn escape(text: &str, special: &str) -> String {
    text.chars().flat_map(|c| special.contains(c).then_some('\\').into_iter().chain([c])).collect()
}

fn code(text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    let space = if longest_run > 0 { " " } else { "" };
    format!("{fence}{space}{}{space}{fence}", printable(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_from_a_site_cannot_leave_its_code_span() {
        assert_eq!(
            prose("`a`<img src=x>[b](c)`d` is\n# gone"),
            r"`a`\<img src=x\>\[b\](c)`d` is\\n\# gone"
        );
        assert_eq!(prose("`a``<b>`"), "`a` `<b>`");
        assert_eq!(code("a``b.html"), "``` a``b.html ```");
    }
}
