//! An application that Vite builds from `index.html`.

use super::{App, settings_of};
use crate::config::GeneratorName;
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
    let root = settings["root"].text().unwrap_or(".");
    let in_root = |path: &str| paths::join(&[root, path]);
    // Without a page, Vite builds a library, or the scripts of another framework.
    let home = build.entry(&in_root("index.html"))?;
    // With no settings and no module, it only serves a site of plain HTML.
    if code.is_empty() && !build.text(home).contains("module") {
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
    let has_more_pages = code.contains("input");
    let mut pages = build.own_files(root, "package.json");
    pages.retain(|(path, _)| {
        let is_page = path.ends_with(".html") && !in_root(path).starts_with(&format!("{public}/"));
        path == "index.html" || (has_more_pages && is_page)
    });
    for page in build.read(pages) {
        build.copy(page.file, &page.path);
        build.source(page.file).is_open = page.text.contains("<script");
        app.entries.push(page.file);
    }
    Some(app.finish(build, &public, root))
}
