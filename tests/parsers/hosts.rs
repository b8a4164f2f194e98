//! No rule in a host's files makes a check or a move panic or go on for ever.

use std::sync::Arc;

use fastrand::Rng;
use linkwright::config::Severity;
use linkwright::progress::Progress;
use linkwright::project::{Request, Source};
use linkwright::refactor::moving;
use linkwright::rules::check::findings_of;
use linkwright::rules::{CATALOG, Checker};
use linkwright::site::{Document, Reader};
use serde_json::json;

use crate::{Shown, random, rounds};

const PATH: &str =
    "/|/|a|d|d/|.html|index|*|:splat|:id|:|$1|$0|$|(.*)|(?<id>.+)|(|)|?|+|\\|#|%|%2F|é|..|=|^";
const LINKS: &str = "<a href=/></a><a href=/a#x></a><a href=a.html?id=é></a><a href=/d></a><a href=d/></a>\
    <a href=/d/a/é%2F></a><img src=/a.png>";

#[test]
fn no_host_file_breaks_a_check_or_a_move() {
    let (folder, progress) = (tempfile::tempdir().unwrap(), Progress::default());
    let (root, mut detours) = (folder.path(), 0);
    for seed in 0..rounds() / 10 {
        let mut random = Rng::with_seed(seed);
        let (host, name, text) = match seed % 4 {
            0 => ("netlify", "_redirects", redirects(&mut random)),
            1 => ("cloudflare-pages", "_redirects", redirects(&mut random)),
            2 => ("netlify", "netlify.toml", netlify(&mut random)),
            _ => ("vercel", "vercel.json", vercel(&mut random)),
        };
        let _shown_on_panic = Shown(&text);
        let mut request = Request::new(root.to_owned(), CATALOG);
        request.overrides = toml::from_str(&format!("host = '{host}'")).unwrap();
        for (name, text) in
            [("index.html", LINKS), ("a.html", ""), ("d/index.html", LINKS), (name, &text)]
        {
            request.files.set(&root.join(name), Arc::from(text));
        }
        let project =
            match linkwright::project::open(&[Source::Path(".".into())], &request, &progress) {
                Ok(mut projects) => projects.remove(0),
                Err(error) => {
                    assert!(error.to_string().contains("vercel.json: the source"), "{error}");
                    continue;
                }
            };
        let checker = Checker::new(project).unwrap();
        let (project, site) = (&checker.project, checker.site());
        let check = |document: &Document| {
            for finding in findings_of(&checker, document, Severity::Hint) {
                checker.context(document).fixes(&finding);
            }
            document
                .links()
                .filter(|(_, link, _)| site.router().detour(&document.base, &link.url).is_some())
                .count() as u64
        };
        for file in project.documents() {
            detours += Reader::new(site).open(file, check).unwrap();
        }
        let old = random.choice(["d", "a.html", "d/index.html"]).unwrap();
        moving::plan_moves(
            project,
            &[(root.join(old), root.join("e/new.html"))],
            moving::Occupied::Refuse,
            &request,
            &progress,
        )
        .unwrap();
    }
    assert!(detours > rounds() / 40);
}

fn path(random: &mut Rng) -> String {
    let start = random.choice(["/", "/", "/", "/", "/", "", "https://a.test/"]).unwrap();
    format!("{start}{}", random::text(random, PATH, 4))
}

fn status(random: &mut Rng) -> u16 {
    random.choice([200, 200, 301, 302, 404, 410, 500]).unwrap()
}

fn redirects(random: &mut Rng) -> String {
    let line = |_| {
        let (from, to) = (path(random), path(random));
        let query = random::text(random, "||| id=:id| id=é| =", 1);
        let end = random::text(random, "!|!| Country=nz| #|\r|\u{a0}", 1);
        format!("{from}{query} {to} {}{end}\n", status(random))
    };
    (0..6).map(line).collect()
}

fn netlify(random: &mut Rng) -> String {
    let rule = |_| json!({"from": path(random), "to": path(random), "status": status(random), "force": random.bool()});
    toml::to_string(&json!({"redirects": Vec::from_iter((0..6).map(rule))})).unwrap()
}

fn vercel(random: &mut Rng) -> String {
    let mut rule = || json!({"source": path(random), "destination": path(random)});
    let (redirect, rewrite) = (rule(), rule());
    let routes = json!([
        {"src": path(random), "status": status(random), "headers": {"Location": path(random)}},
        {"handle": "filesystem"},
        {"src": path(random), "dest": path(random)},
    ]);
    let slash = random.choice([None, Some(true), Some(false)]).unwrap();
    json!({"cleanUrls": random.bool(), "trailingSlash": slash, "redirects": [redirect], "rewrites": [rewrite], "routes": routes}).to_string()
}
