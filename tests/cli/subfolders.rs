//! An edit is the same from every folder of a site, or is refused.

use crate::support::Sandbox;

const WITH_HOME: &str = "
    //- /index.html
    <a href=docs/>Docs</a> <a href=docs/setup.html#one>Setup</a> <img src=/docs/img/a.png>
    //- /about.html
    //- /docs/index.html
    <a href=setup.html>Setup</a>
    //- /docs/setup.html
    <h1 id=one></h1>
    //- /docs/img/a.png";

const WITHOUT_HOME: &str = "
    //- /legal.html
    <a href=/docs/setup.html#one>Setup</a> <img src=docs/img/a.png>
    //- /docs/index.html
    <a href=/legal.html>Legal</a> <a href=/docs/setup.html>Setup</a> <a href=../legal.html></a>
    //- /docs/setup.html
    <h1 id=one></h1>
    //- /docs/img/a.png";

const ONLY_FOLDERS: &str = "
    //- /fr/index.html
    <a href=../docs/setup.html#one>Setup</a> <img src=/docs/img/a.png>
    //- /docs/index.html
    <a href=/fr/>French</a> <a href=setup.html>Setup</a>
    //- /docs/setup.html
    <h1 id=one></h1>
    //- /docs/img/a.png";

#[test]
fn each_edit_is_the_same_from_every_folder() {
    // `$` stands for the way to docs/.
    let jobs = [
        "mv $setup.html $install.html",
        "mv $img/a.png $img/b.png",
        "mv $setup.html#one #two",
        "fix $. --absolutize",
        "fix $. --relativize",
        "fix $. --prune",
        "fix $index.html --absolutize",
    ];
    for files in [WITH_HOME, WITHOUT_HOME, ONLY_FOLDERS] {
        for (mark, job) in ["", "\n//- /.git/HEAD"].into_iter().flat_map(|m| jobs.map(|j| (m, j))) {
            let after = |folder: &str, way: &str, options: &str| {
                let site = Sandbox::new(&format!("{files}{mark}"));
                let line = job.replace('$', way) + options;
                site.run_in(folder, &line.split(' ').collect::<Vec<_>>()).succeeds();
                site.snapshot()
            };
            let right = after("", "docs/", " --root-dir .");
            for (folder, way) in [("", "docs/"), ("docs", ""), ("docs/img", "../")] {
                assert_eq!(after(folder, way, ""), right, "{job} in {folder:?} of {files}{mark}");
            }
        }
    }
}

#[test]
fn a_check_in_a_subfolder_finds_the_root_above() {
    let site = Sandbox::new(WITH_HOME);
    site.write("docs/up.html", "<a href=../about.html></a><a href=/about.html></a>");
    site.run_in("docs", &["check"]).succeeds();
    let site = Sandbox::new(WITHOUT_HOME);
    for folder in ["", "docs"] {
        site.run_in(folder, &["check"]).succeeds();
    }
}

#[test]
fn a_built_site_below_its_sources_keeps_its_own_root() {
    for (folder, way) in [("", "dist/"), ("dist", "")] {
        let site = Sandbox::new(
            "//- /index.html\n//- /.git/HEAD
            //- /dist/index.html\n<a href=/a.html></a>\n//- /dist/a.html",
        );
        site.run_in(folder, &["mv", &format!("{way}a.html"), &format!("{way}b.html")]).succeeds();
        site.run(&["fix", "--prune"]).succeeds();
        assert_eq!(site.read("dist/index.html"), "<a href=/b.html></a>");
    }
}

#[test]
fn where_the_root_is_in_doubt_nothing_changes() {
    let site = Sandbox::new(
        "//- /css/main.css\n//- /en/index.html\n<link href=/css/main.css><a href=/css/main.css></a>
        //- /www/index.html\n<a href=demo/></a>
        //- /www/demo/index.html\n<a href=/a.html></a>\n//- /www/demo/a.html",
    );
    let before = site.snapshot();
    site.run_in("en", &["fix", "--prune"]).is_refused("--root-dir");
    site.run_in("en", &["fix", "--absolutize"]).is_refused("--root-dir");
    site.run(&["mv", "www/demo/a.html", "www/demo/b.html"]).is_refused("--root-dir");
    assert_eq!(site.snapshot(), before);
}

#[test]
fn files_around_a_strangers_site_are_not_drawn_in() {
    let site = Sandbox::new(
        "//- /index.html\n//- /private.html\nSecret
        //- /download/index.html\n<a href=../private.html>A</a>",
    );
    site.run_in("download", &["pack", "-o", "book.html"]).succeeds();
    assert!(!site.read("download/book.html").contains("Secret"));
}

#[test]
fn no_link_from_around_the_folder_is_missed() {
    let many: String = (10..60).map(|n| format!("//- /p{n}.html\n//- /d{n}/a.html\n")).collect();
    for (files, page) in [
        (format!("{many}//- /p11.html\n<a href=docs/x.html>"), "p11.html"),
        (format!("{many}//- /d59/b.html\n<a href=../docs/x.html>"), "d59/b.html"),
        (
            "//- /index.html\n//- /docs/.git/HEAD\n//- /b/p.html\n<a href=../docs/x.html>".into(),
            "b/p.html",
        ),
    ] {
        let site = Sandbox::new(&format!("{files}\n//- /docs/x.html"));
        site.run_in("docs", &["mv", "x.html", "z.html"]).succeeds();
        assert!(site.read(page).contains("docs/z.html"), "{page}");
    }
    let site = Sandbox::new("//- /README.md\n[A](docs/a.md)\n//- /docs/a.md");
    site.run_in("docs", &["mv", "a.md", "b.md"]).succeeds();
    assert_eq!(site.read("README.md"), "[A](docs/b.md)");

    let site = Sandbox::new("//- /index.html\n<a href=docs/x.html>\n//- /docs/x.html");
    site.run(&["mv", "docs/x.html", "docs/z.html", "--site-url=https://a.test/docs/"]).succeeds();
    assert_eq!(site.read("index.html"), "<a href=docs/z.html>");
}

#[test]
#[cfg(unix)]
fn a_folder_that_is_linked_into_a_site_is_not_edited_on_its_own() {
    let site = Sandbox::new(
        "//- /www/index.html\n<a href=docs/x.html>\n//- /shared/x.html\n<a href=../index.html>A</a>",
    );
    std::os::unix::fs::symlink("../shared", site.path("www/docs")).unwrap();
    for job in [&["fix", "--prune"][..], &["mv", "x.html", "y.html"]] {
        let mut command = site.command(job);
        command.current_dir(site.path("www/docs")).env("PWD", site.path("www/docs"));
        crate::support::Run::of(&mut command, b"").is_refused("--root-dir");
    }
}
