//! Docusaurus: its settings, its pages and its blog, and what it makes of a link.

mod docs;

use std::sync::LazyLock;

use foldhash::HashMap;
use regex::Regex;

use super::build::{Build, SourceText};
use super::origin::Origin;
use super::publication::Doubt;
use super::redirects::string;
use super::settings::{plugin, plugins};
use super::{Generator, LinkRules, paths};
use crate::config::GeneratorName;
use crate::language::FileRole;
use crate::language::data::Data;
use crate::language::markdown::{Flavour, IncludeStyle, MarkdownSyntax, SlugStyle};
use crate::language::page::Space;
use crate::site::{FileId, Target};
use crate::text::regex;

pub(super) static GENERATOR: Generator = Generator {
    name: GeneratorName::Docusaurus,
    markers: &[
        "docusaurus.config.ts",
        "docusaurus.config.js",
        "docusaurus.config.mjs",
        "docusaurus.config.mts",
        "docusaurus.config.cjs",
    ],
    build,
};

/// Words in the names of plugins that make no page, or none that is not worked out here.
const HARMLESS: &str = "content redirects sitemap gtag google analytics image pwa sass less search debug svgr
    tailwind postcss mermaid codeblock hotjar matomo plausible posthog llms rsdoctor webpack dotenv copy";

const MDX: Flavour = Flavour {
    syntax: MarkdownSyntax::Mdx,
    includes: IncludeStyle::Imports,
    has_attributes: true,
    has_emoji_names: true,
    has_plain_title: true,
    ..Flavour::BUILT
};

/// The part of the site that a page or a sidebar belongs to.
#[derive(Clone, Default)]
struct Scope {
    /// What stands before its addresses, with a slash, unless it is the default language.
    locale: String,
    /// The folders from which `a.md` is looked up.
    folders: Vec<FileId>,
    /// What stands before the names of its documents.
    name: String,
}

#[derive(Default)]
struct Rules {
    scopes: HashMap<FileId, Scope>,
    static_folders: Vec<FileId>,
    has_trailing_slash: Option<bool>,
    /// Whether only `.mdx` is MDX.
    has_plain_markdown: bool,
    /// The default language comes first, and is empty.
    locales: Vec<String>,
}

