//! MkDocs, with Material and the usual plugins.

mod blog;

use ignore::gitignore::GitignoreBuilder;
use regex::Regex;

use self::blog::Blog;
use super::build::Build;
use super::origin::Origin;
use super::publication::Doubt;
use super::redirects::{OwnRedirects, PageMove, string};
use super::settings::{plugin, plugins};
use super::{Generator, LinkRules, paths};
use crate::config::GeneratorName;
use crate::language::data::Data;
use crate::language::markdown::{Flavour, IncludeStyle, MarkdownSyntax, SlugStyle, Templating};
use crate::language::page::Space;
use crate::site::{FileId, Target, climbs_out};
use crate::text::regex;

pub(super) static GENERATOR: Generator =
    Generator { name: GeneratorName::Mkdocs, markers: &["mkdocs.yml", "mkdocs.yaml"], build };

const PAGES: &str = "md markdown mdown mkdn mkd";
/// Words in the names of plugins that make no page, or none that is not worked out here.
const HARMLESS: &str = "search redirects blog tags social minify git glightbox macros mike rss
    awesome literatenav sectionindex autorefs mkdocstrings i18n jupyter include exclude meta privacy
    offline optimize typeset info group mermaid table exec extradata links video swagger spellcheck
    htmlproofer panzoom drawio plantuml print pdf llmstxt openinnewtab callouts";

struct Rules {
    docs: FileId,
    snippet_folders: Vec<FileId>,
    /// The sources that a plugin writes.
    generated: Vec<FileId>,
    /// Whether `/a.md` names a source.
    has_source_paths_from_root: bool,
    /// Whether a plugin finds a file by its name alone.
    finds_by_name: bool,
    locales: Vec<String>,
}

/// How a source's path becomes an address.
struct Layout<'a> {
    has_folder_urls: bool,
    /// The default comes first.
    locales: Vec<&'a str>,
    has_locale_folders: bool,
}

fn build(build: &mut Build) -> Option<Box<dyn LinkRules>> {
    let settings = inherited(build);
    let plugin_list = &settings["plugins"];
    let folder = build.literal(&settings, "docs_dir", "docs");
    let docs = build.add_root(folder);
    build.output = build.place(settings["site_dir"].text().unwrap_or("site"));
    build.serve_at(&settings, "site_url", "site_url");

    build.doubt_plugins(plugins(plugin_list).into_iter().map(|(name, _)| name), HARMLESS);
    build.theme_anchors = Some(regex(
        "^(fn:|fnref|__(drawer|search|toc|codelineno|span|comments|consent)|mkdocs-|tag:)",
    ));
    let openings = [
        ("macros", r"|\{[{%]"),
        ("mkdocstrings", r"|^\s*::: "),
        ("include-markdown", r"|\{%"),
        ("tags", r"|\[TAGS\]"),
    ];
    let openings: String = openings
        .into_iter()
        .filter(|(name, _)| plugin(plugin_list, name).is_some())
        .map(|(_, pattern)| pattern)
        .collect();
    let mut hooked = read_hooks(build, &settings);
    let extension = |name| plugin(&settings["markdown_extensions"], name);
    if extension("tabbed").is_some_and(|options| options["slugify"].is_set()) {
        hooked += r#"|^\s*===[!+]? ""#;
    }
    if extension("toc")
        .is_some_and(|options| options["separator"].text().is_some_and(|mark| mark != "-"))
    {
        hooked += "|^#";
    }
    build.opens_page =
        Regex::new(&format!(r"(?m)^\{{!|^::: mkdocs-|^\s+attrs:|-8<-+\s*${openings}{hooked}")).ok();
    if let Some(overrides) = settings["theme"]["custom_dir"].text() {
        build.read_layouts(overrides);
        for (path, file) in
            build.files(overrides).into_iter().filter(|(path, _)| !path.ends_with(".html"))
        {
            build.redirect(&path, file);
        }
    }

    let layout = Layout::of(&settings);
    let blog = plugin(plugin_list, "blog").map(|options| Blog::new(build, options));
    publish_docs(build, &settings, folder, &layout, blog.as_ref());
    let mut generated = written_by_scripts(build, plugin_list);
    generated.extend(blog.map(|blog| paths::join(&[blog.folder, "index.md"])));
    for path in &generated {
        build.make(&layout.address(path));
    }
    for file in ["extra_css", "extra_javascript"].into_iter().flat_map(|key| settings[key].items())
    {
        build.link(file, Space::Url);
    }
    build.make_each("", "404.html sitemap.xml sitemap.xml.gz search/search_index.json objects.inv");
    build.may_make(r"^(assets/(javascripts|stylesheets)|css|js|webfonts)/|(^|/)favicon\.|^(feed_|llms|print_page)");
    for entry in settings["nav"].descendants() {
        // A plugin expands these.
        if entry.text().is_some_and(|text| !text.contains(['*', '|', '!']) && text != "...") {
            build.link(entry, Space::Name);
        }
    }
    if let Some(options) = plugin(plugin_list, "redirects") {
        add_redirects(build, &options["redirect_maps"], &layout);
    }

    let snippets = plugin(&settings["markdown_extensions"], "snippets");
    let base_paths = snippets.into_iter().flat_map(|options| options["base_path"].texts());
    let validation = &settings["validation"];
    let has_plugin = |name| plugin(plugin_list, name).is_some();
    build.defines_labels = ["autorefs", "mkdocstrings"].into_iter().any(has_plugin)
        || snippets.is_some_and(|options| options["auto_append"].is_set());
    Some(Box::new(Rules {
        docs,
        snippet_folders: base_paths
            .chain([".", folder])
            .filter_map(|path| build.place(path))
            .collect(),
        generated: generated
            .iter()
            .filter_map(|path| build.place(&format!("{folder}/{path}")))
            .collect(),
        has_source_paths_from_root: [validation, &validation["links"]]
            .iter()
            .any(|it| it["absolute_links"].is("relative_to_docs")),
        finds_by_name: ["autolinks", "ezlinks", "roamlinks"].into_iter().any(has_plugin),
        locales: layout.locales.iter().map(|&locale| locale.to_owned()).collect(),
    }))
}

