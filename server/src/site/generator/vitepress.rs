//! VitePress.

use regex::Regex;

use super::build::Build;
use super::components::outside_code;
use super::origin::Origin;
use super::publication::Doubt;
use super::{Generator, LinkRules, paths};
use crate::config::GeneratorName;
use crate::language::data::{Data, Value};
use crate::language::markdown::{Flavour, IncludeStyle, SlugStyle};
use crate::language::page::{Space, UrlParts, has_scheme};
use crate::site::{FileId, Target};
use crate::text::regex;

pub(super) static GENERATOR: Generator = Generator {
    name: GeneratorName::Vitepress,
    markers: &[
        ".vitepress/config.ts",
        ".vitepress/config.mts",
        ".vitepress/config.js",
        ".vitepress/config.mjs",
        ".vitepress/config/index.ts",
        ".vitepress/config/index.mts",
        ".vitepress/config/index.js",
        ".vitepress",
    ],
    build,
};

const MARKDOWN: Flavour = Flavour {
    includes: IncludeStyle::VitePress,
    slugs: SlugStyle::VitePress,
    has_attributes: true,
    has_emoji_names: true,
    ..Flavour::BUILT
};

struct Rules {
    sources: FileId,
    has_clean_urls: bool,
}

fn build(build: &mut Build) -> Option<Box<dyn LinkRules>> {
    let settings = build.main_settings();
    if settings.is_computed() {
        build.add_doubt(Doubt::Anywhere, "the settings are computed");
    }
    let folder = build.literal(&settings, "srcDir", ".");
    let sources = build.add_root(folder);
    let has_clean_urls = settings["cleanUrls"].is_set() && !settings["cleanUrls"].is("false");
    build.has_clean_urls |= has_clean_urls;
    build.output = build.place(settings["outDir"].text().unwrap_or(".vitepress/dist"));
    let mut address = settings["sitemap"].clone();
    address.merge(settings["base"].clone().under("base"));
    build.serve_at_top_or(&address, "hostname", "base");
    build.theme_anchors = Some(regex(r"^(app|VPContent|fn(ref)?\d+)$"));
    build.opens_page = Some(regex(r"\s:id="));
    build.fragment_style = slugifies_fragments(build).then_some(SlugStyle::VitePress);
    let has_own_slugs = settings["markdown"]["anchor"]["slugify"].is_set();
    build.leave_unread(".vitepress");
    build.read_component_files(".vitepress/theme");
    let mut components = build.files(".vitepress");
    components.retain(|(path, _)| path.ends_with(".vue"));
    let tag = regex(r"<([A-Z]\w+)");

    if settings["rewrites"].is_partly_computed()
        || settings["rewrites"]
            .entries()
            .iter()
            .any(|(old, _)| old.contains("/(") || old.starts_with('('))
    {
        build.add_doubt(Doubt::Anywhere, "`rewrites` is computed");
    }
    let rewrites: Vec<_> = settings["rewrites"]
        .entries()
        .iter()
        .filter_map(|(old, new)| rewrite(old, new.text()?))
        .collect();
    let excluded = paths::globs(settings["srcExclude"].texts());
    let mut files = build.files_where(folder, |path| {
        !paths::has_name_with(path, '.') && !matches!(path, "public/" | "dist/")
    });
    files.retain(|(path, _)| path.ends_with(".md"));
    for page in build.read(files) {
        let rule = rewrites.iter().find(|(old, _)| old.is_match(&page.path));
        let path =
            rule.map_or(page.path.as_str().into(), |(old, new)| old.replace(&page.path, new));
        let path = paths::join(&[paths::split_extension(&path).0]);
        if let Some((start, _)) = path.split_once('[') {
            build.may_make_below(start);
            build.source(page.file);
        } else if !excluded.is_match(&page.path) {
            let address = if paths::stem(&path) == "index" {
                paths::split(&path).0.to_owned()
            } else {
                format!("{path}.html")
            };
            build.publish(&page, &address, MARKDOWN);
            let tags = outside_code(&tag, &page.text);
            let used = components
                .iter()
                .filter(|(path, _)| tags.iter().any(|tag| tag[1] == *paths::stem(path)));
            build.read_components(&page, used.map(|&(_, file)| file).collect());
            let is_application =
                !tags.is_empty() && !page.text.contains("\n#") && !page.text.starts_with('#');
            build.source(page.file).is_open |= has_own_slugs || is_application;
            for key in ["hero", "features", "prev", "next"] {
                add_links(build, &page.front_matter[key], "");
            }
        }
    }
    build.copy_folder(
        &paths::join(&[folder, settings["vite"]["publicDir"].text().unwrap_or("public")]),
        "",
    );
    build.make_each("", "404.html hashmap.json vp-icons.css sitemap.xml llms.txt llms-full.txt");
    if settings["buildEnd"].is_set() {
        build.may_make(r"\.(rss|xml|atom|json)$");
    }
    for part in settings["locales"].entries().iter().map(|(_, locale)| locale).chain([&settings]) {
        for key in ["nav", "sidebar"] {
            add_links(build, &part["themeConfig"][key], "");
        }
    }
    Some(Box::new(Rules { sources, has_clean_urls }))
}

