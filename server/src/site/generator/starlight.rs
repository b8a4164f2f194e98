//! Astro with Starlight.

use regex::Regex;

use super::build::{Build, SourceText};
use super::origin::Origin;
use super::publication::Doubt;
use super::redirects::string;
use super::settings::{plugin, plugins};
use super::{Generator, LinkRules, paths};
use crate::config::GeneratorName;
use crate::language::data::{Data, Value};
use crate::language::markdown::{Flavour, IncludeStyle, MarkdownSyntax, slug};
use crate::language::page::{Space, has_scheme};
use crate::site::Target;
use crate::text::regex;

pub(super) static GENERATOR: Generator = Generator {
    name: GeneratorName::Starlight,
    markers: &["astro.config.mjs", "astro.config.ts", "astro.config.js", "astro.config.mts"],
    build,
};

/// Words in the names of integrations and plugins that make no page.
const HARMLESS: &str =
    "sitemap mdx react vue svelte solid tailwind icon mermaid d2 expressive partytown markdoc
    validator theme zoom docsearch scroll llms heading sidebar github compress robots kbd video";

struct Rules {
    /// What stands before an address in the default language.
    default_locale: String,
    /// Whether a plugin may turn a path among the sources into an address, or add the base path.
    may_rewrite_links: bool,
}

fn build(build: &mut Build) -> Option<Box<dyn LinkRules>> {
    if !build.text(build.settings).contains("@astrojs/starlight") {
        return None;
    }
    let settings = build.main_settings();
    let absent = Data::default();
    let options = plugin(&settings["integrations"], "starlight").unwrap_or(&absent);
    if options.entries().is_empty() && build.faults.is_empty() {
        build.add_doubt(Doubt::Anywhere, "Starlight's options are computed");
    }
    let source = build.literal(&settings, "srcDir", "src");
    let docs = format!("{source}/content/docs");
    build.add_root(&docs);
    build.output = build.place(settings["outDir"].text().unwrap_or("dist"));
    build.serve_at_top_or(&settings, "site", "base");
    build.theme_anchors = Some(regex("^(_top$|starlight__|tab-|user-content-fn|footnote-label)"));
    build.opens_page = Some(regex(r"\sid=\{"));
    let all = [plugins(&settings["integrations"]), plugins(&options["plugins"])].concat();
    build.doubt_plugins(
        all.iter().map(|(name, _)| *name).filter(|&name| name != "starlight"),
        HARMLESS,
    );
    let loaders = ["content.config.ts", "content/config.ts"]
        .map(|path| build.input(&format!("{source}/{path}")));
    let loader = loaders.iter().flatten().find(|code| code.contains("generateId"));
    let replacements = loader.and_then(|code| id_replacements(code));
    if loader.is_some() && replacements.is_none() {
        build.add_doubt(Doubt::Anywhere, "the ids of pages are computed");
    }

    let ending = if settings["build"]["format"].is("file") {
        ".html"
    } else if settings["trailingSlash"].is("never") {
        ""
    } else {
        "/"
    };
    build.has_clean_urls |= ending == ".html";
    let address =
        |route: &str| if route.is_empty() { String::new() } else { format!("{route}{ending}") };
    let locales: Vec<_> = options["locales"]
        .entries()
        .iter()
        .map(|(name, _)| &**name)
        .filter(|&name| name != "root")
        .collect();
    let default_locale = options["defaultLocale"].text().filter(|name| locales.contains(name));
    let default_locale = default_locale
        .or(locales.first().copied().filter(|_| !options["locales"]["root"].is_set()));
    let prefix = paths::join(&[default_locale.unwrap_or_default(), "/"]);
    if options["locales"].is_partly_computed() {
        build.add_doubt(Doubt::NewFolders, "`locales` is computed");
    }

    let mut files = build.files(&docs);
    files.retain(|(path, _)| paths::has_extension(path, "md mdx markdown mdoc"));
    let mut routes = Vec::new();
    for page in build.read(files) {
        let slugs =
            paths::split_extension(&page.path).0.split('/').map(slug).collect::<Vec<_>>().join("/");
        let replace = |id: String, (old, new): &(Regex, String)| old.replace(&id, new).into_owned();
        let route = match &replacements {
            Some(all) => all.iter().fold(page.path.clone(), replace),
            None => paths::join(&[page.front_matter["slug"].text().unwrap_or(&slugs)]),
        };
        let route = format!("/{route}").trim_end_matches("/index").trim_matches('/').to_owned();
        if publish(build, &page, &address(&route)) {
            routes.push((route, page.file));
        }
    }
    // A page that is not translated is shown in the default language.
    for (route, file) in &routes {
        let first = route.split('/').next().unwrap_or_default();
        if default_locale.map_or(!locales.contains(&first), |default| default == first) {
            let route = &route[default_locale.map_or(0, str::len)..];
            build.name(*file, paths::join(&[route]), &paths::join(&[route]));
            for locale in &locales {
                let copy = address(&paths::join(&[locale, route]));
                if build.route(&copy).is_none() {
                    build.copy(*file, &copy);
                }
            }
        }
    }
    publish_pages(build, &format!("{source}/pages"), &address);
    build.copy_folder(settings["publicDir"].text().unwrap_or("public"), "");
    build.leave_unread(source);
    build.read_component_files(source);
    build.make_each("", "404.html 404 sitemap-index.xml sitemap-0.xml");
    build.may_make("^(pagefind/|_astro/|llms)");
    for (old, new) in settings["redirects"].entries() {
        match old.split_once('[') {
            Some((start, _)) => build.may_make_below(start.trim_start_matches('/')),
            None => {
                build.make(old);
                if new.text().is_some_and(|new| new.starts_with('/')) {
                    build.link(new, Space::Url);
                }
            }
        }
    }
    build.redirect_in_script(&settings["redirects"], |moved| {
        let [old, new] = moved.addresses.map(|address| format!("/{address}"));
        format!("\n{}: {},", string(&old), string(&format!("{}{new}", moved.base)))
    });
    if settings["redirects"].is_partly_computed() {
        build.add_doubt(Doubt::Anywhere, "`redirects` is computed");
    }
    add_sidebar(build, &options["sidebar"]);
    let markdown =
        ["remarkPlugins", "rehypePlugins"].map(|key| plugins(&settings["markdown"][key])).concat();
    let may_rewrite_links = markdown.iter().chain(&all).any(|(name, _)| {
        let name = name.to_lowercase();
        ["relative", "base", "rewrite", "mdlink", "markdownlink"]
            .iter()
            .any(|word| name.contains(word))
    });
    Some(Box::new(Rules { default_locale: prefix, may_rewrite_links }))
}

