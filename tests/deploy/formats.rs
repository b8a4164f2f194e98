use quick_xml::events::Event;
use serde_json::json;

use crate::support::{Run, Sandbox};

fn site() -> Sandbox {
    Sandbox::new(
        "//- /index.html
        <p>é😀 <a href='About.html'>a</a>
        <a href='<b>&quot;100%&#10;::error::x`*'>b</a><p id=a><p id=a>
        //- /a, b.html
        <a href='About.html'>a</a>
        //- /about.html",
    )
}

fn report(site: &Sandbox, format: &str, more: &[&str]) -> Run {
    let run = site.run(&[&["check", "--format", format], more].concat());
    assert_eq!(run.status, 1, "{run:?}");
    run
}

#[test]
fn sarif_has_places_and_fixes_in_characters() {
    let log = report(&site(), "sarif", &[]).json();
    let (run, result) = (&log["runs"][0], &log["runs"][0]["results"][1]);
    assert_eq!(run["results"].as_array().unwrap().len(), 4);
    assert_eq!(
        run["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "a,%20b.html"
    );
    assert_eq!(
        run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize]["id"],
        "missing-file"
    );
    let region = |end| json!({"startLine": 1, "startColumn": 16, "endLine": 1, "endColumn": end});
    assert_eq!(result["locations"][0]["physicalLocation"]["region"], region(26));
    let replacement = json!([{"deletedRegion": region(17), "insertedContent": {"text": "a"}}]);
    assert_eq!(result["fixes"][0]["artifactChanges"][0]["replacements"], replacement);
    assert_eq!(result["fixes"][0]["properties"]["safe"], true);
}

#[test]
fn junit_fails_the_cases_that_fail_the_check() {
    let count = |xml: &str, name: &str| {
        let mut reader = quick_xml::Reader::from_str(xml);
        let events = std::iter::from_fn(|| {
            Some(reader.read_event().unwrap()).filter(|event| *event != Event::Eof)
        });
        events
            .filter(|event| matches!(event, Event::Start(tag) if tag.name().as_ref() == name))
            .count()
    };
    let (xml, strict) =
        (report(&site(), "junit", &[]).stdout, report(&site(), "junit", &["--strict"]).stdout);
    assert_eq!((count(&xml, "testcase"), count(&xml, "failure"), count(&xml, "b")), (5, 3, 0));
    assert!(xml.contains(r#"tests="5" failures="3""#));
    assert_eq!(count(&strict, "failure"), 4);
    let clean = site().run(&["check", "about.html", "--format", "junit"]).succeeds().stdout;
    assert_eq!((count(&clean, "testcase"), count(&clean, "failure")), (1, 0));
}

#[test]
fn annotations_are_escaped_and_start_with_each_cause() {
    let site = site();
    site.write("x%.html", "<a href=About.html></a>");
    let text = report(&site, "github", &[]).stdout;
    let starts: Vec<_> =
        text.lines().filter_map(|line| line.strip_prefix("::")?.split("::").next()).collect();
    let expected = [
        "error file=a%2C b.html,line=1,col=10,title=missing-file",
        "error file=index.html,line=2,col=10,title=missing-file",
        "warning file=index.html,line=2,col=61,title=duplicate-id",
        "error file=index.html,line=1,col=16,title=missing-file",
        "error file=x%25.html,line=1,col=9,title=missing-file",
    ];
    assert_eq!(starts, expected);
    assert!(text.contains("100%25"), "{text}");
}

#[test]
fn annotations_name_files_from_the_top_of_the_repository() {
    let site = Sandbox::new("//- /www/index.html\n<a href=none></a>");
    let mut command = site.command(&["check", "--format", "github"]);
    let run =
        Run::of(command.current_dir(site.path("www")).env("GITHUB_WORKSPACE", site.root()), b"");
    assert!(run.stdout.starts_with("::error file=www/index.html,"), "{run:?}");
}

#[test]
fn a_summary_has_one_entry_for_each_cause() {
    let site = site();
    let text = report(&site, "markdown", &[]).stdout;
    let entry = "### Errors\n\n- **missing-file**: `About.html` does not exist; did you mean `about.html`?\n  - `a, b.html:1:10`\n  - `index.html:1:16`\n";
    assert!(text.contains(entry), "{text}");
    site.write("summary.md", "earlier\n");
    report(&site, "github", &["--summary", "summary.md"]);
    assert_eq!(site.read("summary.md"), format!("earlier\n\n{}", text.trim_end()));
    site.run(&["check", "--summary", "index.html"]).is_refused("Markdown");
}

#[test]
fn sarif_stays_within_githubs_limit_and_keeps_every_cause() {
    let site = Sandbox::new("//- /z.html\n<a href=rare.html></a>");
    site.write("index.html", "<a href=lost.html></a>\n".repeat(25_010));
    let log = report(&site, "sarif", &[]).json();
    let run = &log["runs"][0];
    let results = run["results"].as_array().unwrap();
    assert_eq!(results.len(), 25_000);
    assert!(results[24_999]["message"]["text"].as_str().unwrap().contains("rare.html"));
    assert!(run["invocations"][0].to_string().contains("11 findings left out"));
}

#[cfg(unix)]
#[test]
fn a_name_never_climbs_to_the_top_of_the_file_system() {
    let site = Sandbox::new("//- /index.html\n<a href=none></a>");
    let root = site.root().canonicalize().unwrap().display().to_string();
    let from_afar = |format| {
        Run::of(site.command(&["check", &root, "--format", format]).current_dir("/dev"), b"")
    };
    let json = from_afar("json").json();
    assert_eq!(json["findings"][0]["file"], format!("{root}/index.html"));
    assert_eq!(json["summary"]["roots"], json!([root]));
    assert!(from_afar("sarif").stdout.contains(&format!("file://{root}/index.html")));
    assert_eq!(site.findings(&[&root]), ["index.html:1 missing-file"]);
}
