//! mdBook.

use super::build::Build;
use super::origin::Origin;
use super::publication::Role;
use super::redirects::{OwnRedirects, PageMove, string};
use super::{Generator, LinkRules, paths};
use crate::config::GeneratorName;
use crate::language::markdown::{Flavour, IncludeStyle};
use crate::language::page::{Space, UrlParts, has_scheme};
use crate::site::address::relative_path;
use crate::site::{FileId, Target};
use crate::text::regex;

pub(super) static GENERATOR: Generator =
    Generator { name: GeneratorName::Mdbook, markers: &["book.toml", "src/SUMMARY.md"], build };

/// Words in the names of preprocessors that make no page.
const HARMLESS: &str =
    "links index toc mermaid katex admonish alerts plantuml graphviz quiz variables
    linkcheck gettext open on catppuccin emoji template cmdrun svgbob hide trpl tabs";

struct Rules {
    summary: FileId,
    creates_missing: bool,
}

fn build(build: &mut Build) -> Option<Box<dyn LinkRules>> {
    let settings = build.settings_at("book.toml");
    let html = &settings["output"]["html"];
    let folder = settings["book"]["src"].text().unwrap_or("src");
    let summary = build
        .entry(&format!("{folder}/SUMMARY.md"))
        .or(build.faults.first().map(|fault| fault.0))?;
    build.add_root(folder);
    build.output = build.place(settings["build"]["build-dir"].text().unwrap_or("book"));
    build.serve_at(html, "site-url", "site-url");

    build.doubt_plugins(
        settings["preprocessor"].entries().iter().map(|(name, _)| &**name),
        HARMLESS,
    );
    build.theme_anchors = Some(regex("^(mdbook-|fa-|footnote-|fr-|admonition-|content$)"));
    build.opens_page = Some(regex(r"\{\{\s*#(?:template|quiz|tab)|<!--\s*cmdrun"));
    build.read_layouts(html["theme"].text().unwrap_or("theme"));
    let flavour = Flavour {
        includes: IncludeStyle::MdBook,
        has_attributes: true,
        has_smart_punctuation: !html["smart-punctuation"].is("false"),
        has_term_ids: true,
        ..Flavour::BUILT
    };

    let contents = build.text(summary);
    let entries = flavour.language().scan(&contents).links;
    let chapters: Vec<_> = entries
        .iter()
        .filter(|entry| !entry.url.is_empty())
        .map(|entry| paths::join(&[&paths::of_url(&entry.url)]))
        .collect();
    let listed: foldhash::HashSet<_> = chapters.iter().collect();
    let (pages, others): (Vec<_>, Vec<_>) =
        build.files(folder).into_iter().partition(|(path, _)| path.ends_with(".md"));
    for page in build.read(pages).iter().filter(|page| page.file != summary) {
        let why = (!listed.contains(&page.path)).then_some("SUMMARY.md does not list it");
        build.publish_unless(why, page, &address(&page.path), flavour);
    }
    // The first chapter is the home page too.
    if let Some(first) =
        chapters.first().and_then(|first| build.entry(&format!("{folder}/{first}")))
    {
        build.copy(first, "index.html");
    }
    for (path, file) in others {
        build.copy(file, &path);
    }
    let source = build.source(summary);
    (source.role, source.language, source.is_input) =
        (Role::Settings, Some(flavour.language()), true);

    let creates_missing = !settings["build"]["create-missing"].is("false");
    for chapter in chapters.iter().filter(|_| creates_missing) {
        build.make(&address(chapter));
    }
    build.make_each("", "index.html 404.html toc.html .nojekyll favicon.png favicon.svg");
    if !html["print"]["enable"].is("false") {
        build.make("print.html");
    }
    for (old, new) in html["redirect"].entries() {
        let (old, fragment) = old.split_once('#').unwrap_or((old, ""));
        build.make(old);
        if let Some((page, _)) = build.route(&paths::join(&[old])).filter(|_| !fragment.is_empty())
        {
            build.source(page).anchors.push(fragment.to_owned());
        }
        if new.text().is_some_and(|new| !has_scheme(new) && !new.starts_with(['/', '#'])) {
            build.link_after(paths::split(old).0, new, Space::FromBase);
        }
    }
    build.own_redirects =
        own_redirects(build, html["redirect"].is_set()).unwrap_or(OwnRedirects::None);
    Some(Box::new(Rules { summary, creates_missing }))
}

fn own_redirects(build: &Build, has_table: bool) -> Option<OwnRedirects> {
    const HEADER: &str = "[output.html.redirect]";
    let file = build.entry("book.toml")?;
    let text = build.text(file);
    let entry = move |moved: &PageMove| {
        let [old, new] = moved.addresses.map(|address| format!("/{address}"));
        let header =
            if moved.is_first && !has_table { format!("\n\n{HEADER}") } else { String::new() };
        format!(
            "{header}\n{} = {}",
            string(&old),
            string(&paths::encoded(&relative_path(&old, &new)))
        )
    };
    let at = if has_table { text.find(HEADER)? + HEADER.len() } else { text.trim_end().len() };
    Some(OwnRedirects::Entry(file, at, Box::new(entry)))
}

fn address(path: &str) -> String {
    let stem = paths::stem(path);
    let name = if stem.eq_ignore_ascii_case("readme") { "index" } else { stem };
    format!("{}{name}.html", paths::split(path).0)
}

impl LinkRules for Rules {
    fn resolve(&self, origin: &Origin, url: &str) -> Target {
        match origin.space {
            Space::Include => origin.file_in(origin.own_folder(), url),
            Space::FromBase => origin.visit_from_base(url),
            _ if origin.file == self.summary => match origin.file_in(origin.own_folder(), url) {
                // The build writes an empty chapter there.
                Target::Missing(_) if self.creates_missing => Target::Unknown,
                target => target,
            },
            _ => match UrlParts::new(url).path.rfind(".md") {
                Some(end) => match (
                    origin.visit(&format!("{}.html", &url[..end])),
                    origin.file_in(origin.folder(), url),
                ) {
                    (Target::Missing(_), Target::Missing(source)) if !url.starts_with('/') => {
                        Target::Missing(source)
                    }
                    (Target::Unknown, Target::File(source, _)) if url.starts_with("..") => {
                        Target::Missing(source)
                    }
                    (target, _) => target,
                },
                None => origin.visit(url),
            },
        }
    }
}
