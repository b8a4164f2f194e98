//! The link database.

use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use serde_json::{Value, json};

use crate::crawl::endless_tree;
use crate::server::{Server, html, links, status};
use crate::support::Sandbox;

const DB: &str = "--db=../links.db";

fn read(sandbox: &Sandbox, arguments: &[&str]) -> Value {
    sandbox.run(&[arguments, &["--format=json"]].concat()).succeeds().json()
}

/// The last part of each indexed page's name.
fn pages(sandbox: &Sandbox) -> Vec<String> {
    let name = |page: &Value| page["page"].as_str().unwrap().rsplit('/').next().unwrap().to_owned();
    read(sandbox, &["stats", DB])["pages"].as_array().unwrap().iter().map(name).collect()
}

fn without_history(mut list: Value) -> Value {
    for link in list["links"].as_array_mut().unwrap() {
        link.as_object_mut().unwrap().retain(|key, _| {
            ["file", "line", "column", "url", "target", "text"].contains(&key.as_str())
        });
    }
    list
}

#[test]
fn the_database_answers_as_the_folder_does() {
    let sandbox = Sandbox::new(
        "//- /index.html
        <link rel=stylesheet href=a.css><a href=docs/>Docs</a> <a href='docs/a b.html#x'>It's \"é\"</a>
        <a href=https://example.org/?a&amp;b>Away</a><a href=gone.html></a><a href=mailto:a@example.org></a>
        //- /docs/index.html
        <a href=a%20b.html></a><a href=/></a><a href=#top></a>
        //- /docs/a b.html
        <p id=x><a href=#x></a><img src=data:,>
        //- /orphan.html
        <a href=docs></a>
        //- /a.css
        a { background: url(gone.html) }",
    );
    for site_url in [&[][..], &["--site-url=https://example.com/"]] {
        let run =
            |arguments: &[&str], source: &[&str]| read(&sandbox, &[arguments, source].concat());
        assert!(
            sandbox.run(&[&["index", DB], site_url].concat()).succeeds().stdout.contains("4 pages")
        );
        assert_eq!(run(&["stats"], &[DB]), run(&["stats"], site_url));
        assert_eq!(
            run(&["stats", "--entry=orphan.html"], &[DB]),
            run(&["stats", "--entry=orphan.html"], site_url)
        );
        for question in [
            "docs/a b.html",
            "docs/a b.html#x",
            "docs",
            "gone.html",
            "https://example.org/?a&b",
            "--from=index.html",
            "--from=docs",
        ] {
            let stored = without_history(run(&["refs", question], &[DB]));
            assert_eq!(stored, run(&["refs", question], site_url), "{question}");
            assert_ne!(stored["links"], json!([]));
        }
    }
}

#[test]
fn the_database_answers_as_the_crawl_does() {
    let home = "/a /old /index.html /gone http://example.invalid/";
    let server = Server::site(&[
        ("/", home),
        ("/index.html", home),
        ("/a", "/b#here /index.html"),
        ("/old", "301 /b"),
        ("/b", ""),
    ]);
    let (sandbox, root) = (Sandbox::new(""), server.url("/"));
    assert!(sandbox.run(&["index", DB, &root]).succeeds().stdout.contains("3 pages"));
    assert_eq!(server.take_paths(), ["/", "/a", "/b", "/gone", "/index.html", "/old"]);
    let stored = [
        read(&sandbox, &["stats", DB, &root]),
        without_history(read(&sandbox, &["refs", DB, &server.url("/b")])),
    ];
    assert_eq!(server.take_paths(), [""; 0]);
    assert_eq!(
        stored,
        [
            read(&sandbox, &["stats", &root]),
            read(&sandbox, &["refs", "--in", &root, &server.url("/b")])
        ]
    );
    assert_eq!(sandbox.findings(&[&root, DB]), sandbox.findings(&[&root]));
}

#[test]
fn each_link_has_its_history() {
    let server = Server::new(|request| status([200, 404, 403, 200][request.repeats]));
    let sandbox = crate::linking_to(&[server.url("/a").replace("//", "//user:s3cret@")]);
    let history = |command| {
        sandbox.run(&[command, DB, "--external", "--allow-private"]);
        let link = &read(&sandbox, &["refs", DB, &server.url("/a")])["links"][0];
        assert!(link["last-check"].is_string() && link["last-success"].is_string(), "{link}");
        format!("{} {}", link["status"].as_str().unwrap(), link["failures"])
    };
    assert_eq!(
        ["index", "index", "check", "index"].map(history),
        ["works 0", "dead 1", "unverified 2", "works 0"]
    );
    assert!(
        !String::from_utf8_lossy(&std::fs::read(sandbox.path("../links.db")).unwrap())
            .contains("s3cret")
    );
}

#[test]
fn files_are_confirmed_to_be_visible_from_outside() {
    let server = Server::site(&[("/docs/index.html", "")]);
    let sandbox =
        Sandbox::new("//- /index.html\n<a href=new.html></a><a href=gone.html></a>\n//- /new.html");
    let run =
        sandbox.run(&["index", DB, "--site-url", &server.url("/docs/"), "--external"]).succeeds();
    assert!(
        run.stdout.contains("1 file in the folder not visible from outside")
            && run.stdout.contains("/docs/new.html: 404"),
        "{run:?}"
    );
    assert_eq!(server.take_paths(), ["/docs/index.html", "/docs/new.html"]);
    assert_eq!(read(&sandbox, &["refs", DB, "new.html"])["links"][0]["status"], "dead");
}

