//! No input makes a scanner, a rule or a fix panic, and every edit fits its text.

use std::sync::Arc;

use linkwright::config::Severity;
use linkwright::language::syntax::Syntax;
use linkwright::progress::Progress;
use linkwright::project::{Request, Source};
use linkwright::refactor::fix::{self, Pruning, Recipe, Restyling};
use linkwright::refactor::moves::Moves;
use linkwright::refactor::rename::Renaming;
use linkwright::rules::check::findings_of;
use linkwright::rules::{CATALOG, Checker};
use linkwright::site::Reader;
use linkwright::text::{Span, apply, combine};

const PIECES: &str = "<a href=|<a href=\"|<a href='|<img srcset=\"|<img srcset=|<meta http-equiv=refresh content=\"|<base href=|\
    <p style=\"|<p style=|<style>|</style>|<svg><use xlink:href=|</svg>|<p id=| id=a| name=a| for=a|<li>|</li>|</a>|<h2>|</h2>|<title>|\
    <!-- linkwright-ignore -->| data-proofer-ignore|<template>|</template>|<picture><source srcset=|</picture>|<video src=|<source src=|</video>|<b>|<li><a href=x>y</a>|<!-- linkwright-ignore |<script>|<!--|-->|\">|'>|>|>|>|<|\"|'| | |\n|\r\n|\r|\t|\0|,|;|(|)|=|\\|\\61 |\
    url(|url(\"|@import |@font-face{|image-set(|{|}|0;url=|2x|&amp;|&quot;|&#10;|&#|&|&eacute;|&nGt;|é|😀|\u{fffd}|%|%20|%C3|#|#a|#A|?|:~:|\
    /|/|//|../|./|a.html|A.html|a.html|d|d/|Page|here|https://example.com|http://www.example.com/x/|mailto:|a@example.com|{{|*|:splat| 301|!";

#[test]
fn no_text_breaks_a_scanner_a_rule_or_a_fix() {
    let folder = tempfile::tempdir().unwrap();
    let mut request = Request::new(folder.path().to_owned(), CATALOG);
    request.overrides =
        toml::from_str("select = ['all']\nsite-url = 'https://example.com/x/'\nhost = 'netlify'")
            .unwrap();
    let set =
        |name: &str, text: &str| request.files.set(&folder.path().join(name), Arc::from(text));
    set("index.html", "<a href=a.html>Page</a>");
    set("a.html", "<title>A</title><p id=a>");
    set("d/index.html", "");
    let (progress, mut edits) = (Progress::default(), 0);
    for seed in 0..crate::rounds() / 10 {
        let mut random = fastrand::Rng::with_seed(seed);
        let names = ["d/page.html", "d/page.xhtml", "d/style.css", "_redirects"];
        for name in names {
            set(name, &crate::random::text(&mut random, PIECES, 90));
        }
        let project = linkwright::project::open(&[Source::Path(".".into())], &request, &progress)
            .unwrap()
            .remove(0);
        let checker = Checker::new(project).unwrap();
        let site = checker.site();
        checker.take_overview(&progress).unwrap();
        for name in names {
            let exercise = |document: &linkwright::site::Document| {
                let (text, context) = (document.text, checker.context(document));
                let _shown_on_panic = crate::Shown(text);
                let mut changes = Vec::new();
                for finding in findings_of(&checker, document, Severity::Hint) {
                    changes.extend(
                        [context.fixes(&finding), context.suppressions(&finding)]
                            .concat()
                            .into_iter()
                            .filter_map(|fix| fix.into_edits()),
                    );
                }
                for (prune, style) in [
                    (Pruning::Unwrap, Restyling::Absolutize),
                    (Pruning::Remove, Restyling::Relativize),
                ] {
                    let recipe = Recipe {
                        safe_fixes: true,
                        prune: Some(prune),
                        style: Some(style),
                        ..Recipe::default()
                    };
                    changes.push(fix::edits_in(&checker, document, &recipe, &mut Vec::new()).0);
                }
                let moves = Moves::new(site, &[("d".into(), "e/it's new".into())]);
                changes.push(
                    combine(moves.repairs(document).into_iter().filter_map(|(_, edits)| edits)).0,
                );
                changes.push(
                    combine(
                        Renaming { page: document.file, old: "a", new: "b'&" }.changes(document),
                    )
                    .0,
                );
                edits += changes.iter().filter(|change| apply(text, change) != text).count();

                document
                    .page
                    .anchors
                    .iter()
                    .for_each(|anchor| drop(document.language.heading(text, anchor)));
                let cursor = text.floor_char_boundary(random.usize(..=text.len()));
                let mut syntax = Syntax::default();
                syntax.update(&[], &ropey::Rope::from_str(text));
                assert!(syntax.link_before(text, cursor).is_none_or(|link| text[link.span].len()
                    == link.span.len()
                    && link.span.end == cursor));
                fix::actions_at(&checker, document, Span::at(cursor));
            };
            Reader::new(site)
                .open(site.locate(&folder.path().join(name)).unwrap(), exercise)
                .unwrap();
        }
    }
    assert!(edits as u64 > crate::rounds() / 10);
}
