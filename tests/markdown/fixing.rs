//! `fix`: each edit keeps the author's spelling.

use crate::repository;

const OTHERS: &str = "//- /Docs/README.md\n# What's new in v2.1?\n//- /my notes.md\n//- /i.png";

#[track_caller]
fn check_fix(arguments: &[&str], before: &str, after: &str) {
    let site = repository(OTHERS);
    site.write("a.md", before);
    for _ in 0..2 {
        site.run(&[&["fix"], arguments].concat());
        assert_eq!(site.read("a.md"), after.trim_end());
    }
}

#[test]
fn safe_fixes_keep_brackets_titles_and_line_ends() {
    check_fix(
        &[],
        "[a](<My Notes.md> 'T')\r\n[b](./My%20notes.md)\r\n[c](docs) [d](docs/#whats-new-in-v2.1) [e]\r\n\r\n[e]: docs/readme.md \"T\"\r\n",
        "[a](<my notes.md> 'T')\r\n[b](./my%20notes.md)\r\n[c](Docs) [d](Docs/#whats-new-in-v21) [e]\r\n\r\n[e]: Docs/README.md \"T\"\r\n",
    );
}

#[test]
fn pruning_leaves_the_text_and_drops_the_definition() {
    check_fix(
        &["--prune"],
        "See [the *old* page](gone.md 'T'), [it][x], [x][] and [x].\n\n- [1. Intro](#gone)\n- [Docs](Docs#gone)\n- [![i](i.png)](gone.md) <a href=gone.md>b</a>\n\n[x]: gone.md\n[y]: gone.md\n",
        "See the *old* page, it, x and x.\n\n- 1\\. Intro\n- [Docs](Docs)\n- ![i](i.png) b\n\n[y]: gone.md\n",
    );
}

#[test]
fn removing_takes_an_emptied_item_and_what_only_it_used() {
    check_fix(
        &["--prune=remove"],
        "# [Title](gone.md)\n\n- [a](gone.md)\n- [![i][i]][x]\n- [b](gone.md)\n  - [c](Docs)\n\n[i]: i.png\n[x]: gone.md\n",
        "# Title\n\n- b\n  - [c](Docs)\n\n",
    );
}

#[test]
fn images_and_links_into_github_are_never_pruned() {
    let text = "![a](gone.png) [b](../../issues) [c](../i.png) [d][x] ![e][x]\n\n[x]: gone.png\n";
    check_fix(&["--prune"], text, text);
}

#[test]
fn restyling_goes_there_and_back() {
    let site = repository(
        "//- /d/a.md\n[a](../b.md#x) <https://a.test/b.md> [c](../../../issues)\n//- /b.md\n# X",
    );
    site.run(&["fix", "--absolutize", "--site-url=https://a.test/docs/"]).succeeds();
    assert_eq!(site.read("d/a.md"), "[a](/b.md#x) <https://a.test/b.md> [c](../../../issues)");
    site.run(&["fix", "--relativize"]).succeeds();
    assert_eq!(site.read("d/a.md"), "[a](../b.md#x) <https://a.test/b.md> [c](../../../issues)");
}

#[test]
fn every_offered_fix_removes_its_finding() {
    let text = "[a](new/page.md#first-steps)\n\n# T [b](#gone)\n\n> [c]\n>\n> [c]: Docs/README\n\n[some text][none]\n";
    for line in [1, 3, 7, 9] {
        let mut picked = 0;
        for pick in 1.. {
            let site = repository(OTHERS);
            site.write("a.md", text);
            let before = site.findings(&[]).len();
            let run = site.run(&["fix", &format!("a.md:{line}"), "--pick", &pick.to_string()]);
            if run.status == 2 {
                break;
            }
            let is_restyled =
                site.read("a.md").contains("/new/") || site.read("a.md").contains(" /Docs");
            if !is_restyled {
                assert!(site.findings(&[]).len() < before, "{line} {pick}: {}", site.read("a.md"));
                picked += 1;
            }
        }
        assert!(picked >= 2, "{line}");
    }
}

#[test]
fn removing_takes_no_words_and_leaves_no_stray_marks() {
    for (before, after) in [
        ("Call us on\n555-1234 [x](gone.md)\n", "Call us on\n555-1234"),
        ("+1 [x](gone.md)\n", "+1"),
        ("1. [x](gone.md)\n2. y\n", "2. y"),
        ("See **[x](gone.md)** too\n", "See **x** too"),
        ("a | b\n--|--\n[x](gone.md) | z\n", "a | b\n--|--\nx | z"),
        ("[x](gone.md) - text\n", "x - text"),
        ("- [x](gone.md) [y](gone.md)\n", "- x y"),
    ] {
        check_fix(&["--prune=remove"], before, after);
    }
}

#[test]
fn pruning_never_changes_how_the_rest_is_read() {
    for (before, after) in [
        ("[## Two](gone.md)", "\\## Two"),
        ("Text\n[===](gone.md)", "Text\n\\==="),
        ("[[1]](gone.md): i.png", "\\[1]: i.png"),
    ] {
        check_fix(&["--prune"], before, after);
    }
    for text in [
        "[1](gone.md). First",
        "x[_c_](gone.md)y",
        "<a href=\"gone.md\">\n    Some text\n</a>",
        "x <a href=\"gone.md\">b `</a>` c</a>",
        "So $f[x](0.5)$ and\n\n$$\nE[X](t) = 1\n$$",
    ] {
        check_fix(&["--prune"], text, text);
    }
}