/// From the fifth alpha of version 2 on, a link's fragment is made a slug.
fn slugifies_fragments(build: &mut Build) -> bool {
    let version = regex(r#""vitepress"\s*:\s*"([^"]*)""#);
    let manifests =
        ["package.json", "../package.json"].map(|path| build.input(path).unwrap_or_default());
    let stated = manifests.iter().find_map(|text| Some(version.captures(text)?[1].to_owned()));
    stated.is_none_or(|stated| !regex(r"^[~^]?([01]\.|2\.0\.0-alpha\.[1-4]$)").is_match(&stated))
}

/// A pattern such as `en/:rest*`, and its replacement.
fn rewrite(old: &str, new: &str) -> Option<(Regex, String)> {
    let parameter = regex(r":(\w+)(\(.*?\)|[*+])?");
    let mut pattern = String::from("^");
    let mut end = 0;
    for found in parameter.captures_iter(old) {
        let whole = found.get_match();
        let matched = if found.get(2).is_some() { ".*" } else { "[^/]+" };
        pattern +=
            &format!("{}(?<{}>{matched})", regex::escape(&old[end..whole.start()]), &found[1]);
        end = whole.end();
    }
    let pattern = Regex::new(&format!("{pattern}{}$", regex::escape(&old[end..]))).ok()?;
    Some((pattern, parameter.replace_all(new, "$${$1}").into_owned()))
}

/// A group's `base` goes before the links in it.
fn add_links(build: &mut Build, data: &Data, base: &str) {
    let base = data["base"].text().unwrap_or(base);
    if let Some(url) = data["link"].text() {
        let base = if has_scheme(url) {
            ""
        } else if url.starts_with('/') {
            base.trim_end_matches('/')
        } else {
            base
        };
        build.link_after(base, &data["link"], Space::FromBase);
    }
    match &data.value {
        Value::List(items) => items.iter().for_each(|item| add_links(build, item, base)),
        _ => data.entries().iter().for_each(|(_, part)| add_links(build, part, base)),
    }
}

impl LinkRules for Rules {
    fn leaves_alone(&self, after: &str) -> bool {
        let attributes = after.strip_prefix('{').and_then(|rest| rest.split(['}', '\n']).next());
        attributes.is_some_and(|attributes| {
            attributes.contains("target=") || attributes.contains("download")
        })
    }

    fn resolve(&self, origin: &Origin, url: &str) -> Target {
        let path = UrlParts::new(url).path;
        let is_bundled = origin.is_resource && !path.starts_with('/');
        match origin.space {
            _ if origin.is_resource
                && let Some(inside) = path.strip_prefix('@') =>
            {
                if inside.starts_with('/') {
                    origin.file_in(self.sources, inside)
                } else {
                    Target::Unknown
                }
            }
            Space::Include => origin.file_in(origin.own_folder(), url),
            _ if is_bundled => origin.file_in(origin.folder(), url).or_try(|| origin.visit(url)),
            _ if origin.is_resource => {
                origin.visit_from_base(url).or_try(|| origin.file_in(self.sources, url))
            }
            Space::Url => origin.visit(url),
            _ => {
                let is_file = mime_guess::from_path(path).first().is_some()
                    && !paths::has_extension(path, "md html");
                let stem = path.strip_suffix(".md").or(path.strip_suffix(".html")).unwrap_or(path);
                let page = if is_file || path.ends_with(['/', '.']) {
                    path.to_owned()
                } else {
                    format!("{stem}.html")
                };
                // The settings have no address to start from.
                let has_address = origin.publication.address(origin.page).is_some();
                let visit = |url: &str| {
                    if has_address {
                        origin.visit_with_base(url)
                    } else {
                        origin.visit_from_base(url)
                    }
                };
                // `v1.js` may be a page, and a host sends `guide` on to `guide/`.
                let other = if is_file {
                    format!("{path}.html")
                } else if self.has_clean_urls {
                    stem.to_owned()
                } else {
                    page.clone()
                };
                match (visit(&page).or_try(|| visit(&other)), origin.file_in(origin.folder(), url))
                {
                    (Target::Missing(_), Target::Missing(source))
                        if path.ends_with(".md") && !path.starts_with('/') =>
                    {
                        Target::Missing(source)
                    }
                    (target, _) => target,
                }
            }
        }
    }
}
