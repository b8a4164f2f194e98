//! Eleventy.

use std::sync::LazyLock;

use foldhash::HashMap;
use regex::Regex;

use super::build::{Build, SourceText};
use super::origin::Origin;
use super::publication::{Doubt, Role};
use super::settings::date;
use super::{Generator, LinkRules, paths};
use crate::config::GeneratorName;
use crate::language::data::{self, Data};
use crate::language::markdown::{Flavour, IncludeStyle, MarkdownSyntax, SlugStyle, Templating};
use crate::language::page::Space;
use crate::site::{FileId, Target};
use crate::text::regex;

pub(super) static GENERATOR: Generator = Generator {
    name: GeneratorName::Eleventy,
    markers: &[
        "eleventy.config.js",
        "eleventy.config.mjs",
        "eleventy.config.cjs",
        ".eleventy.js",
        ".eleventy.cjs",
    ],
    build,
};

const TEMPLATES: &str = "md html njk liquid webc";
/// Words in the names of plugins that make no page.
const HARMLESS: &str =
    "idattribute inputpath base syntax highlight feed minif navigation rss bundle render image img toc i18n
    embed readingtime timetoread filter shortcode";

struct Rules {
    input: FileId,
    includes: Option<FileId>,
    rewrites_source_paths: bool,
    bundles_images: bool,
    adds_base: bool,
}

fn build(build: &mut Build) -> Option<Box<dyn LinkRules>> {
    let mut settings = build.main_settings();
    let code = build.text(build.settings);
    if let Ok(exports) = data::read_script(&code, build.settings.number(), &|_| None) {
        settings.merge(exports["config"].clone());
    }
    let calls = data::calls(&code, build.settings.number());
    let first_arguments = |method: &'static str| {
        calls
            .iter()
            .filter(move |(name, _)| name == method)
            .filter_map(|(_, arguments)| arguments.first())
    };
    let stated = |method, key, usual| {
        first_arguments(method)
            .find_map(Data::text)
            .or(settings["dir"][key].text())
            .unwrap_or(usual)
    };
    let input = stated("setInputDirectory", "input", ".");
    let includes = paths::join(&[input, stated("setIncludesDirectory", "includes", "_includes")]);
    let layouts = paths::join(&[
        input,
        stated(
            "setLayoutsDirectory",
            "layouts",
            stated("setIncludesDirectory", "includes", "_includes"),
        ),
    ]);
    let data_folder = paths::join(&[input, stated("setDataDirectory", "data", "_data")]);
    let top = build.add_root(input);
    build.output = build.place(stated("setOutputDirectory", "output", "_site"));
    build.serve_at_top_or(&settings, "url", "pathPrefix");
    let plugins: Vec<_> =
        first_arguments("addPlugin").map(|plugin| plugin.callee().unwrap_or("a plugin")).collect();
    build.doubt_plugins(plugins.iter().copied(), HARMLESS);
    for (_, arguments) in &calls {
        arguments
            .iter()
            .filter_map(|options| options["outputPath"].text())
            .for_each(|feed| build.make(feed));
    }
    let has = |word: &str| plugins.iter().any(|name| name.to_lowercase().contains(word));
    let has_library = code.contains("setLibrary") || code.contains("amendLibrary");
    // A library of the project's own may give any heading any id.
    build.opens_page = Some(regex(if has_library || build.doubt > Doubt::None {
        ""
    } else {
        r"\{%-?\s*(render|for)\b"
    }));
    let flavour = Flavour {
        templating: Templating::Liquid,
        includes: IncludeStyle::Liquid,
        slugs: if has("idattribute") || has_library {
            SlugStyle::Eleventy
        } else {
            SlugStyle::None
        },
        has_attributes: has_library,
        ..Flavour::BUILT
    };
    let html = Flavour { syntax: MarkdownSyntax::Html, ..flavour };

    for copied in first_arguments("addPassthroughCopy") {
        copied.texts().for_each(|source| pass_through(build, input, source, None));
        for (source, target) in copied.entries() {
            pass_through(build, input, source, target.text().filter(|&target| target != "true"));
        }
        if copied.is_computed() {
            build.add_doubt(Doubt::NewFolders, "a path to copy is computed");
        }
    }
    allow_for_other_tools(build, input);
    let mut templates = build.read_layouts(&includes);
    if layouts != includes {
        templates = build.read_layouts(&layouts);
    }
    let ignored = build.input(".eleventyignore").unwrap_or_default();
    let ignored = ignored.lines().map(str::trim).chain(
        first_arguments("eleventyConfig.ignores.add")
            .chain(first_arguments("add"))
            .filter_map(Data::text),
    );
    let ignored = paths::globs(
        ignored
            .chain([&*includes, &*layouts, &*data_folder])
            .map(|pattern| pattern.trim_end_matches('/')),
    );
    let files = build.files_where(input, |path| {
        !paths::has_name_with(path, '.')
            && !ignored.is_match(paths::join(&[input, path.trim_end_matches('/')]))
    });
    let mut folder_data = HashMap::default();
    for (path, file) in &files {
        let (folder, name) = paths::split(path);
        let own = paths::split(folder.trim_end_matches('/')).1;
        let own = if folder.is_empty() { paths::split(input.trim_end_matches('/')).1 } else { own };
        if name
            .strip_prefix(own)
            .is_some_and(|rest| rest == ".json" || rest.starts_with(".11tydata."))
        {
            folder_data.insert(folder.to_owned(), build.settings_in(*file));
        } else if let Some((stem, _)) = name.split_once(".11ty.") {
            // Its code may give it any other address.
            build
                .copy(*file, &paths::join(&[folder, if stem == "index" { "" } else { stem }, "/"]));
            build.doubt = build.doubt.max(Doubt::NewFolders);
        }
    }
    for page in build
        .read(files.into_iter().filter(|(path, _)| paths::has_extension(path, TEMPLATES)).collect())
    {
        let value = |key: &str| {
            let ends = page.path.match_indices('/').map(|(at, _)| at + 1).rev().chain([0]);
            let above = ends.filter_map(|end| folder_data.get(&page.path[..end]));
            let all = [&page.front_matter].into_iter().chain(above);
            all.flat_map(|data| [&data["eleventyComputed"][key], &data[key]])
                .find(|value| value.is_set())
        };
        let flavour = match paths::split_extension(&page.path).1 {
            "md" => flavour,
            "webc" => {
                Flavour { templating: Templating::None, includes: IncludeStyle::None, ..html }
            }
            _ => html,
        };
        publish(build, &page, value("permalink"), flavour);
        let is_used = |layout: &&SourceText| {
            value("layout").is_some_and(|name| {
                name.is(&layout.path) || name.is(paths::split_extension(&layout.path).0)
            })
        };
        if let Some(layout) = templates.iter().find(is_used) {
            build.read_as(layout, html);
            build.source(layout.file).role = Role::Layout;
        }
    }
    Some(Box::new(Rules {
        input: top,
        includes: build.place(&includes),
        rewrites_source_paths: has("inputpath"),
        bundles_images: has("image") || has("img"),
        adds_base: has("base"),
    }))
}

