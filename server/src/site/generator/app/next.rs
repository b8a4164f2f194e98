//! Next.js, with both of its routers.

use super::routes::{self, Answer, Rest};
use super::{App, settings_of};
use crate::config::GeneratorName;
use crate::site::generator::build::Build;
use crate::site::generator::publication::Doubt;
use crate::site::generator::{Generator, LinkRules, paths};
use crate::text::regex;

pub(in crate::site::generator) static GENERATOR: Generator = Generator {
    name: GeneratorName::Next,
    markers: &["next.config.ts", "next.config.js", "next.config.mjs", "package.json"],
    build,
};

const PAGES: &str = "js jsx ts tsx md mdx";

fn build(build: &mut Build) -> Option<Box<dyn LinkRules>> {
    let [app_folder, pages_folder] = ["app", "pages"].map(|name| {
        [name.to_owned(), format!("src/{name}")].into_iter().find(|it| build.entry(it).is_some())
    });
    app_folder.as_ref().or(pages_folder.as_ref())?;
    let (settings, code) = settings_of(build, "next")?;
    build.serve_at_top_or(&settings, "", "basePath");
    build.is_base_known &= settings["basePath"].is_set() || !code.contains("basePath");
    build.add_root("public");
    build.output = build.place("out");
    build.may_make_below("_next/");
    build.make("404");
    if code.contains("loaderFile") || settings["images"]["loader"].is_set() {
        build.add_doubt(Doubt::Anywhere, "images have a loader of their own");
    }

    let mut app = App::default();
    let has_script = |stem: &str| {
        ["js", "ts", "mjs"].iter().any(|end| build.entry(&format!("{stem}.{end}")).is_some())
    };
    app.has_other_routes = ["i18n", "pageExtensions"].iter().any(|key| code.contains(key))
        || ["middleware", "src/middleware", "proxy", "src/proxy", "server"]
            .into_iter()
            .any(has_script);
    add_redirects(build, &mut app, &code);
    if let Some(folder) = app_folder {
        add_app_router(build, &mut app, &folder);
    }
    for (path, file) in pages_folder.map(|folder| build.files(&folder)).unwrap_or_default() {
        if paths::has_extension(&path, PAGES) && !path.starts_with('_') {
            let answer = if path.starts_with("api/") { Answer::Endpoint } else { Answer::Page };
            app.add_route(build, (routes::of_file(&path), file), answer, Rest::OneName);
        }
    }
    Some(app.finish(build, "public", "."))
}

fn add_app_router(build: &mut Build, app: &mut App, folder: &str) {
    // A route that intercepts another, as `(.)photo` does, adds no address.
    let is_routed = |path: &str| !paths::has_name_with(path, '_') && !path.contains("(.");
    for (path, file) in build.files_where(folder, is_routed) {
        let (route, name) = paths::split(&path);
        let names: Vec<_> = route.split('/').filter(|name| !name.starts_with('@')).collect();
        let route = names.join("/").replace("%5F", "_");
        let is_code = paths::has_extension(name, PAGES);
        let stem = paths::stem(name).trim_end_matches(|c: char| c.is_ascii_digit());
        let (last, answer) = match stem {
            "page" if is_code => ("", Answer::Page),
            "route" if is_code => ("", Answer::Endpoint),
            "robots" => ("robots.txt", Answer::Endpoint),
            "sitemap" => ("sitemap.xml", Answer::Endpoint),
            "manifest" if is_code => ("manifest.webmanifest", Answer::Endpoint),
            "manifest" | "favicon" | "icon" | "apple-icon" | "opengraph-image"
            | "twitter-image" => (if is_code { paths::stem(name) } else { name }, Answer::Endpoint),
            _ => continue,
        };
        app.add_route(
            build,
            (format!("{route}{last}").trim_end_matches('/'), file),
            answer,
            Rest::OneName,
        );
    }
}

/// `redirects()` and `rewrites()` are functions, so their sources are taken from the text.
fn add_redirects(build: &mut Build, app: &mut App, code: &str) {
    let literal = regex(r#"^["']?\s*:\s*["']/([^"']*)["']\s*[,}]"#);
    let mut has_literal = false;
    let mut is_computed = regex(r#"\.\.\.|\.map\(|(?:from|require\()\s*["']\."#).is_match(code);
    for rule in code.split("source").skip(1) {
        if rule.contains("headers") && !rule.contains("destination") {
            continue;
        }
        let Some(found) = literal.captures(rule) else {
            is_computed = true;
            continue;
        };
        has_literal = true;
        match found[1].split_once([':', '(', '{']) {
            // One that takes everything is for another host or scheme, or leads to pages.
            Some(("", _)) if !code.contains("rewrites") => app.has_other_routes = true,
            Some((start, _)) => build.may_make_below(start.trim_end_matches('/')),
            None => build.make(&found[1]),
        }
    }
    if is_computed || !has_literal {
        app.has_other_routes |= code.contains("redirects");
        if code.contains("rewrites") {
            build.add_doubt(Doubt::Anywhere, "`rewrites` is computed");
        }
    }
}
