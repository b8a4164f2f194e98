//! From a generator's output back to its sources, through the real binary.

mod fixing;
mod output_folders;
#[path = "../support/mod.rs"]
pub mod support;
mod tracing;

use std::fs::File;
use std::time::{Duration, SystemTime};

use serde_json::Value;
use support::{Run, Sandbox};

/// A MkDocs project, with what its build would write.
const MKDOCS: &str = r#"//- /mkdocs.yml
    site_url: https://example.org/proj/
    theme: {name: mkdocs, custom_dir: overrides}
    //- /overrides/main.html
    <!-- <a href="/guide/">Old</a> -->
    {{ page.content }}<a href="/guide/">Guide</a>
    //- /docs/index.md
    # Home

    [Set up](guide.md#Setup) [Script](js/gone.js)
    //- /docs/guide.md
    # Setup
    //- /site/index.html
    <h1 id=home>Home</h1><a href="guide/#Setup">Set up</a> <a href="js/gone.js">Script</a>
    <a href="/guide/">Guide</a>
    //- /site/guide/index.html
    <h1 id=setup>Setup</h1>
    <a href="/guide/">Guide</a>"#;

/// The same for Sphinx.
const SPHINX: &str = r#"//- /docs/conf.py
    html_css_files = ["gone.css"]
    //- /docs/_templates/layout.html
    {% block footer %}<a href="{{ pathto('Guide/a.html', 1) }}">Guide</a>{% endblock %}
    //- /docs/index.rst
    Not ``guide/a.html#Alpha``,
    but `that <guide/a.html#Alpha>`_.
    //- /docs/guide/a.rst
    .. image:: no.png
    //- /out/index.html
    <link rel=stylesheet href="_static/gone.css">
    <a href="guide/a.html#Alpha">that</a> <a href="Guide/a.html">Guide</a>
    //- /out/guide/a.html
    <img id=alpha src="guide/no.png"> <a href="../Guide/a.html">Guide</a>"#;

fn repository(files: &str) -> Sandbox {
    let sandbox = Sandbox::new(files);
    git2::Repository::init(sandbox.root()).unwrap();
    sandbox
}

/// Dates a file some minutes from now.
fn touch(sandbox: &Sandbox, path: &str, minutes: u64) {
    let file = File::options().write(true).open(sandbox.path(path)).unwrap();
    file.set_modified(SystemTime::now() + Duration::from_mins(minutes)).unwrap();
}

/// Each finding as `file:line`, followed by its source if it has one.
fn places(run: &Run) -> Vec<String> {
    let place = |at: &Value| format!("{}:{}", at["file"].as_str().unwrap(), at["line"]);
    let show = |finding: &Value| match finding.get("source") {
        Some(source) => format!("{} < {}:{}", place(finding), place(source), source["column"]),
        None => place(finding),
    };
    run.json()["findings"].as_array().unwrap().iter().map(show).collect()
}

fn check(sandbox: &Sandbox, arguments: &[&str]) -> Run {
    sandbox.run(&[&["check", "--format", "json"], arguments].concat())
}