/// The steps of a `generateId` that only replaces patterns in a page's path.
fn id_replacements(code: &str) -> Option<Vec<(Regex, String)>> {
    const STEP: &str = r#"\s*\.replace\(\s*/((?:\\.|[^/\\])+)/,\s*["']([^"']*)["'],?\s*\)"#;
    let chain = regex(&format!(r"generateId:[^=]*=>\s*entry(?:{STEP})+\s*[,}}]")).find(code)?;
    let step = |found: regex::Captures| Some((Regex::new(&found[1]).ok()?, found[2].to_owned()));
    regex(STEP).captures_iter(chain.as_str()).map(step).collect()
}

/// Says whether the page is published.
fn publish(build: &mut Build, page: &SourceText, address: &str) -> bool {
    let front = &page.front_matter;
    let why = if paths::stem(&page.path).starts_with('_') {
        Some("its name starts with an underscore")
    } else {
        front["draft"].is("true").then_some("it is a draft")
    };
    let mut flavour = Flavour { has_smart_punctuation: true, ..Flavour::BUILT };
    if page.path.ends_with(".mdx") {
        (flavour.syntax, flavour.includes) = (MarkdownSyntax::Mdx, IncludeStyle::Imports);
    }
    flavour.has_attributes = page.path.ends_with(".mdoc");
    build.publish_unless(why, page, address, flavour);
    build.read_components(page, Vec::new());
    for part in front["hero"]["actions"].items().iter().chain([&front["prev"], &front["next"]]) {
        build.link(&part["link"], Space::Url);
    }
    why.is_none()
}

/// The files in `src/pages` keep their names.
fn publish_pages(build: &mut Build, folder: &str, address: &dyn Fn(&str) -> String) {
    let mut files = build.files_where(folder, |path| !paths::has_name_with(path, '_'));
    files.retain(|(path, _)| paths::has_extension(path, "md mdx astro html js ts"));
    for page in build.read(files) {
        let stem = paths::split_extension(&page.path).0;
        let route = if paths::stem(&page.path) == "index" {
            paths::split(stem).0.trim_end_matches('/')
        } else {
            stem
        };
        if route.contains('[') {
            let parameter = regex(r"\\\[\\\.\\\.\\\.\w+\\\]|(\\\[\w+\\\])");
            let any = |found: &regex::Captures| if found.get(1).is_some() { "[^/]+" } else { ".*" };
            build.may_make(&format!("^{}/?$", parameter.replace_all(&regex::escape(route), any)));
        } else if paths::is_markdown(&page.path) {
            publish(build, &page, &address(route));
        } else if paths::has_extension(&page.path, "js ts") {
            build.copy(page.file, route);
        } else {
            build.copy(page.file, &address(route));
        }
    }
}

fn add_sidebar(build: &mut Build, items: &Data) {
    for item in items.items() {
        if let Value::Text(_) = item.value {
            build.link(item, Space::Name);
        }
        build.link(&item["slug"], Space::Name);
        if item["link"].text().is_some_and(|url| has_scheme(url) || !url.starts_with('#')) {
            build.link(&item["link"], Space::FromBase);
        }
        add_sidebar(build, &item["items"]);
    }
}

impl LinkRules for Rules {
    fn resolve(&self, origin: &Origin, url: &str) -> Target {
        let is_bundled = origin.is_resource && origin.space != Space::Url && !url.starts_with('/');
        match origin.space {
            Space::Name => origin
                .named(
                    format!("/{}", url.trim_matches('/'))
                        .trim_end_matches("/index")
                        .trim_start_matches('/'),
                )
                .unwrap_or_else(|| origin.missing(url)),
            Space::FromBase => origin.visit_from_base(&format!("{}{url}", self.default_locale)),
            _ if is_bundled && url.starts_with(['~', '@']) => Target::Unknown,
            _ if is_bundled => match origin.file_in(origin.own_folder(), url) {
                // `src/…` is an alias in many projects.
                Target::Missing(_) if !url.starts_with('.') => origin
                    .file_in(origin.own_folder(), url)
                    .or_try(|| origin.file_in(origin.publication.folder, url)),
                found => found,
            },
            _ if origin.is_resource && url.starts_with("/src/") => {
                origin.file_in(origin.publication.folder, url)
            }
            Space::SourcePath if self.may_rewrite_links => origin
                .visit(url)
                .or_try(|| origin.source_in(origin.folder(), url))
                .or_try(|| origin.visit_with_base(url)),
            _ => origin.visit(url),
        }
    }
}
