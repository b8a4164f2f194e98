use crate::{MKDOCS, check, places, repository, touch};

#[test]
fn a_stale_output_folder_is_left_out_and_named() {
    let sandbox = repository(MKDOCS);
    touch(&sandbox, "docs/guide.md", 1);
    for arguments in [&[][..], &["--generator", "mkdocs"]] {
        let run = check(&sandbox, arguments);
        assert_eq!(places(&run), ["docs/index.md:3"]);
        assert_eq!(run.json()["summary"]["unknown-links"], 1);
        assert!(run.stdout.contains("the output folder site is older than its sources"));
    }
}

#[test]
fn a_fresh_output_folder_settles_unknown_links_and_repeats_no_fault() {
    let sandbox = repository(MKDOCS);
    touch(&sandbox, "site/index.html", 1);
    let run = check(&sandbox, &["--select", "unknown-link,missing-file,missing-fragment"]);
    assert_eq!(
        places(&run),
        [
            "docs/index.md:3",
            "site/guide/index.html:2 < overrides/main.html:2:28",
            "site/index.html:1 < docs/index.md:3:35",
            "site/index.html:2 < overrides/main.html:2:28",
        ]
    );
    assert_eq!(run.json()["summary"]["unknown-links"], 0);
}

#[test]
fn a_baseline_keeps_its_entries_while_the_output_is_stale() {
    let sandbox = repository(MKDOCS);
    sandbox.write("linkwright.toml", "baseline = 'known.json'");
    touch(&sandbox, "site/index.html", 1);
    check(&sandbox, &["--update-baseline"]).succeeds();
    check(&sandbox, &[]).succeeds();
    touch(&sandbox, "docs/guide.md", 2);
    assert!(!check(&sandbox, &[]).succeeds().stdout.contains("mended"));
}

#[test]
fn the_base_path_comes_from_the_generators_settings() {
    let sandbox = repository(
        "//- /.vitepress/config.js
        export default { base: '/docs/', cleanUrls: true }
        //- /index.md\n//- /a.md
        //- /.vitepress/dist/index.html
        <a href=/docs/a>1</a> <a href=/a>2</a> <a href=/>3</a> <a href=/other/>4</a>
        //- /.vitepress/dist/a.html",
    );
    let report = check(&sandbox, &[".vitepress/dist"]).json();
    let [finding] = &report["findings"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!(finding["message"], "`/a` lacks the base path `/docs/`; write `/docs/a`");
    assert_eq!(report["summary"]["unchecked-external-links"], 2);
    assert!(!report.to_string().contains("site.invalid"), "{report}");
}

#[test]
fn a_move_neither_edits_the_output_nor_is_refused_for_it() {
    let sandbox = repository(MKDOCS);
    let stale = "<a href=../docs/guide.md>Edit</a><script>load('../docs/guide.md')</script>";
    sandbox.write("site/index.html", stale);
    let run = sandbox.run(&["mv", "docs/guide.md", "docs/manual.md"]).succeeds();
    assert!(!run.stderr.contains("site/"), "{run:?}");
    assert!(sandbox.read("docs/index.md").contains("(manual.md#Setup)"));
    assert_eq!(sandbox.read("site/index.html"), stale);
}