/// Styles, scripts and images are often another tool's job.
fn allow_for_other_tools(build: &mut Build, input: &str) {
    let tool = regex(
        r"\b(gulp|grunt|vite|webpack|parcel|rollup|esbuild|sass|postcss|tailwindcss|cpy?|copyfiles|rsync)\b",
    );
    let manifest = build.settings_at("package.json");
    let scripts = manifest["scripts"].entries().iter().filter_map(|(_, script)| script.text());
    let Some(tool) = scripts.into_iter().find_map(|script| tool.find(script)) else { return };
    build.notes.push(format!("{} may write styles and scripts, and copy files", tool.as_str()));
    build.may_make(r"\.(css|m?js)$");
    for (path, file) in
        build.files(input).into_iter().filter(|(path, _)| !paths::has_extension(path, TEMPLATES))
    {
        build.redirect(&path, file);
    }
}

/// `source` is a file, a folder or a glob, from the project's folder.
fn pass_through(build: &mut Build, input: &str, source: &str, target: Option<&str>) {
    let source = paths::join(&[source.trim_end_matches('/')]);
    let input = paths::join(&[input, "/"]);
    let in_place = |path: &str| path.strip_prefix(&input).unwrap_or(path).to_owned();
    if let Some(star) = source.find(['*', '{']) {
        let (folder, glob) = (paths::split(&source[..star]).0, paths::globs([&*source]));
        for (path, file) in build.files(folder) {
            let path = format!("{folder}{path}");
            if glob.is_match(&path) {
                build.copy(
                    file,
                    &target.map_or_else(
                        || in_place(&path),
                        |target| paths::join(&[target, paths::split(&path).1]),
                    ),
                );
            }
        }
        return;
    }
    let address = target.map_or_else(|| in_place(&source), |target| paths::join(&[target]));
    match build.entry(&source) {
        Some(file) if build.site.kind(file).is_served() => build.copy(file, &address),
        // It may be a package's, or be written before the build.
        _ if source.starts_with("node_modules") || build.entry(&source).is_none() => {
            if !address.is_empty() {
                build.may_make_below(&address);
            }
        }
        _ => build.copy_folder(&source, &address),
    }
}