#[test]
fn every_configured_site_is_refreshed_and_what_is_gone_is_dropped() {
    let stage = Arc::new(AtomicUsize::new(0));
    let now = stage.clone();
    let server = Server::new(move |request| match (&*request.path, now.load(SeqCst)) {
        ("/home", 0) => html(links(&["/flaky", "/dying", "/unlinked"])),
        ("/home", _) => html(links(&["/flaky", "/dying"])),
        ("/flaky", 0) => html(links(&["/behind"])),
        ("/flaky", _) => status(503),
        ("/dying", 1) | ("/robots.txt", _) => status(404),
        ("/", _) => crate::server::redirect(302, "/home"),
        _ => html("<p>"),
    });
    let sandbox = Sandbox::new("//- /one/a.html\n//- /one/b.html\n//- /two/c.html");
    let sites = format!(
        "db = '../links.db'\nmax-retries = 0\n[[site]]\nsite-url = '{}'\n[[site]]\nroot = 'one'\n",
        server.url("/")
    );
    sandbox.write("sites.toml", sites.clone() + "[[site]]\nroot = 'two'");
    sandbox.run(&["index", "--config=sites.toml"]).succeeds();
    assert_eq!(
        pages(&sandbox),
        ["behind", "dying", "flaky", "home", "unlinked", "a.html", "b.html", "c.html"]
    );

    stage.store(1, SeqCst);
    std::fs::remove_file(sandbox.path("one/b.html")).unwrap();
    sandbox.write("sites.toml", sites);
    sandbox.run(&["index", "--config=sites.toml"]).succeeds();
    assert_eq!(pages(&sandbox), ["behind", "flaky", "home", "a.html"]);
    sandbox.run(&["index", "--config=sites.toml", "--max-pages=1"]).succeeds();
    assert_eq!(pages(&sandbox), ["behind", "flaky", "home", "a.html"]);
}

#[test]
fn a_crawl_resumes_after_being_killed() {
    for command in ["index", "check"] {
        let (server, sandbox) = (endless_tree(), Sandbox::new(""));
        let arguments = [command, DB, "--depth=6", &server.url("/1")];
        let mut child =
            sandbox.command(&arguments).arg("--delay=20ms").stdout(Stdio::null()).spawn().unwrap();
        while server.requests().len() < 40 {
            std::thread::sleep(Duration::from_millis(5));
        }
        child.kill().unwrap();
        child.wait().unwrap();
        let report = sandbox.run(&arguments).succeeds().stdout;
        assert!(report.contains("resumed") && report.contains("127 pages"), "{report}");
        assert!((127..150).contains(&server.take_paths().len()));
        assert_eq!(pages(&sandbox).len(), 127);
        assert!(!sandbox.run(&arguments).succeeds().stdout.contains("resumed"));
        assert_eq!(server.take_paths().len(), 127);
    }
}

#[test]
fn a_root_that_failed_is_asked_again() {
    let server =
        Server::new(|request| if request.repeats == 0 { status(404) } else { html("<p>") });
    let sandbox = Sandbox::new("");
    sandbox.run(&["index", DB, &server.url("/")]).is_refused("404");
    sandbox.run(&["index", DB, &server.url("/")]).succeeds();
}

#[test]
fn processes_share_a_database() {
    let (servers, sandbox) = ([endless_tree(), endless_tree()], Sandbox::new("//- /index.html"));
    let sources =
        [servers[0].url("/1"), servers[0].url("/1"), servers[1].url("/1"), ".".to_owned()];
    std::thread::scope(|scope| {
        for source in &sources {
            scope.spawn(|| sandbox.run(&["index", DB, "--depth=6", source]).succeeds());
        }
    });
    assert_eq!(pages(&sandbox).len(), 2 * 127 + 1);
}

#[test]
fn a_file_that_is_damaged_foreign_or_newer_is_refused_and_left_alone() {
    let sandbox = Sandbox::new("//- /index.html\n<a href=a>");
    sandbox.run(&["index"]).is_refused("name the database with --db");
    sandbox.run(&["stats", DB]).is_refused("build it with `linkwright index`");
    sandbox.run(&["index", DB]).succeeds();
    let path = sandbox.path("../links.db");
    let sound = std::fs::read(&path).unwrap();
    let changed =
        |at: usize, bytes: &[u8]| [&sound[..at], bytes, &sound[at + bytes.len()..]].concat();
    let cases = [
        (b"x".to_vec(), "damaged"),
        (b"My notes, which are no database.\n".to_vec(), "damaged"),
        (sound[..sound.len() / 2].to_vec(), "damaged"),
        (changed(5 * 4096, &[0xff; 64]), "damaged"),
        (changed(60, &[0, 0, 0, 99]), "a newer linkwright wrote it"),
        (changed(68, b"ELSE"), "not a link database"),
    ];
    for (bytes, words) in cases {
        std::fs::write(&path, &bytes).unwrap();
        for command in ["index", "stats"] {
            sandbox.run(&[command, DB]).is_refused(words);
        }
        assert!(std::fs::read(&path).unwrap() == bytes);
    }
}

#[test]
fn a_redirect_to_a_passing_fault_keeps_the_pages_behind_it() {
    let server = Server::new(|request| match (&*request.path, request.repeats) {
        ("/", _) => html(links(&["a"])),
        ("/a", 0) => html(links(&["b"])),
        ("/a", _) => crate::server::redirect(302, "/down"),
        ("/b", _) => html(links(&["c"])),
        ("/down", _) => status(503),
        _ => status(404),
    });
    let sandbox = Sandbox::new("");
    for _ in 0..2 {
        let run = sandbox.run(&["index", &server.url("/"), "--db=l.db", "--max-retries=0"]);
        assert!(!run.succeeds().stdout.contains("dropped"));
        let found = sandbox.run(&["refs", "--db=l.db", &server.url("/c")]);
        assert!(found.stdout.contains(&server.url("/b")), "{found:?}");
    }
}
