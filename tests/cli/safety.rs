//! What a job must not read, replace or show.

use crate::support::Sandbox;

#[test]
fn a_found_root_stays_in_its_repository() {
    let sandbox = Sandbox::new("//- /private/index.html\n<p>\n//- /repo/www/index.html\n<p>");
    let check = |config: &str, arguments: &[&str]| {
        sandbox.write("repo/tools/linkwright.toml", config);
        let mut command = sandbox.command(&[&["check"], arguments].concat());
        crate::support::Run::of(command.current_dir(sandbox.path("repo/tools")), b"")
    };
    check("root = '../www'", &[]).is_refused("--config");
    sandbox.write("repo/.git/HEAD", "");
    check("root = '../www'", &[]).succeeds();
    for config in [
        "root = '../../private'",
        "root = '../..'",
        "extra-root = ['../../private=/p']",
        "[[site]]\nroot = '../../private'",
    ] {
        check(config, &[]).is_refused("--config");
    }
    check("root = '../../private'", &["--config", "linkwright.toml"]).succeeds();
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../private", sandbox.path("repo/door")).unwrap();
        check("root = '../door'", &[]).is_refused("--config");
    }
}

#[test]
fn a_found_file_replaces_only_earlier_output() {
    let sandbox = Sandbox::new("//- /www/index.html\n<p>\n//- /NOTES.md\nmy notes");
    let report: &[&str] = &["report", "www"];
    let pack: &[&str] = &["pack", "www", "-o", "a.epub"];
    for (config, arguments) in [
        ("[[output]]\nfile = 'NOTES.md'", report),
        ("[pack]\nwrite-map = 'NOTES.md'", pack),
        ("baseline = 'NOTES.md'", &["check", "www", "--update-baseline"]),
        ("db = 'NOTES.md'", &["index", "www"]),
    ] {
        sandbox.write("linkwright.toml", config);
        sandbox.run(arguments).is_refused("NOTES.md");
        assert_eq!(sandbox.read("NOTES.md"), "my notes");
    }
    sandbox.write("linkwright.toml", "[[output]]\nfile = 'r.html'\n[pack]\nwrite-map = 'm.json'");
    for arguments in [report, pack, report, pack] {
        sandbox.run(arguments).succeeds();
    }
}

#[test]
fn no_output_replaces_an_input() {
    let sandbox = Sandbox::new(
        "//- /www/index.html\n<p>\n//- /www/draft.html\n<p>\n//- /www/CNAME\na.test
        //- /www/_redirects\n/a /\n//- /own.toml\nstrict = true\n//- /linkwright.toml\nstrict = true",
    );
    sandbox.run(&["check", "www", "--baseline", "b.json", "--update-baseline"]).succeeds();
    for line in [
        "check www --baseline b.json -o b.json",
        "check www --config own.toml -o own.toml",
        "map www --format json -o linkwright.toml",
        "pack www --exclude-path draft.html -o www/draft.html",
        "map www --exclude-path draft.html -o www/draft.html",
        "pack www -o a.epub --write-map b.json",
        "check www --summary www/_redirects",
        "check www --summary www/CNAME",
    ] {
        let arguments: Vec<_> = line.split(' ').collect();
        let file = arguments[arguments.len() - 1];
        let before = sandbox.read(file);
        assert_eq!((sandbox.run(&arguments).status, sandbox.read(file)), (2, before), "{line}");
    }
}

#[test]
fn no_password_is_shown() {
    let sandbox = Sandbox::new(
        r#"//- /www/index.html
        <a href="https://bob:hunter2@a.test">x</a><a href=gone.html>g</a><a href="//bob:hunter2@a.test">y</a>
        <a href="https://bob:hunter2@a.test/b">https://bob:hunter2@a.test/b</a>
        <a href="https://bob:hunter2@site.test/Index.html">i</a>
        <a href="http://bob:hunter2@bad host/">b</a>
            <a href="https//bob:hunter2@a.test/">c</a><a href="https://bob&#58;hunter2@bad host/">d</a>"#,
    );
    let formats = ["text", "concise", "json", "sarif", "junit", "github", "markdown"];
    let checks = formats.map(|format| format!("check www --hints --format {format}"));
    let others =
        ["refs --from www/index.html", "links www", "report www --sections status,map,links"];
    for line in checks.iter().map(String::as_str).chain(others) {
        let arguments: Vec<_> = line.split(' ').chain(["--site-url=https://site.test/"]).collect();
        let run = sandbox.run(&arguments);
        assert!(run.status < 2 && !format!("{run:?}").contains("hunter2"), "{line}: {run:?}");
    }
    sandbox.write("www/index.html", "<a href='http://bob:hunter2@bad host/'>b</a>");
    sandbox.run(&["pack", "www", "-o", "a.html"]).succeeds();
    assert!(sandbox.read("a.html").contains("http://***@bad host/"));
}

#[test]
fn a_found_file_adds_only_harmless_markup_to_a_list() {
    let sandbox = Sandbox::new(
        "//- /index.html\n<a href=a>A</a>\n//- /linkwright.toml
        links = { prepend = '<b>New:</b> ', append = '<img src=spy>', attribute = 'ping=spy' }",
    );
    let found = sandbox.run(&["links", "--format", "html"]).succeeds();
    assert!(found.stdout.contains("<b>New:</b> <a") && !found.stdout.contains("spy"));
    assert!(
        found.stderr.contains("`append` is ignored")
            && found.stderr.contains("`attribute` is ignored")
    );
    let named = sandbox.run(&["links", "--format", "html", "--config", "linkwright.toml"]);
    assert!(named.stdout.contains("ping=spy>A</a><img src=spy>"));
}

#[test]
fn a_setting_that_is_ignored_for_safety_does_not_pass() {
    for (config, line, status) in [
        ("external = true", "check", 2),
        ("external = true", "report", 2),
        ("external = true", "index --db ../links.db", 2),
        ("external = true", "check --external", 0),
        ("external = true", "check --external=false", 0),
        ("external = true", "check --config linkwright.toml", 0),
        ("list = ['pages.txt']", "check", 2),
        ("list = ['pages.txt']", "check index.html", 0),
        ("allow-private = true", "check", 0),
        ("allow-private = true", "check --external", 2),
        ("site = [{root = '.'}, {site-url = 'http://127.0.0.1:1/'}]", "check", 2),
    ] {
        let sandbox = Sandbox::new(&format!("//- /index.html\n//- /linkwright.toml\n{config}"));
        let run = sandbox.run(&line.split(' ').collect::<Vec<_>>());
        assert_eq!(run.status, status, "{config}: {line}: {run:?}");
    }
}
