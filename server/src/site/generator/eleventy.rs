//! Eleventy.

mod config;
mod copies;

use std::sync::LazyLock;

use foldhash::HashMap;
use regex::Regex;

use self::config::Config;
use super::build::{Build, SourceText};
use super::origin::Origin;
use super::publication::{Doubt, Role};
use super::settings::date;
use super::{Generator, LinkRules, paths};
use crate::config::GeneratorName;
use crate::language::data::Data;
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
    let Config { settings, code, calls, scripts } = Config::read(build);
    let first_arguments = |method: &'static str| {
        calls
            .iter()
            .filter(move |(name, _)| name == method)
            .filter_map(|(_, arguments)| arguments.first())
    };
    let stated = |method, key, usual| {
        let commands =
            scripts.split(['\n', '&', ';']).filter(|command| command.contains("eleventy"));
        let flag = commands
            .into_iter()
            .find_map(|command| command.split_once(&format!("--{key}")))
            .and_then(|(_, rest)| rest.trim_start_matches(['=', ' ']).split_whitespace().next());
        flag.or(first_arguments(method).find_map(Data::text))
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
        r"\{%-?\s*(render|for)(?-u:\b)"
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
        copies::pass_through(build, input, copied);
    }
    let formats =
        first_arguments("setTemplateFormats").chain(first_arguments("addTemplateFormats"));
    let formats = formats.chain([&settings["templateFormats"]]).flat_map(Data::texts);
    copies::by_extension(build, input, &formats.collect::<Vec<_>>().join(","));
    if first_arguments("addExtension").next().is_some() {
        build.may_make(r"\.(css|m?js)$");
    }
    copies::by_other_tools(build, input, &scripts);
    let mut templates = build.read_layouts(&includes);
    if layouts != includes {
        templates = build.read_layouts(&layouts);
    }
    let ignored = build.input(".eleventyignore").unwrap_or_default();
    let ignored =
        ignored.lines().map(str::trim).chain(first_arguments("add").filter_map(Data::text));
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
        } else if let Some(stem) =
            path.strip_suffix(".json").or(path.split_once(".11tydata.").map(|(stem, _)| stem))
            && files.iter().any(|(page, _)| {
                paths::has_extension(page, TEMPLATES) && paths::split_extension(page).0 == stem
            })
        {
            folder_data.insert(stem.to_owned(), build.settings_in(*file));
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
            let own = folder_data.get(paths::split_extension(&page.path).0);
            let all = [&page.front_matter].into_iter().chain(own).chain(above);
            all.into_iter().find_map(|data| stated_value(data, key))
        };
        let is_used = |layout: &&SourceText| {
            value("layout").is_some_and(|name| {
                name.is(&layout.path) || name.is(paths::split_extension(&layout.path).0)
            })
        };
        let layout = templates.iter().find(is_used);
        let permalink =
            value("permalink").or_else(|| stated_value(&layout?.front_matter, "permalink"));
        let flavour = match paths::split_extension(&page.path).1 {
            "md" => flavour,
            "webc" => {
                Flavour { templating: Templating::None, includes: IncludeStyle::None, ..html }
            }
            _ => html,
        };
        publish(build, &page, permalink, flavour);
        if let Some(layout) = layout {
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

fn stated_value<'d>(data: &'d Data, key: &str) -> Option<&'d Data> {
    [&data["eleventyComputed"][key], &data[key]].into_iter().find(|value| value.is_set())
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
