use crate::support::{Sandbox, Snapshot};
use crate::{MKDOCS, SPHINX, repository, touch};

fn files_in(sandbox: &Sandbox, folder: &str) -> Snapshot {
    let mut files = sandbox.snapshot();
    files.retain(|path, _| path.starts_with(folder));
    files
}

#[test]
fn fix_edits_the_sources_and_never_the_output() {
    for arguments in [&["fix", "site"][..], &["fix"]] {
        let sandbox = repository(MKDOCS);
        touch(&sandbox, "site/index.html", 1);
        let output = files_in(&sandbox, "site");
        sandbox.run(arguments).succeeds();
        assert!(sandbox.read("docs/index.md").contains("(guide.md#setup)"));
        assert_eq!(
            sandbox.read("overrides/main.html"),
            "<!-- <a href=\"/guide/\">Old</a> -->\n{{ page.content }}<a href=\"/proj/guide/\">Guide</a>"
        );
        sandbox.run(&["fix", "site/index.html:2", "--pick", "1"]).is_refused("is built");
        assert_eq!(files_in(&sandbox, "site"), output);
    }
}

#[test]
fn named_sources_get_the_safe_fixes_and_no_others() {
    let sandbox = repository(SPHINX);
    let output = files_in(&sandbox, "out");
    sandbox.run(&["fix", "out", "--sources", "docs", "--prune"]).is_refused("only safe fixes");
    sandbox.run(&["fix", "out", "--sources", "docs"]).succeeds();
    assert_eq!(
        sandbox.read("docs/index.rst"),
        "Not ``guide/a.html#Alpha``,\nbut `that <guide/a.html#alpha>`_."
    );
    assert!(sandbox.read("docs/_templates/layout.html").contains("pathto('guide/a.html', 1)"));
    assert_eq!(files_in(&sandbox, "out"), output);
}

#[test]
fn a_relative_link_in_a_template_stays_as_it_may_work_on_other_pages() {
    let sandbox = repository(
        r#"//- /src/templates/page.html
        <a href="About.html">About</a>
        //- /out/index.html
        <a href="About.html">About</a>
        //- /out/about.html
        //- /out/team/index.html
        <a href="About.html">About</a>
        //- /out/team/About.html"#,
    );
    let before = sandbox.snapshot();
    let run = sandbox.run(&["fix", "out", "--sources", "src"]).succeeds();
    assert!(run.stderr.contains("src/templates/page.html:1: `About.html` was left"), "{run:?}");
    assert_eq!(sandbox.snapshot(), before);
}