fn build(build: &mut Build) -> Option<Box<dyn LinkRules>> {
    let settings = build.main_settings();
    build.output = build.place("build");
    build.serve_at_top_or(&settings, "url", "baseUrl");
    build.theme_anchors = Some(regex("^(__docusaurus|user-content-fn|footnote-label)"));
    build.opens_page = Some(regex(r"\sid=\{"));
    if settings.entries().is_empty() && build.faults.is_empty() {
        build.add_doubt(Doubt::Anywhere, "the settings are computed");
    }
    let default_locale = settings["i18n"]["defaultLocale"].text().unwrap_or("en");
    let others = settings["i18n"]["locales"].texts().filter(|&locale| locale != default_locale);
    let mut rules = Rules {
        has_plain_markdown: settings["markdown"]["format"].is("detect"),
        has_trailing_slash: settings["trailingSlash"].text().map(|text| text == "true"),
        locales: [""].into_iter().chain(others).map(str::to_owned).collect(),
        ..Rules::default()
    };
    build.has_clean_urls |= rules.has_trailing_slash == Some(false);

    let presets = plugins(&settings["presets"]);
    let others = plugins(&settings["plugins"]);
    let unknown_presets = presets.iter().filter(|(name, _)| !name.ends_with("classic"));
    build.doubt_plugins(others.iter().chain(unknown_presets).map(|(name, _)| *name), HARMLESS);
    for kind in ["docs", "blog", "pages"] {
        let in_presets = presets
            .iter()
            .map(|(_, options)| &options[kind])
            .filter(|options| !options.is("false"));
        let own = others.iter().filter(|(name, _)| name.ends_with(&format!("content-{kind}")));
        for options in in_presets.chain(own.map(|(_, options)| *options)) {
            if options.is_computed() {
                build.add_doubt(Doubt::Anywhere, &format!("the options for {kind} are computed"));
            }
            match kind {
                "docs" => rules.publish_docs(build, options),
                "blog" => rules.publish_blog(build, options),
                _ => rules.publish_pages(build, options),
            }
        }
    }
    let stated = &settings["staticDirectories"];
    for folder in stated.texts().chain((!stated.is_set()).then_some("static")) {
        build.copy_folder(folder, "");
        rules.static_folders.extend(build.place(folder));
    }
    build.leave_unread("src");
    build.read_component_files("src");
    build.leave_unread("i18n");
    build.make_each("", "404.html sitemap.xml search opensearch.xml");
    build.may_make(r"^assets/|^llms");

    if let Some(options) = plugin(&settings["plugins"], "client-redirects") {
        build.redirect_in_script(&options["redirects"], |moved| {
            let [old, new] = moved.addresses.map(|address| string(&format!("/{address}")));
            format!("\n{{from: {old}, to: {new}}},")
        });
        for redirect in options["redirects"].items() {
            redirect["from"].texts().for_each(|old| build.make(old));
            build.link(&redirect["to"], Space::FromBase);
        }
        if options["createRedirects"].is_set() || options["redirects"].is_partly_computed() {
            build.add_doubt(Doubt::Anywhere, "redirects are computed");
        }
        if options["fromExtensions"].is_set() {
            build.may_make(r"\.html?$");
        }
    }
    for item in
        ["navbar", "footer"].into_iter().flat_map(|key| settings["themeConfig"][key].descendants())
    {
        for key in ["to", "href"]
            .into_iter()
            .filter(|key| item[key].text().is_some_and(|url| !url.starts_with('#')))
        {
            build.link(&item[key], Space::FromBase);
        }
        if !item["docsPluginId"].is_set() {
            build.link(&item["docId"], Space::Name);
        }
    }
    Some(Box::new(rules))
}

impl Rules {
    /// The sources in a folder, each as it is in one language.
    fn sources(
        &self,
        build: &mut Build,
        folder: &str,
        translations: Option<&str>,
    ) -> Vec<SourceText> {
        build.add_root(folder);
        let translated = |path: &str| build.entry(&format!("{}/{path}", translations?));
        let files = build.files_where(folder, |path| !paths::has_name_with(path, '.')).into_iter();
        let files = files.filter(|(path, _)| paths::has_extension(path, "md mdx"));
        build.read(
            files.map(|(path, file)| (path.clone(), translated(&path).unwrap_or(file))).collect(),
        )
    }

    /// `route` is from the base of the page's language.
    fn publish(
        &mut self,
        build: &mut Build,
        options: &Data,
        page: &SourceText,
        route: &str,
        scope: &Scope,
    ) -> bool {
        let why = if paths::has_name_with(&page.path, '_') {
            Some("a name in its path starts with an underscore")
        } else if page.front_matter["draft"].is("true") {
            Some("it is a draft")
        } else if options["exclude"].is_set()
            && paths::globs(options["exclude"].texts()).is_match(&page.path)
        {
            Some("the settings exclude it")
        } else {
            None
        };
        let is_plain = self.has_plain_markdown && page.path.ends_with(".md");
        let syntax = if is_plain { MarkdownSyntax::CommonMark } else { MarkdownSyntax::Mdx };
        build.publish_unless(
            why,
            page,
            &self.address(&scope.locale, route),
            Flavour { syntax, ..MDX },
        );
        build.read_components(page, Vec::new());
        self.scopes.entry(page.file).or_insert_with(|| scope.clone());
        why.is_none()
    }

    fn address(&self, locale: &str, route: &str) -> String {
        let address = paths::join(&[locale, route]);
        match self.has_trailing_slash {
            Some(true) => paths::join(&[&address, "/"]),
            Some(false) => address.trim_end_matches('/').to_owned(),
            None => address,
        }
    }

