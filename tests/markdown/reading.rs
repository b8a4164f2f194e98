//! What is a link or an anchor, and where a link leads.

use crate::repository;

#[track_caller]
fn check(files: &str, expected: &[&str]) {
    assert_eq!(repository(files).findings(&[]), expected);
}

#[test]
fn githubs_own_pages_and_tooltips_are_no_errors() {
    let site = repository(
        "//- /README.md
        [a](../../issues) [b](../../pulls?q=x) [c](../main/README.md) [d](#readme)

        <!-- ALL-CONTRIBUTORS-LIST:START - Do not remove -->
        <table><tr><td><a href=\"#doc-a\" title=\"Documentation\">x</a></td></tr></table>

        [x](#ideas-a \"Ideas\")
        <!-- ALL-CONTRIBUTORS-LIST:END -->

        [after](#doc-a)
        //- /docs/a.md
        [a](../../../wiki) [home](../README.md)",
    );
    assert_eq!(site.findings(&[]), ["README.md:9 missing-fragment"]);
    assert_eq!(site.run(&["check", "--format=json"]).json()["summary"]["unknown-links"], 4);
}

#[test]
fn one_climb_too_many_is_a_warning_with_its_fix() {
    let site = repository("//- /README.md\n[a](../docs/a.md)\n//- /docs/a.md\n[a](../docs/a.md)");
    let run = site.run(&["check"]).succeeds();
    assert!(run.stdout.contains("did you mean `docs/a.md`?"), "{run:?}");
    site.run(&["fix", "README.md:1", "--pick", "1"]).succeeds();
    assert_eq!(site.read("README.md"), "[a](docs/a.md)");
}

#[test]
fn fragments_are_found_as_githubs_script_finds_them() {
    check(
        "//- /a.md
        [a](#Setup) [b](#user-content-setup) [c](b.html#L3-L9) [d](b.html#p) [e](#raw-heading)
        ![f](i.svg#gh-dark-mode-only) [g](#setup-1)
        [h](b.html#q)
        [i](#setup-2)

        # Setup

        <h2 align=center>Raw <b>heading</b></h2>

        <h3>Setup</h3>
        //- /b.html
        <p id=p><a href=a.md#setup></a>
        <a href=a.md#teardown></a>
        //- /i.svg
        <svg/>",
        &["a.md:3 missing-fragment", "a.md:4 missing-fragment", "b.html:2 missing-fragment"],
    );
}

#[test]
fn links_in_quotes_and_over_lines_keep_their_places() {
    check(
        "//- /a.md
        > <div><img alt=x
        > src=one.png></div>

        > [text
        > here](
        > two.md 'Title')

        [used]

        [used]:
        three.md
        [unused]: four.md
        [//]: # (a comment)

        ![see [x](five.md)](a.md)

        ---
        [between rules](six.md)

        ---
        [backslash](d\\a.md)
        //- /d/a.md",
        &[
            "a.md:2 missing-file",
            "a.md:6 missing-file",
            "a.md:11 missing-file",
            "a.md:15 wrong-kind",
            "a.md:18 missing-file",
            "a.md:21 missing-file",
        ],
    );
}

#[test]
fn bare_addresses_end_where_github_ends_them() {
    let site = repository(
        "//- /a.md
        See https://a.test/x_y_z. Or (https://b.test/p_(q)), **https://c.test/**, www.d.test/e!
        <https://e.test/?a=1> `https://code.test` http://HOST:PORT/ [https://text.test](a.md)

        | a | b |
        |---|---|
        |https://f.test|https://g.test/|",
    );
    let run = site.run(&["links", "--format=json"]).succeeds();
    for url in [
        "a.test/x_y_z\"",
        "b.test/p_(q)\"",
        "c.test/\"",
        "//www.d.test/e\"",
        "e.test/?a=1\"",
        "f.test",
        "g.test/\"",
    ] {
        assert!(run.stdout.contains(url), "{url}: {run:?}");
    }
    assert_eq!(
        site.run(&["check", "--format=json"]).json()["summary"]["unchecked-external-links"],
        7
    );
}

#[test]
fn a_comment_silences_its_line_or_the_next() {
    check(
        "//- /a.md
        [a](one.md) <!-- linkwright-ignore -->
        [b](two.md)

        <!-- linkwright-ignore missing-file -->
        [c](three.md) [d](four.md)
        [e](five.md)

        <!-- linkwright-ignore -->
        <p><img
        src=six.png></p>

        [f](seven.md) <!-- linkwright-ignore missing-fragment -->",
        &["a.md:2 missing-file", "a.md:6 missing-file", "a.md:12 missing-file"],
    );
}

#[test]
fn hints_and_warnings_leave_a_writers_habits_alone() {
    let site = repository(
        "//- /a.md
        # <a name=setup></a>Setup

        [Guide](a.md) and [Guide](a.md), [top](#setup), [mail](mailto:a@example.com), [docs](d),
        [the app](http://localhost:3000), https://example.com, [https://example.com](https://example.com).
        Read it [here](a.md).
        ![shot](http://localhost:3000/a.png)
        //- /d/README.md",
    );
    assert_eq!(site.findings(&["--hints"]), ["a.md:5 generic-text", "a.md:6 local-address"]);
    assert_eq!(
        site.findings(&["--select=duplicate-link"]),
        ["a.md:3 duplicate-link", "a.md:4 duplicate-link"]
    );
}

#[test]
fn a_file_is_read_however_it_was_saved() {
    let text = "---\ntitle: T\n---\n# Café\n\n[a](#café) [b][c]\n\n[c]: gone.md\n\n```\n[d](code.md)\n```\n";
    let utf16: Vec<u8> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let invalid = [text.as_bytes(), b"\n\xff\xfe"].concat();
    for bytes in [
        format!("\u{feff}{text}").into_bytes(),
        text.replace('\n', "\r\n").into_bytes(),
        text.replace('\n', "\r").into_bytes(),
        utf16,
        invalid,
    ] {
        let site = repository("");
        site.write("A.MD", bytes);
        assert_eq!(site.findings(&[]), ["A.MD:8 missing-file"]);
    }
}

#[test]
fn pages_that_no_link_reaches_are_orphans_but_for_paperwork() {
    let site = repository(
        "//- /README.md\n[Docs](docs)\n//- /docs/README.md\n//- /docs/lost.md\n//- /SECURITY.md\n//- /.github/a.md",
    );
    assert_eq!(site.findings(&["--select=orphan-page"]), ["docs/lost.md:1 orphan-page"]);
}
