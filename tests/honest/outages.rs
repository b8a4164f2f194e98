//! Crawls of sites that fail.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

use crate::server::{Reply, Server, html, links, raw, redirect, status};
use crate::support::{Run, Sandbox};

/// A home page and three more, which answer with `failure` once the switch is set.
fn failing(failure: fn() -> Reply) -> (Server, Arc<AtomicBool>) {
    let switch = Arc::new(AtomicBool::new(false));
    let is_down = switch.clone();
    let server = Server::new(move |request| match &*request.path {
        "/robots.txt" => status(404),
        "/" => html(links(&["/a", "/b.html", "/c/"])),
        "/maintenance" => status(503),
        _ if is_down.load(SeqCst) => failure(),
        _ => html("<p>Text"),
    });
    (server, switch)
}

fn run(sandbox: &Sandbox, server: &Server, job: &str) -> Run {
    let url = server.url("/");
    let arguments: Vec<_> = job.split(' ').chain([&*url, "--max-retries=0"]).collect();
    sandbox.run(&arguments)
}

#[test]
fn a_crawl_without_verdicts_does_not_pass() {
    let failures: [fn() -> Reply; 4] =
        [|| status(500), || status(403), || raw(|_| Ok(())), || redirect(302, "/maintenance")];
    for failure in failures {
        let (server, is_down) = failing(failure);
        is_down.store(true, SeqCst);
        for job in ["check", "check --select=missing-file", "report", "stats", "index --db=a.db"] {
            run(&Sandbox::new(""), &server, job).is_refused("3 pages got no verdict");
        }
    }
}

#[test]
fn an_outage_replaces_no_earlier_output() {
    let (server, is_down) = failing(|| status(503));
    let sandbox = Sandbox::new("");
    let jobs = [
        "map -o sitemap.xml",
        "links -o links.csv",
        "pack -o book.html",
        "report -o report.html",
        "check -o check.json",
        "check --update-baseline --baseline baseline.json",
    ];
    let output = |job: &str| sandbox.read(job.rsplit(' ').next().unwrap());
    for job in jobs {
        run(&sandbox, &server, job).succeeds();
    }
    let before = jobs.map(output);
    is_down.store(true, SeqCst);
    for job in jobs {
        run(&sandbox, &server, job).is_refused("most of the site was not read");
    }
    assert_eq!(jobs.map(output), before);
}

#[test]
fn a_few_failed_pages_are_named_and_failed_files_are_no_pages() {
    let home = "<a href=/a>a</a><a href=/b>b</a><a href=/c>c</a><a href=/d.pdf>d</a><a href=/e.zip>e</a>\
        <img src=/f><img src=/g>";
    let mut pages = vec![("/", home), ("/a", ""), ("/c", "403")];
    pages.extend(["/b", "/d.pdf", "/e.zip", "/f", "/g"].map(|path| (path, "500")));
    let server = Server::site(&pages);
    for job in ["map -o map.md", "pack -o book.epub", "links"] {
        let run = run(&Sandbox::new(""), &server, job).succeeds();
        for words in ["/b: 500", "/c: 403"] {
            assert!(run.stderr.contains(&format!("cannot read {}", server.url(words))), "{run:?}");
        }
    }
}

#[test]
fn one_failed_page_that_hides_the_site_keeps_the_sitemap() {
    let server = Server::new(|request| match &*request.path {
        "/robots.txt" => status(404),
        "/" => html(links(&["/hub"])),
        "/hub" if request.repeats > 0 => status(502),
        _ => html(links(&["/a", "/b"])),
    });
    let sandbox = Sandbox::new("");
    run(&sandbox, &server, "map -o sitemap.xml").succeeds();
    run(&sandbox, &server, "map -o sitemap.xml").is_refused("it lists 4 pages");
    assert_eq!(sandbox.read("sitemap.xml").matches("<loc>").count(), 4);
}