    /// Each language, with the folder that has its translations for a plugin.
    fn translations(&self, plugin: &str, options: &Data) -> Vec<(String, Option<String>)> {
        let id = options["id"]
            .text()
            .filter(|&id| id != "default")
            .map(|id| format!("-{id}"))
            .unwrap_or_default();
        let folder = |locale: &String| {
            (!locale.is_empty())
                .then(|| format!("i18n/{locale}/docusaurus-plugin-content-{plugin}{id}"))
        };
        self.locales.iter().map(|locale| (paths::join(&[locale, "/"]), folder(locale))).collect()
    }

    fn publish_blog(&mut self, build: &mut Build, options: &Data) {
        static DATED: LazyLock<Regex> =
            LazyLock::new(|| regex(r"^(.*)(\d{4})[-/](\d{1,2})[-/](\d{1,2})[-/]?(.*)$"));
        let folder = build.literal(options, "path", "blog");
        let base = build.literal(options, "routeBasePath", "blog");
        for (locale, translations) in self.translations("blog", options) {
            let scope =
                Scope { folders: Vec::from_iter(build.place(folder)), locale, ..Scope::default() };
            let home = paths::join(&[&scope.locale, base, "/"]);
            for post in self.sources(build, folder, translations.as_deref()) {
                let stem = paths::split_extension(&post.path).0;
                let dated =
                    DATED.replace(stem.strip_suffix("/index").unwrap_or(stem), "$2/$3/$4/$1$5");
                let route =
                    paths::join(&[base, post.front_matter["slug"].text().unwrap_or(&dated)]);
                if self.publish(build, options, &post, &route, &scope) {
                    build.make_each(&home, ". archive authors rss.xml atom.xml feed.json");
                    make_tags(build, &home, &post);
                }
            }
            build.may_make(&format!("^{}(authors/|(tags/.*/)?page/)", regex::escape(&home)));
            allow_other_tags(build, options, folder, &home);
        }
    }

    fn publish_pages(&mut self, build: &mut Build, options: &Data) {
        let folder = build.literal(options, "path", "src/pages");
        let base = build.literal(options, "routeBasePath", "");
        let route = |path: &str| {
            let is_index = paths::stem(path) == "index";
            paths::join(&[
                base,
                if is_index { paths::split(path).0 } else { paths::split_extension(path).0 },
            ])
        };
        for (locale, translations) in self.translations("pages", options) {
            let scope =
                Scope { folders: Vec::from_iter(build.place(folder)), locale, ..Scope::default() };
            for page in self.sources(build, folder, translations.as_deref()) {
                let own = page.front_matter["slug"].text().map(|slug| paths::join(&[base, slug]));
                self.publish(
                    build,
                    options,
                    &page,
                    &own.unwrap_or_else(|| route(&page.path)),
                    &scope,
                );
            }
            for (path, file) in build.files_where(folder, |path| !paths::has_name_with(path, '_')) {
                if paths::has_extension(&path, "js jsx ts tsx") {
                    build.copy(file, &self.address(&scope.locale, &route(&path)));
                }
            }
        }
    }

    fn scope(&self, origin: &Origin) -> Option<&Scope> {
        self.scopes.get(&origin.page)
    }

    /// What the router makes of a link, which gets the base path unless it has that.
    fn route(&self, origin: &Origin, url: &str) -> Target {
        let base = origin.publication.url.path();
        if !url.starts_with('/') || (base != "/" && url.starts_with(base)) {
            return origin.visit(url);
        }
        let locale = self.scope(origin).map_or("", |scope| &scope.locale);
        let in_locale = origin.visit_from_base(&format!("{locale}{url}"));
        if locale.is_empty() { in_locale } else { in_locale.or_try(|| origin.visit_from_base(url)) }
    }

