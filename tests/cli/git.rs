//! What is learnt from a repository's history, and that nothing in it is run.

use std::process::Command;

use crate::moving::SITE;
use crate::support::{Run, Sandbox};

/// Runs each line as a git command, in a repository that has the site as its first commit.
/// False if there is no git.
fn git(site: &Sandbox, script: &str) -> bool {
    let start = if site.path(".git").exists() { "" } else { "init; add .; commit -m Start;" };
    format!("{start}{script}").split(';').all(|line| {
        let identity = ["user.name=test", "user.email=test@example.com", "commit.gpgsign=false"]
            .map(|setting| ["-c", setting]);
        let mut command = Command::new("git");
        command.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").args(identity.as_flattened());
        let output = command.args(line.split_whitespace()).current_dir(site.root()).output();
        output.map(|output| assert!(output.status.success(), "{output:?}")).is_ok()
    })
}

#[test]
fn after_git_mv_check_suggests_the_new_place_and_fix_repairs_both_ways() {
    let site = Sandbox::new(&format!("{SITE}\n//- /post/index.html\n<a href=../post/>Post</a>"));
    if git(&site, "mv docs/guide.html start.html; mv post docs/news") {
        assert!(site.run(&["check"]).stdout.contains("did you mean `start.html`?"));
        git(&site, "commit -m Move");
        site.run(&["fix"]).succeeds();
        assert_eq!(site.findings(&[]), [""; 0]);
    }
}

#[test]
fn what_git_only_guesses_is_only_suggested() {
    let menu = "<p>The same menu on every page</p>\n".repeat(40);
    let site = Sandbox::new(&format!(
        "//- /index.html\n<a href=one.html></a>\n//- /one.html\n{menu}One\n//- /a.html\n<a href=index.html></a>\n//- /fr/index.html"
    ));
    if git(&site, "mv a.html fr/a.html; commit -m Move; rm one.html fr/index.html") {
        site.write("two.html", format!("{menu}Two"));
        git(&site, "add .");
        assert!(site.run(&["check"]).stdout.contains("did you mean `two.html`?"));
        assert!(site.run(&["fix"]).stderr.contains("Made 0 changes"));
    }
}

#[test]
fn only_an_unchanged_content_with_one_history_is_followed() {
    let menu = "<p>The same menu on every page</p>\n".repeat(40);
    let cases = [
        ("mv a/x.html b.html", Some("b.html")),
        ("mv a/x.html b.html; commit -m 1; mv b.html c.html; commit -m 2", Some("c.html")),
        // Another page of the same name and layout.
        ("rm a/x.html; add -f new/x.html", None),
        // The new name goes to another page, at once or later.
        ("mv a/x.html b.html; commit -m 1; mv b.html c.html; mv other.html b.html", None),
        ("mv a/x.html b.html; commit -m 1; rm b.html; commit -m 2; mv other.html b.html", None),
        // Two pages have had the old name.
        ("mv a/x.html b.html; commit -m 1; mv other.html a/x.html; commit -m 2; rm a/x.html", None),
        // The content turns up twice.
        ("mv a/x.html b.html; add -f new/twin.html", None),
    ];
    for (script, new) in cases {
        let site = Sandbox::new(&format!(
            "//- /index.html\n<a href=a/x.html></a>\n//- /.gitignore\nnew
            //- /a/x.html\n{menu}One\n//- /new/twin.html\n{menu}One\n//- /new/x.html\n{menu}Two
            //- /other.html\n{menu}Three"
        ));
        site.write("new/twin.html", std::fs::read(site.path("a/x.html")).unwrap());
        if git(&site, script) {
            site.run(&["fix"]).succeeds();
            let link = format!("<a href={}></a>", new.unwrap_or("a/x.html"));
            assert_eq!(site.read("index.html"), link, "{script}");
        }
    }
}

#[test]
fn no_program_is_started_and_the_environment_does_not_mislead() {
    let site = Sandbox::new("//- /www/index.html\n<a href=a.html></a>\n//- /www/a.html\nA");
    if git(&site, "mv www/a.html www/b.html") {
        let mut fix = site.command(&["fix", "www"]);
        for name in ["PATH", "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY"] {
            fix.env(name, site.path("nowhere"));
        }
        Run::of(&mut fix, b"").succeeds();
        assert_eq!(site.read("www/index.html"), "<a href=b.html></a>");
    }
}

#[test]
fn a_command_in_the_repositorys_configuration_is_not_run() {
    let site = Sandbox::new(&format!("{SITE}\n//- /.gitattributes\n* filter=mark diff=mark"));
    if git(&site, "mv docs/guide.html start.html") {
        let command = format!("touch {}", site.path("../marker").display());
        let config = site.read(".git/config");
        site.write(
            ".git/config",
            format!("{config}\nfsmonitor = {command}\n[filter \"mark\"]\nclean = {command}\n[diff \"mark\"]\ntextconv = {command}\n"),
        );
        assert!(site.run(&["check"]).stdout.contains("did you mean `start.html`?"));
        assert!(!site.path("../marker").exists());
    }
}

#[test]
fn a_name_that_another_file_has_taken_on_disk_is_not_followed() {
    let away = [("b.html", "d.html"), ("c.html", "b.html")];
    let swap = [away[0], away[1], ("d.html", "c.html")];
    for (renames, then) in [(&away[..], "status"), (&swap, "status"), (&swap, "commit -am 2")] {
        let site =
            Sandbox::new("//- /index.html\n<a href=a.html>\n//- /a.html\nA\n//- /c.html\nCar");
        if git(&site, "mv a.html b.html; commit -m 1") {
            for (old, new) in renames {
                std::fs::rename(site.path(old), site.path(new)).unwrap();
            }
            git(&site, then);
            assert!(site.run(&["fix"]).stderr.contains("Made 0 changes"), "{renames:?} {then}");
        }
    }
}