fn publish(build: &mut Build, page: &SourceText, permalink: Option<&Data>, flavour: Flavour) {
    static TAG: LazyLock<Regex> = LazyLock::new(|| regex(r"\{\{\s*(.*?)\s*\}\}|\{%.*%\}"));
    let (folder, stem) = (paths::split(&page.path).0, paths::stem(&page.path));
    let holder = paths::split(folder.trim_end_matches('/')).1;
    let is_index = stem == "index" || stem == holder;
    let usual = if is_index { folder.to_owned() } else { format!("{folder}{stem}/") };
    let Some(permalink) = permalink else {
        if page.front_matter["pagination"].is_set() {
            build.may_make(&format!(r"^{}\d+/?$", regex::escape(&usual)));
        }
        return build.publish(page, &usual, flavour);
    };
    if permalink.is("false") {
        return build.withhold(page, &usual, flavour, "its `permalink` is false");
    }
    let undated =
        |name| date(name).and_then(|_| str::get(name, "2000-01-01-".len()..)).unwrap_or(name);
    let value = |expression: &str| {
        let (name, filter) = expression.split_once('|').unwrap_or((expression, ""));
        let text = match name.trim() {
            "page.fileSlug" => undated(if stem == "index" { holder } else { stem }).to_owned(),
            "page.filePathStem" => format!("/{folder}{}", undated(stem)),
            key => page.front_matter[key].text()?.to_owned(),
        };
        match filter.trim() {
            "" => Some(text),
            "slugify" | "slug" => Some(SlugStyle::Eleventy.slug(&text)),
            _ => None,
        }
    };
    let Some(pattern) = permalink.text() else {
        build.source(page.file);
        if build.doubt < Doubt::Anywhere {
            build
                .add_doubt(Doubt::Anywhere, &format!("the permalink of {} is computed", page.path));
        }
        return;
    };
    // NUL stands for what is not known.
    let filled = TAG.replace_all(pattern, |tag: &regex::Captures| {
        tag.get(1).and_then(|it| value(it.as_str())).unwrap_or("\0".to_owned())
    });
    let address = paths::join(&[filled.trim()]);
    if address.contains('\0') {
        let key = super::publication::route_key(&address);
        build.may_make(&format!("^{}/?$", regex::escape(key).replace('\0', ".*")));
        build.source(page.file);
    } else if address.ends_with(".html") || paths::split_extension(&address).1.is_empty() {
        build.publish(page, &address, flavour);
    } else {
        build.redirect(&address, page.file);
        build.source(page.file);
    }
}

impl LinkRules for Rules {
    fn resolve(&self, origin: &Origin, url: &str) -> Target {
        let visit = || if self.adds_base { origin.visit_with_base(url) } else { origin.visit(url) };
        let folder = if url.starts_with('/') { self.input } else { origin.folder() };
        match origin.space {
            Space::Include => {
                let found =
                    self.includes.map_or(Target::Unknown, |folder| origin.file_in(folder, url));
                found
                    .or_try(|| origin.file_in(origin.own_folder(), url))
                    .or_try(|| origin.file_in(self.input, url))
                    .or_try(|| origin.file_in(origin.publication.folder, url))
            }
            Space::FromBase => origin.visit_with_base(url),
            Space::Name => Target::Unknown,
            _ if self.bundles_images && origin.is_resource => {
                origin.file_in(folder, url).or_try(visit)
            }
            _ if self.rewrites_source_paths
                && paths::has_extension(&paths::of_url(url), TEMPLATES) =>
            {
                origin
                    .source_in(folder, url)
                    .or_try(|| origin.source_in(self.input, url))
                    .or_try(visit)
            }
            _ => visit(),
        }
    }
}