    /// A file that is bundled: an image, or an import.
    fn asset(&self, origin: &Origin, url: &str) -> Target {
        let project = origin.publication.folder;
        match url.strip_prefix("@site/") {
            Some(path) => origin.file_in(project, path),
            None if url.starts_with('/') => {
                first_found(&self.static_folders, |folder| origin.file_in(folder, url))
            }
            None => origin.file_in(origin.own_folder(), url),
        }
    }

    fn document(&self, origin: &Origin, url: &str) -> Target {
        let is_relative = url.starts_with("./") || url.starts_with("../");
        let mut folders =
            Vec::from_iter((!url.starts_with(['/', '@'])).then(|| origin.own_folder()));
        if !is_relative {
            folders.extend(self.scope(origin).into_iter().flat_map(|scope| &scope.folders));
            folders.push(origin.publication.folder);
        }
        first_found(&folders, |folder| origin.source_in(folder, url.trim_start_matches("@site")))
    }
}

fn first_found(folders: &[FileId], look_up: impl Fn(FileId) -> Target) -> Target {
    let found = folders.iter().map(|&folder| look_up(folder));
    found
        .reduce(
            |first, next| {
                if first.file().is_none() && next.file().is_some() { next } else { first }
            },
        )
        .unwrap_or(Target::Unknown)
}

fn make_tags(build: &mut Build, home: &str, page: &SourceText) {
    for tag in page.front_matter["tags"].items() {
        build.make(&format!("{home}tags"));
        let name = tag["permalink"]
            .text()
            .map_or_else(|| kebab_case(tag.text().unwrap_or_default()), str::to_owned);
        build.make(&format!("{home}tags/{name}"));
    }
}

/// A list of tags, or another folder for them, gives them other addresses.
fn allow_other_tags(build: &mut Build, options: &Data, folder: &str, home: &str) {
    let stated = options["tagsBasePath"].text();
    if stated.is_some() || build.entry(&format!("{folder}/tags.yml")).is_some() {
        build.may_make_below(&paths::join(&[home, stated.unwrap_or("tags")]));
    }
}

fn kebab_case(name: &str) -> String {
    static BOUNDARY: LazyLock<Regex> = LazyLock::new(|| regex(r"\p{Lu}+\p{Ll}*|\p{Ll}+|\d+"));
    SlugStyle::Blackfriday.slug(&BOUNDARY.replace_all(&name.replace('\'', ""), " $0"))
}

impl LinkRules for Rules {
    fn resolve(&self, origin: &Origin, url: &str) -> Target {
        if let Some(path) = url.strip_prefix("pathname://") {
            return self.route(origin, path);
        }
        let path = paths::of_url(url);
        let is_asset =
            url.starts_with("@site/") || !matches!(paths::split_extension(&path).1, "" | "html");
        match origin.space {
            // A stylesheet among the static files may be bundled too.
            Space::Url
                if url.starts_with("@site/")
                    && origin.site.role(origin.file) == Some(FileRole::Stylesheet) =>
            {
                self.asset(origin, url)
            }
            Space::Url => origin.visit(url),
            Space::Include if url.starts_with(['.', '/']) || url.starts_with("@site/") => {
                self.asset(origin, url)
            }
            Space::Include => Target::Unknown,
            Space::Name => self.by_id(origin, url),
            // The settings have no address to start from.
            Space::FromBase
                if origin.publication.address(origin.page).is_none() && !url.starts_with('/') =>
            {
                origin.visit_from_base(url)
            }
            Space::SourcePath if paths::has_extension(&path, "md mdx") => {
                self.document(origin, url).or_try(|| self.route(origin, url))
            }
            Space::SourcePath if origin.is_resource => self.asset(origin, url),
            Space::SourcePath
                if is_asset && let found @ Target::File(..) = self.asset(origin, url) =>
            {
                found
            }
            _ => self.route(origin, url),
        }
    }
}
