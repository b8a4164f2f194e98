//! `-o` and the files that a site links to.

use crate::support::{Run, Sandbox};

fn linking_to(name: &str) -> Sandbox {
    Sandbox::new(&format!(
        "//- /index.html\n<a href={name}>a</a><a href=gone.html>b</a>\n//- /sub/a.html"
    ))
}

fn run(site: &Sandbox, job: &str) -> Run {
    site.run(&job.split(' ').chain(["--site-url=https://a.test/"]).collect::<Vec<_>>())
}

const JOBS: [&str; 22] = [
    "check -o a.json",
    "check -o a.sarif",
    "check -o a.xml",
    "check -o a.md",
    "check -o a.txt",
    "check --format=concise -o a.txt",
    "check --format=github -o a.txt",
    "check --summary a.md",
    "links -o a.csv",
    "links -o a.json",
    "links -o a.txt",
    "map -o a.xml",
    "map -o a.json",
    "map -o a.md",
    "map -o a.dot",
    "refs gone.html -o a.txt",
    "refs gone.html -o a.json",
    "stats -o a.txt",
    "stats -o a.json",
    "pack -o a.epub",
    "pack -o ../b.epub --write-map a.json",
    "check --update-baseline --baseline a.json",
];

#[test]
fn a_linked_file_is_replaced_only_by_the_command_that_wrote_it() {
    for job in JOBS {
        let name = job.rsplit(' ').next().unwrap();
        let site = linking_to(name);
        for _ in 0..2 {
            let run = run(&site, job);
            assert!(run.status < 2, "{job}: {run:?}");
        }
        site.write(name, "item,price");
        assert_eq!(run(&site, job).status, 2, "{job}");
        assert_eq!(site.read(name), "item,price");
    }
}

#[test]
fn another_commands_or_tools_output_is_kept() {
    let site = linking_to("a.json");
    run(&site, "map -o a.json").succeeds();
    run(&site, "links -o a.json").is_refused("the site links to a.json");

    let site = linking_to("a.xml");
    let entry = "<url><loc>https://a.test/</loc><lastmod>2020-01-01</lastmod></url>";
    site.write(
        "a.xml",
        format!("<?xml version=\"1.0\"?>\n<urlset xmlns=\"a\">\n{entry}\n</urlset>\n"),
    );
    run(&site, "map -o a.xml").is_refused("the site links to a.xml");
}

#[test]
fn a_link_counts_from_beyond_the_selection_and_from_the_database() {
    let site = linking_to("a.txt");
    site.write("a.txt", "Prices");
    site.write("b.txt", "Scratch");
    run(&site, "index --db=../a.db").succeeds();
    for job in ["links sub/a.html -o", "report -o", "stats --db=../a.db -o"] {
        run(&site, &format!("{job} a.txt")).is_refused("the site links to");
        run(&site, &format!("{job} b.txt")).succeeds();
    }
}
