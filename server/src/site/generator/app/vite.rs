//! An application that Vite builds from `index.html`.

use super::{App, settings_of};
use crate::config::GeneratorName;
use crate::language::data::Data;
use crate::language::{Language, html::HTML};
use crate::site::generator::build::Build;
use crate::site::generator::publication::Doubt;
use crate::site::generator::{Generator, LinkRules, paths};

pub(in crate::site::generator) static GENERATOR: Generator = Generator {
    name: GeneratorName::Vite,
    markers: &[
        "vite.config.ts",
        "vite.config.js",
        "vite.config.mjs",
        "vite.config.mts",
        "package.json",
    ],
    build,
};

fn build(build: &mut Build) -> Option<Box<dyn LinkRules>> {
    let (settings, code) = settings_of(build, "vite")?;
    // `path.resolve(__dirname, "client")` ends in the folder.
    let root = settings["root"].descendants().into_iter().rev().find_map(Data::text).unwrap_or(".");
    let in_root = |path: &str| paths::join(&[root, path]);
    // Without a page, Vite builds a library, or the scripts of another framework.
    let home = build.entry(&in_root("index.html"))?;
    // It only serves a site of plain HTML, if that has no module or pages that are no entries.
    let text = build.text(home);
    let has_more_pages = code.contains("input");
    let links_to_other_page = || {
        let links = HTML.scan(&text).links;
        let mut paths = links.iter().map(|link| paths::join(&[&paths::of_url(&link.url)]));
        paths.any(|path| {
            path.ends_with(".html")
                && path != "index.html"
                && build.entry(&in_root(&path)).is_some()
        })
    };
    if (code.is_empty() && !text.contains("module")) || (!has_more_pages && links_to_other_page()) {
        return None;
    }
    build.serve_at_top_or(&settings, "", "base");
    let public = in_root(build.literal(&settings, "publicDir", "public"));
    build.add_root(&public);
    build.output = build.place(&in_root(settings["build"]["outDir"].text().unwrap_or("dist")));
    if settings.is_computed() {
        build.add_doubt(Doubt::Anywhere, "the settings are computed");
    } else if code.to_lowercase().contains("copy") {
        build.add_doubt(Doubt::Anywhere, "a plugin may copy files");
    }
    build.may_make_below("api/");
    for (start, _) in settings["server"]["proxy"].entries() {
        build.may_make_below(start.trim_start_matches(['^', '/']));
    }

    let mut app = App {
        bundler_root: build.entry(root),
        has_other_routes: !settings["appType"].is("mpa"),
        ..App::default()
    };
    let mut pages = build.own_files(root, "package.json");
    pages.retain(|(path, _)| {
        let is_page = path.ends_with(".html") && !in_root(path).starts_with(&format!("{public}/"));
        path == "index.html" || (has_more_pages && is_page)
    });
    for page in build.read(pages) {
        let start = page.text[..page.text.floor_char_boundary(1024)].to_lowercase();
        if page.file != home
            && !["<!doctype", "<html", "<head", "<title"].iter().any(|tag| start.contains(tag))
        {
            // A plugin pastes it into pages.
            build.source(page.file);
            continue;
        }
        build.copy(page.file, &page.path);
        build.source(page.file).is_open = page.text.contains("<script");
        app.entries.push(page.file);
    }
    app.has_other_routes &= app.entries.len() == 1;
    Some(app.finish(build, &public, root))
}
