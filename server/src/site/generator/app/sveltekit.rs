//! SvelteKit.

use super::App;
use super::routes::{Answer, Rest};
use crate::config::GeneratorName;
use crate::language::component::Component;
use crate::site::generator::build::Build;
use crate::site::generator::publication::Doubt;
use crate::site::generator::{Generator, LinkRules, paths};

pub(in crate::site::generator) static GENERATOR: Generator =
    Generator { name: GeneratorName::Sveltekit, markers: &["src/app.html"], build };

fn build(build: &mut Build) -> Option<Box<dyn LinkRules>> {
    let shell = build.entry("src/app.html")?;
    let text = build.text(shell);
    if !text.contains("%sveltekit.") {
        return None;
    }
    let settings = build.settings_at("svelte.config.js");
    let kit = &settings["kit"];
    build.serve_at_top_or(&kit["paths"], "", "base");
    // The options may also be handed to Vite's plugin.
    let vite = ["vite.config.js", "vite.config.ts"].map(|name| build.input(name));
    build.is_base_known &= !vite.iter().flatten().any(|code| code.contains("paths:"));
    if kit["files"].is_set() {
        build.add_doubt(Doubt::Anywhere, "`files` moves the usual folders");
    }
    build.add_root("static");
    build.output = build.place("build");
    build.may_make(r"^(_app/|service-worker\.js$)");
    build.read_component(shell, &text, &Component::Svelte);

    let has_hooks = !build.files_where("src", |path| path.starts_with("hooks.")).is_empty();
    let mut app =
        App { bundler_root: Some(build.folder), has_other_routes: has_hooks, ..App::default() };
    let mut files = build.files("src/routes");
    // Of a route's files, the one with its markup stands for it.
    files.sort_by_key(|(path, _)| paths::has_extension(path, "js ts"));
    files.retain(|(path, _)| paths::split(path).1.starts_with('+'));
    for (path, file) in files {
        let (route, name) = paths::split(&path);
        let answer = match name.split(['.', '@']).next() {
            Some("+page") => Answer::Page,
            Some("+server") => Answer::Endpoint,
            _ => continue,
        };
        app.add_route(build, (route.trim_end_matches('/'), file), answer, Rest::Nothing);
    }
    Some(app.finish(build, "static", "src"))
}