/// The pages that the scripts of `gen-files` name.
fn written_by_scripts(build: &mut Build, plugins: &Data) -> Vec<String> {
    let scripts =
        plugin(plugins, "gen-files").into_iter().flat_map(|options| options["scripts"].texts());
    let code: String = scripts.filter_map(|script| build.input(script)).collect();
    regex(r#"["']([\w/.-]+\.md)["']"#)
        .captures_iter(&code)
        .map(|found| found[1].to_owned())
        .collect()
}

fn inherited(build: &mut Build) -> Data {
    const LONGEST_CHAIN: usize = 8;
    let mut settings = build.main_settings();
    let mut parent = settings["INHERIT"].text().map(str::to_owned);
    for _ in 0..LONGEST_CHAIN {
        let Some(path) = parent else { break };
        let mut beneath = build.settings_at(&path);
        parent = beneath["INHERIT"].text().map(|next| paths::join(&[paths::split(&path).0, next]));
        beneath.merge(settings);
        settings = beneath;
    }
    settings
}

fn add_redirects(build: &mut Build, map: &Data, layout: &Layout) {
    for (old, new) in map.entries() {
        build.make(&layout.address(old));
        build.link(new, Space::Name);
    }
    let Some((key, first)) = map.entries().first() else { return };
    let file = FileId::numbered(first.file);
    let text = build.text(file);
    let line = text
        .get(..first.span.start)
        .and_then(|before| before.rsplit('\n').next())
        .unwrap_or_default();
    let indent = line[..line.len() - line.trim_start().len()].to_owned();
    if line.trim_start_matches([' ', '"', '\'']).starts_with(key) {
        let entry = move |PageMove { paths: [old, new], .. }: &PageMove| {
            format!("{indent}{}: {}\n", string(old), string(new))
        };
        build.own_redirects =
            OwnRedirects::Entry(file, first.span.start - line.len(), Box::new(entry));
    }
}

/// Returns the patterns that hooks replace in a page, each after a `|`.
fn read_hooks(build: &mut Build, settings: &Data) -> String {
    let replaced = regex(r#"re\.(?:sub|compile)\(\s*r?(?:"([^"\n]+)"|'([^'\n]+)')"#);
    let mut patterns = String::new();
    for hook in settings["hooks"].texts() {
        let code = build.input(hook).unwrap_or_default();
        if code.contains("def on_files") || code.contains("def on_post_build") {
            build.add_doubt(Doubt::NewFolders, &format!("the hook {hook} may make pages"));
        }
        for found in replaced.captures_iter(&code).filter(|_| code.contains("def on_page_markdown"))
        {
            let pattern = found.extract::<1>().1[0];
            patterns += &Regex::new(pattern).map_or("|^".to_owned(), |_| format!("|(?:{pattern})"));
        }
    }
    patterns
}

fn flavour(settings: &Data) -> Flavour {
    let extension = |name| plugin(&settings["markdown_extensions"], name);
    let has = |name| extension(name).is_some() || extension("extra").is_some();
    let slugify = extension("toc").map(|toc| &toc["slugify"]).filter(|it| it.is_set());
    let slugs = match slugify {
        None => SlugStyle::Python,
        Some(function) if function["kwds"].is_set() => {
            SlugStyle::Pymdownx { keeps_case: !function["kwds"]["case"].is_set() }
        }
        Some(function) => match function.callee().unwrap_or_default() {
            name if name.ends_with("slugify_unicode") => SlugStyle::PythonUnicode,
            name => SlugStyle::Pymdownx {
                keeps_case: name.contains("cased") || !name.contains("uslugify"),
            },
        },
    };
    let has_macros = plugin(&settings["plugins"], "macros").is_some();
    Flavour {
        syntax: MarkdownSyntax::Python,
        templating: if has_macros { Templating::Liquid } else { Templating::None },
        includes: if extension("snippets").is_some() {
            IncludeStyle::Snippets
        } else {
            IncludeStyle::None
        },
        slugs,
        has_attributes: has("attr_list"),
        has_emoji_names: extension("emoji").is_some(),
        has_markdown_in_html: has("md_in_html"),
        ..Flavour::BUILT
    }
}

fn publish_docs(
    build: &mut Build,
    settings: &Data,
    folder: &str,
    layout: &Layout,
    blog: Option<&Blog>,
) {
    let flavour = flavour(settings);
    let mut left_out = GitignoreBuilder::new("");
    let patterns =
        ["exclude_docs", "draft_docs"].into_iter().filter_map(|key| settings[key].text());
    for line in [".*", "/templates/"].into_iter().chain(patterns.flat_map(str::lines)) {
        let _ = left_out.add_line(None, line.trim());
    }
    let left_out = left_out.build().ok();
    let is_left_out = |path: &str| {
        left_out.as_ref().is_some_and(|it| it.matched_path_or_any_parents(path, false).is_ignore())
    };
    let (pages, others): (Vec<_>, Vec<_>) =
        build.files(folder).into_iter().partition(|(path, _)| paths::has_extension(path, PAGES));
    let has_notebooks = plugin(&settings["plugins"], "jupyter").is_some();
    for (path, file) in others.into_iter().filter(|(path, _)| !is_left_out(path)) {
        let moved = blog.and_then(|blog| blog.asset_path(&path));
        for address in layout.in_each_locale(moved.as_ref().unwrap_or(&path)) {
            if has_notebooks && paths::has_extension(&path, "ipynb py") {
                build.copy(file, &layout.address(&address));
            }
            build.copy(file, &address);
        }
        build.name(file, paths::split(&path).1.to_owned(), paths::split(&path).1);
    }

    let mut pages = build.read(pages);
    // A translation takes its address before the page that would stand in for it.
    pages.sort_by_key(|page| layout.in_each_locale(&page.path).len());
    for page in &pages {
        let index = format!("{folder}/{}index.md", paths::split(&page.path).0);
        let why = if is_left_out(&page.path) {
            Some("the settings exclude it")
        } else if page.path.ends_with("README.md") && build.entry(&index).is_some() {
            Some("index.md has its address")
        } else {
            None
        };
        let post = blog.and_then(|blog| blog.post_path(page));
        let why = why
            .or((post.is_some() && page.front_matter["draft"].is("true"))
                .then_some("it is a draft"));
        for path in layout.in_each_locale(post.as_ref().unwrap_or(&page.path)) {
            build.publish_unless(why, page, &layout.address(&path), flavour);
        }
        build.name(page.file, paths::split(&page.path).1.to_owned(), paths::split(&page.path).1);
    }
}

impl<'a> Layout<'a> {
    fn of(settings: &'a Data) -> Self {
        let options = plugin(&settings["plugins"], "i18n");
        let mut languages =
            Vec::from_iter(options.into_iter().flat_map(|options| options["languages"].items()));
        languages.sort_by_key(|language| !language["default"].is("true"));
        Self {
            has_folder_urls: !settings["use_directory_urls"].is("false"),
            locales: languages.iter().filter_map(|language| language["locale"].text()).collect(),
            has_locale_folders: options
                .is_some_and(|options| options["docs_structure"].is("folder")),
        }
    }

    fn address(&self, path: &str) -> String {
        let (folder, stem) = (paths::split(path).0, paths::stem(path));
        match (matches!(stem, "index" | "README"), self.has_folder_urls) {
            (true, true) => folder.to_owned(),
            (true, false) => format!("{folder}index.html"),
            (false, true) => format!("{folder}{stem}/"),
            (false, false) => format!("{folder}{stem}.html"),
        }
    }

    /// The paths that a file is built as. One in the default language stands in for the others.
    fn in_each_locale(&self, path: &str) -> Vec<String> {
        let (stem, extension) = paths::split_extension(path);
        let without = |locale: &str| {
            if self.has_locale_folders {
                Some(path.strip_prefix(locale)?.strip_prefix('/')?.to_owned())
            } else {
                Some(format!("{}.{extension}", stem.strip_suffix(locale)?.strip_suffix('.')?))
            }
        };
        let others = self.locales.get(1..).unwrap_or_default();
        if let Some(own) =
            others.iter().find_map(|locale| Some(format!("{locale}/{}", without(locale)?)))
        {
            return vec![own];
        }
        let plain =
            self.locales.first().and_then(|locale| without(locale)).unwrap_or(path.to_owned());
        let copies = others.iter().map(|locale| format!("{locale}/{plain}"));
        [plain.clone()].into_iter().chain(copies).collect()
    }
}

impl LinkRules for Rules {
    fn resolve(&self, origin: &Origin, url: &str) -> Target {
        let is_from_root = url.starts_with('/');
        let source = match origin.space {
            Space::Include => {
                let found = self.snippet_folders.iter().map(|&folder| origin.file_in(folder, url));
                return found
                    .reduce(|first, next| first.or_try(|| next))
                    .unwrap_or(Target::Unknown);
            }
            Space::Name if !is_from_root => {
                let source = self.source(origin, self.docs, url);
                // Another plugin reads the folder's own list of pages.
                let is_folder =
                    source.local().is_some_and(|path| origin.site.kind(path).is_folder());
                return if is_folder || source == Target::Unknown {
                    Target::Unknown
                } else {
                    source.or_try(|| origin.visit_from_base(url))
                };
            }
            Space::SourcePath | Space::Name if is_from_root && self.has_source_paths_from_root => {
                self.source(origin, self.docs, url)
            }
            Space::SourcePath if !is_from_root => self.source(origin, origin.folder(), url),
            _ => return origin.visit(url),
        };
        let by_name =
            || self.finds_by_name.then(|| origin.named(paths::split(&paths::of_url(url)).1))?;
        match source {
            Target::File(..) | Target::Unknown => source,
            _ if let Some(found) = by_name() => found,
            _ if paths::is_markdown(url) || origin.is_resource => {
                source.or_try(|| origin.visit(url))
            }
            _ => origin.visit(url),
        }
    }
}

impl Rules {
    /// Among translations, a link names a page in whatever language that has.
    fn source(&self, origin: &Origin, folder: FileId, url: &str) -> Target {
        let depth = origin
            .site
            .ancestors(folder)
            .count()
            .saturating_sub(origin.site.ancestors(self.docs).count());
        let plain = match origin.source_in(folder, url) {
            Target::Missing(path) if self.generated.contains(&path) => return Target::Unknown,
            Target::File(..) if climbs_out(url, depth) => origin.missing(url),
            plain => plain,
        };
        let Some(default) = self.locales.first() else { return plain };
        let address = origin.publication.address(origin.page).unwrap_or_default();
        let own = self
            .locales
            .iter()
            .find(|locale| address.starts_with(&format!("{locale}/")))
            .unwrap_or(default);
        let (stem, extension) = paths::split_extension(url);
        let inside = origin.site.path(folder).strip_prefix(origin.site.path(self.docs)).ok();
        let inside = inside.and_then(|inside| inside.to_str()).unwrap_or_default();
        let inside = inside.strip_prefix(own.as_str()).unwrap_or(inside);
        let in_locale = |locale| {
            let in_folder = || origin.source_in(self.docs, &format!("{locale}/{inside}/{url}"));
            origin.source_in(folder, &format!("{stem}.{locale}.{extension}")).or_try(in_folder)
        };
        let found = [in_locale(own), plain, in_locale(default)];
        found.into_iter().find(|target| target.file().is_some()).unwrap_or(plain)
    }
}
