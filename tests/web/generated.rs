//! Crawls of generated sites.

use crate::server::{Server, html, redirect, status, typed};
use crate::support::{Run, Sandbox};
use crate::verdicts;

const PAGES: u64 = 40;

fn page(seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let pieces = [
        "<a href=URL>a</a>",
        "<a href=URL>a</a>",
        "<a\r\nhref='URL'\n>a\nb\n</a>",
        "<img srcset='URL 1x, URL 2x'>",
        "<style>\na { color: red }\nb { background: url(URL) }\n</style>",
        "<p id=ID>",
        "<a id=ID name=ID></a>",
        "<!-- linkwright-ignore -->\n<a href=URL></a>",
        "<!-- linkwright-ignore misspelt -->\n<br>",
        "<div data-linkwright-ignore>\n<a href=URL></a>\n</div>",
        "<form action=URL></form>",
        "<b>ftp://name:a-password@host</b>",
        "Some prose, é 😀, long enough for an excerpt to be cut short on either side. ",
        "\n",
        "\n",
        "\r\n",
        "\r",
    ];
    let heads = ["", "", "", "<base href=/d/>\n", "<meta http-equiv=refresh content=0;url=URL>\n"];
    let mut text = heads[random.usize(..heads.len())].to_owned();
    // Every other page has long lines.
    let pieces = &pieces[..pieces.len() - 4 * (seed % 2) as usize];
    text.extend((0..60).map(|_| pieces[random.usize(..pieces.len())]));
    let starts = ["", "", "/", "../", "/d/", "/moved/", "/gone/", "/i.svg?", "mailto:", "{{"];
    while text.contains("URL") {
        let page = format!("{}{}", starts[random.usize(..starts.len())], random.u64(..PAGES));
        let path = if random.u8(..6) == 0 { "" } else { &page };
        text = text.replacen("URL", &format!("{path}{}", ["", "#ID"][random.usize(..2)]), 1);
    }
    while text.contains("ID") {
        text = text.replacen("ID", &format!("part{}", random.u8(..8)), 1);
    }
    text
}

#[test]
fn the_report_is_the_same_with_and_without_a_database() {
    let server = Server::new(|request| {
        let (folder, name) = request.path.rsplit_once('/').unwrap();
        match (folder, name.parse::<u64>()) {
            ("" | "/d", Ok(number)) => html(page(number + folder.len() as u64 * PAGES)),
            ("/moved", Ok(number)) => redirect(301, &format!("/{number}")),
            _ if name.starts_with("i.svg") => typed("image/svg+xml", "<svg id='part1'/>"),
            _ => status(404),
        }
    });
    for output in ["report.txt", "report.json", "report.sarif"] {
        let (sandbox, root) = (Sandbox::new(""), server.url("/0"));
        let report = |arguments: &[&str]| (sandbox.run(arguments), sandbox.read(output)).1;
        let arguments = ["check", &root, "-o", output, "--db", "links.db"];
        let whole = report(&arguments);
        server.take_paths();
        assert!(report(&arguments[..4]) == whole, "{output} differs");
        let rules = ["missing-file", "missing-fragment", "moved-link", "duplicate-id", "misspelt"];
        assert!(rules.iter().all(|rule| whole.contains(rule)), "{whole}");
        let paths = server.take_paths();
        assert!(paths.len() > 100 && paths.windows(2).all(|pair| pair[0] != pair[1]));
    }
}

#[test]
fn pages_that_outgrow_memory_are_checked_with_or_without_a_temporary_folder() {
    let server = Server::new(|request| match request.path[1..].parse::<u64>() {
        Ok(number @ ..6) => {
            let prose = "prose ".repeat(1 << 18);
            html(format!(
                "{prose}\n<p id=here><a href={}#here></a><a href=#gone{number}></a>",
                (number + 1) % 6
            ))
        }
        _ => status(404),
    });
    let sandbox = Sandbox::new("");
    let expected: Vec<_> = (0..6).map(|number| format!("missing-fragment #gone{number}")).collect();
    for folder in [sandbox.root(), sandbox.path("no-such-folder")] {
        let mut command = sandbox.command(&["check", "--format", "json", &server.url("/0")]);
        assert_eq!(verdicts(&Run::of(command.env("TMPDIR", folder), b"")), expected);
    }
}
