//! Nuxt. Its modules, its hooks and each page may add routes, so a route is never missing.

use super::App;
use super::routes::{self, Answer, Rest};
use crate::config::GeneratorName;
use crate::site::generator::build::Build;
use crate::site::generator::publication::Doubt;
use crate::site::generator::{Generator, LinkRules, paths};

pub(in crate::site::generator) static GENERATOR: Generator =
    Generator { name: GeneratorName::Nuxt, markers: &["nuxt.config.ts", "nuxt.config.js"], build };

fn build(build: &mut Build) -> Option<Box<dyn LinkRules>> {
    let settings = build.main_settings();
    let usual = if build.entry("app").is_some() { "app" } else { "." };
    let sources = build.literal(&settings, "srcDir", usual);
    build.serve_at_top_or(&settings["app"], "", "baseURL");
    // Nuxt 2 calls it `static`.
    let folders = ["public", "static"].map(|name| [name.to_owned(), paths::join(&[sources, name])]);
    let public = folders.as_flattened().iter().find(|folder| build.entry(folder).is_some());
    let public =
        settings["dir"]["public"].text().or(public.map(String::as_str)).unwrap_or("public");
    build.add_root(public);
    let is_layer = build.entry("package.json").is_none();
    if is_layer || settings["extends"].is_set() || build.entry("layers").is_some() {
        build.add_doubt(Doubt::Anywhere, "layers may add files");
    }
    for assets in settings["nitro"]["publicAssets"].items() {
        match assets["baseURL"].text() {
            Some(start) => build.may_make_below(start.trim_start_matches('/')),
            None => build.add_doubt(Doubt::NewFolders, "`publicAssets` adds files"),
        }
    }
    build.may_make("^(_|api/)");
    for (route, _) in settings["routeRules"].entries().iter().filter(|it| it.1["proxy"].is_set()) {
        build.may_make_below(route.trim_matches(['/', '*']));
    }

    let mut app =
        App { bundler_root: build.entry(sources), has_other_routes: true, ..App::default() };
    let pages = paths::join(&[sources, "pages"]);
    for (folder, answer) in [(&*pages, Answer::Page), ("server/routes", Answer::Endpoint)] {
        for (path, file) in build.files(folder) {
            let route = routes::of_file(&path).trim_end_matches(".get");
            app.add_route(build, (route, file), answer, Rest::Nothing);
        }
    }
    Some(app.finish(build, public, sources))
}
