//! One entry for each cause, with an excerpt of its first place.

use std::collections::BTreeMap;
use std::io::Write;

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use anyhow::Result;
use rayon::prelude::*;

use super::{Group, groups};
use crate::config::Severity;
use crate::rules::check::Outcome;
use crate::rules::check::excerpt;

use crate::text::{Span, count, printable};

/// How many more places an entry lists.
const PLACES: usize = 3;
/// Past this many entries of a rule, those about style are only counted.
const MILD_ENTRIES: usize = 50;

pub(super) fn write(outcome: &Outcome, has_colour: bool, out: &mut dyn Write) -> Result<()> {
    let renderer = if has_colour { Renderer::styled() } else { Renderer::plain() };
    let mut groups = groups(outcome);
    let mut mild = BTreeMap::<&str, usize>::new();
    groups.retain(|group| {
        group.severity == Severity::Error
            || group.severity.min(group.rule.default) >= Severity::Warning
            || *mild.entry(group.rule.name).and_modify(|n| *n += 1).or_insert(1) <= MILD_ENTRIES
    });

    // Entries are rendered by the file of their excerpt, so that each file is read once.
    let mut by_file: Vec<(usize, &Group)> = groups.iter().enumerate().collect();
    by_file.sort_by_key(|(_, group)| std::ptr::from_ref(group.members[0].0));
    let render_file = |run: &[(usize, &Group)]| {
        let file = run[0].1.members[0].0;
        let mut firsts = run.iter().map(|(_, group)| group.members[0].1);
        let needs_text =
            firsts.any(|first| first.excerpt.is_none() && first.finding.span != Span::at(0));
        let text = if needs_text { file.checker.site().text(file.file).ok() } else { None };
        let text = text.unwrap_or_default();
        let render = |&(index, group): &(usize, &Group)| (index, entry(group, &text, &renderer));
        run.par_iter().map(render).collect::<Vec<_>>()
    };
    let runs = by_file.par_chunk_by(|a, b| std::ptr::eq(a.1.members[0].0, b.1.members[0].0));
    let mut entries: Vec<_> = runs.flat_map_iter(render_file).collect();
    entries.sort_unstable_by_key(|&(index, _)| index);
    for cause in &outcome.summary.likely_causes {
        writeln!(out, "Likely cause: {}\n", printable(cause))?;
    }
    for (_, entry) in &entries {
        writeln!(out, "{entry}\n")?;
    }

    for (rule, entries) in mild.into_iter().filter(|&(_, entries)| entries > MILD_ENTRIES) {
        let more = count(entries - MILD_ENTRIES, "more cause");
        writeln!(out, "{rule}: {more} not shown; --format concise lists all")?;
    }
    writeln!(out, "{}", printable(&outcome.summary.headline()))?;
    for note in &outcome.summary.notes {
        writeln!(out, "  {}", printable(note))?;
    }
    Ok(())
}

fn entry(group: &Group, text: &str, renderer: &Renderer) -> String {
    let level = match group.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Info => Level::INFO,
        Severity::Hint | Severity::Off => Level::NOTE.with_name("hint"),
    };
    let (message, suggestion) = group.describe();
    let (file, first) = group.members[0];
    let (name, position) = file.lead(first);
    let name = printable(name);
    let shown = match &first.source {
        Some(source) => source.excerpt.clone(),
        None => first.excerpt.as_deref().cloned().or_else(|| excerpt(text, first.finding.span)),
    };
    let line = position.line + 1;
    let title = level.primary_title(message).id(group.rule.name);
    let mut column = position.column + 1;
    let mut entry = match shown {
        Some((excerpt, span)) => {
            column = excerpt[..span.start].chars().count() + 1;
            let snippet = Snippet::source(excerpt).path(&*name).line_start(line);
            title.element(snippet.annotation(AnnotationKind::Primary.span(span.range())))
        }
        None => title.element(Origin::path(&*name).line(line).char_column(column)),
    };
    if let Some(pages) = file.built_into(first) {
        entry = entry.element(Level::NOTE.message(printable(&pages).into_owned()));
    }
    if group.members.len() > 1 {
        let others = group.members[1..].iter().take(PLACES);
        let places: Vec<_> = others.map(|(file, located)| file.place(located)).collect();
        let more = if group.members.len() > PLACES + 1 { ", …" } else { "" };
        let note =
            format!("{}; also at {}{more}", group.extent("time"), printable(&places.join(", ")));
        entry = entry.element(Level::NOTE.message(note));
    }
    let entry = entry.elements(suggestion.map(|suggestion| Level::HELP.message(suggestion)));
    // The renderer counts the column in the excerpt, which may start in the middle of the line.
    let true_place = format!("{name}:{line}:{}\n", position.column + 1);
    renderer.render(&[entry]).replacen(&format!("{name}:{line}:{column}\n"), &true_place, 1)
}
