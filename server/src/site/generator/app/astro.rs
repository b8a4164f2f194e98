//! Astro without Starlight.

use super::App;
use super::routes::{self, Answer, Rest};
use crate::config::GeneratorName;
use crate::site::generator::build::Build;
use crate::site::generator::publication::Doubt;
use crate::site::generator::settings::plugins;
use crate::site::generator::{Generator, LinkRules, paths, starlight};

pub(in crate::site::generator) static GENERATOR: Generator =
    Generator { name: GeneratorName::Astro, markers: starlight::GENERATOR.markers, build };

/// The integrations that add no route.
const PLAIN: &str = "mdx markdoc sitemap react preact vue svelte solidJs tailwind icon partytown";

fn build(build: &mut Build) -> Option<Box<dyn LinkRules>> {
    if build.text(build.settings).contains("@astrojs/starlight") {
        return None;
    }
    let settings = build.main_settings();
    if settings.is_computed() {
        build.add_doubt(Doubt::Anywhere, "the settings are computed");
    }
    let sources = build.literal(&settings, "srcDir", "src");
    let public = build.literal(&settings, "publicDir", "public");
    build.add_root(public);
    build.output = build.place(settings["outDir"].text().unwrap_or("dist"));
    build.serve_at_top_or(&settings, "site", "base");
    build.may_make("^(_astro/|_image)");

    let is_plain = |name| PLAIN.split(' ').any(|plain| plain == name);
    let has_other_routes = settings["i18n"].is_set()
        || settings["redirects"].is_partly_computed()
        || plugins(&settings["integrations"]).iter().any(|(name, _)| !is_plain(*name))
        || !build.files_where(sources, |path| path.starts_with("middleware")).is_empty();
    let mut app = App { bundler_root: Some(build.folder), has_other_routes, ..App::default() };
    let pages = paths::join(&[sources, "pages"]);
    for (path, file) in build.files_where(&pages, |path| !paths::has_name_with(path, '_')) {
        let route = routes::of_file(&path);
        if paths::has_extension(&path, "js ts") {
            app.add_route(build, (route, file), Answer::Endpoint, Rest::Nothing);
        } else if paths::has_extension(&path, "astro html md mdx") {
            let ending = if settings["build"]["format"].is_set() { "" } else { "/" };
            app.add_route(build, (&format!("{route}{ending}"), file), Answer::Page, Rest::Nothing);
            if ending.is_empty() || route == "404" {
                build.redirect(&format!("{}.html", route.trim_end_matches('/')), file);
            }
        }
    }
    for (old, _) in settings["redirects"].entries() {
        match old.split_once('[') {
            Some((start, _)) => build.may_make_below(start.trim_matches('/')),
            None => build.make(old),
        }
    }
    Some(app.finish(build, public, sources))
}
