//! Jekyll, on its own and as GitHub Pages runs it.

mod addresses;

use std::cmp::Ordering;

use super::build::{Build, SourceText, has_computed_anchor};
use super::origin::Origin;
use super::publication::{Doubt, Role};
use super::redirects::OwnRedirects;
use super::settings::{date, day_against_today};
use super::{Generator, LinkRules, paths};
use crate::config::GeneratorName;
use crate::language::data::Data;
use crate::language::markdown::{Flavour, IncludeStyle, MarkdownSyntax, Templating};
use crate::language::page::Space;
use crate::site::{FileId, Target};
use crate::text::regex;

pub(super) static GENERATOR: Generator = Generator {
    name: GeneratorName::Jekyll,
    markers: &["_config.yml", "_config.yaml", "_config.toml"],
    build,
};

const ON_GITHUB_PAGES: &str =
    "jekyll-relative-links jekyll-optional-front-matter jekyll-readme-index jekyll-paginate";
const ALWAYS_EXCLUDED: &str =
    "Gemfile Gemfile.lock vendor/bundle vendor/cache vendor/gems vendor/ruby gemfiles";
/// Without front matter, these are only copied.
const PAPERWORK: &str = "readme contributing license licence copying code_of_conduct issue_template pull_request_template";
/// Words in the names of plugins that make no page, or none that is not worked out here.
const HARMLESS: &str =
    "seo sitemap feed redirectfrom relativelinks optionalfrontmatter readmeindex paginate gist
    jemoji mentions avatar octicons remotetheme includecache githubmetadata defaultlayout titlesfrom
    coffeescript sass toc lastmodified commonmark minifier spaceship twitter scholar email target";

const MARKDOWN: Flavour = Flavour {
    templating: Templating::Liquid,
    includes: IncludeStyle::Liquid,
    has_attributes: true,
    has_smart_punctuation: true,
    has_markdown_in_html: true,
    ..Flavour::BUILT
};
const HTML: Flavour = Flavour { syntax: MarkdownSyntax::Html, ..MARKDOWN };

struct Rules {
    top: FileId,
    includes: Option<FileId>,
    has_theme: bool,
    /// The pages in which links to sources are rewritten.
    rewritten: foldhash::HashSet<FileId>,
}

struct Jekyll<'a> {
    settings: &'a Data,
    plugins: Vec<&'a str>,
    /// With its slash, or empty.
    collections_folder: String,
}

fn build(build: &mut Build) -> Option<Box<dyn LinkRules>> {
    let settings = build.main_settings();
    // Hexo's and Jupyter Book's files have the same name.
    if settings["source_dir"].is_set()
        || ["scaffolds", "_toc.yml"].iter().any(|name| build.entry(name).is_some())
    {
        return None;
    }
    let gems = build.input("Gemfile");
    let is_on_github = gems.as_ref().is_none_or(|gems| {
        gems.lines()
            .any(|line| line.trim_start().starts_with("gem") && line.contains("github-pages"))
    });
    if is_on_github && gems.is_none() && build.entry(".nojekyll").is_some() {
        return None;
    }
    let named_gem = regex(r#"(?m)^\s*gem\s+["'](jekyll-[\w-]+)"#);
    let mut plugins: Vec<_> = settings["plugins"].texts().chain(settings["gems"].texts()).collect();
    plugins.extend(
        named_gem
            .captures_iter(gems.as_deref().unwrap_or_default())
            .map(|gem| gem.extract::<1>().1[0]),
    );
    plugins.retain(|name| !name.starts_with("jekyll-theme"));
    plugins.sort_unstable();
    plugins.dedup();
    build.doubt_plugins(plugins.iter().copied(), HARMLESS);
    plugins.extend(ON_GITHUB_PAGES.split(' ').filter(|_| is_on_github));

    let folder = settings["source"].text().unwrap_or(".");
    let top = build.add_root(folder);
    build.output = build.place(settings["destination"].text().unwrap_or("_site"));
    build.has_clean_urls |= is_on_github;
    build.serve_at(&settings, "url", "baseurl");

    build.theme_anchors =
        Some(regex("^(fn:|fnref:|markdown-toc|(main-content|site-nav|content|main)$)"));
    let makes_pages = |(_, file): &(String, FileId)| {
        ["Generator", "Hooks.register"].iter().any(|word| build.text(*file).contains(word))
    };
    if build.files(&format!("{folder}/_plugins")).iter().any(makes_pages) {
        build.add_doubt(Doubt::NewFolders, "code in _plugins may make pages");
    }
    let collections_folder =
        paths::join(&[settings["collections_dir"].text().unwrap_or_default(), "/"]);
    let jekyll = Jekyll { settings: &settings, plugins, collections_folder };
    if jekyll.has("redirect-from") {
        build.own_redirects = OwnRedirects::FrontMatter("redirect_from");
    }
    let includes = format!("{folder}/{}", settings["includes_dir"].text().unwrap_or("_includes"));
    build.read_layouts(&includes);
    build.leave_unread(&format!("{folder}/_sass"));
    let layouts = build.read_layouts(&format!(
        "{folder}/{}",
        settings["layouts_dir"].text().unwrap_or("_layouts")
    ));
    let rewritten = jekyll.publish(build, folder, &layouts);

    let has_theme = settings["theme"].is_set() || settings["remote_theme"].is_set() || is_on_github;
    if has_theme {
        build.may_make(r"^assets/.*\.(css|js|json)$|^assets/minima|^404\.html$");
    }
    for (plugin, made) in [
        ("feed", "feed.xml"),
        ("sitemap", "sitemap.xml robots.txt"),
        ("redirect-from", "redirects.json"),
    ] {
        if jekyll.has(plugin) || (plugin == "feed" && settings["theme"].is("minima")) {
            build.make_each("", made);
        }
    }
    // A theme's gem may bring plugins.
    if settings["theme"].is_set() {
        build.may_make(r"^(feed\.xml|sitemap\.xml|robots\.txt)$");
    }
    if settings["jekyll-archives"].is_set() && build.doubt == Doubt::None {
        build.add_doubt(Doubt::NewFolders, "`jekyll-archives` may make pages");
    }
    settings["feed"]["path"].texts().for_each(|path| build.make(path));
    if settings["paginate"].is_set() || settings["pagination"].is_set() {
        build.may_make(r"(^|/)(page/?)?\d+/?$");
    }
    Some(Box::new(Rules { top, includes: build.place(&includes), has_theme, rewritten }))
}

impl Jekyll<'_> {
    fn has(&self, plugin: &str) -> bool {
        self.plugins.iter().any(|name| name.strip_prefix("jekyll-") == Some(plugin))
    }

    /// The name of the collection that a path is in, and the path within that.
    fn collection<'p>(&self, path: &'p str) -> Option<(&'p str, &'p str)> {
        if let Some((_, inside)) = path.split_once("_posts/") {
            return Some(("posts", inside));
        }
        let (name, inside) =
            path.strip_prefix(&self.collections_folder)?.strip_prefix('_')?.split_once('/')?;
        let all = &self.settings["collections"];
        let is_one = name == "drafts"
            || all.entries().iter().any(|(known, _)| known == name)
            || all.texts().any(|known| known == name);
        is_one.then_some((name, inside))
    }

    /// Returns the pages in which links to sources are rewritten.
    fn publish(
        &self,
        build: &mut Build,
        folder: &str,
        layouts: &[SourceText],
    ) -> foldhash::HashSet<FileId> {
        let settings = self.settings;
        let excluded =
            Vec::from_iter(settings["exclude"].texts().chain(ALWAYS_EXCLUDED.split(' ')));
        // A star takes slashes too, and a path also stands for all that start as it does.
        let widened = |pattern: &&str| match pattern.strip_prefix('*') {
            Some(_) => format!("**/{pattern}"),
            None if pattern.ends_with('/') => (*pattern).to_owned(),
            None => format!("{}*", pattern.trim_end_matches('*')),
        };
        let excluded = paths::globs(
            excluded.iter().map(widened).collect::<Vec<_>>().iter().map(String::as_str),
        );
        let included = paths::globs(settings["include"].texts());
        let is_wanted = |path: &str| {
            let entry = path.trim_end_matches('/');
            let name = paths::split(entry).1;
            let is_hidden = name.starts_with(['_', '.', '#', '~'])
                && self.collection(path).is_none_or(|(_, inside)| !inside.is_empty());
            included.is_match(entry)
                || included.is_match(name)
                || !(is_hidden || excluded.is_match(entry))
        };
        let may_have_front_matter = |path: &str| {
            paths::is_markdown(path)
                || paths::has_extension(
                    path,
                    "html htm xml json txt js css scss sass coffee webmanifest liquid",
                )
        };
        let (texts, others): (Vec<_>, Vec<_>) = build
            .files_where(folder, is_wanted)
            .into_iter()
            .partition(|(path, _)| may_have_front_matter(path));
        let mut rewritten = foldhash::HashSet::default();
        let mut copied = others;
        let mut texts = build.read(texts);
        texts.sort_by_key(|page| paths::stem(&page.path).eq_ignore_ascii_case("readme"));
        for page in texts {
            let collection = self.collection(&page.path).map(|(name, _)| name);
            let is_markdown = paths::is_markdown(&page.path);
            let stem = paths::stem(&page.path).to_lowercase();
            let folder = paths::split(&page.path).0;
            let is_index = is_markdown
                && stem == "readme"
                && !page.has_front_matter
                && self.has("readme-index")
                && build.route(folder).is_none();
            let needs_none = is_markdown
                && (collection == Some("posts")
                    || (collection.is_none()
                        && self.has("optional-front-matter")
                        && !PAPERWORK.split(' ').any(|name| name == stem)));
            if page.has_front_matter || is_index || needs_none {
                let address = if is_index { Some(folder.to_owned()) } else { self.address(&page) };
                self.render(build, &page, address, layouts);
                if self.has("relative-links")
                    && (collection.is_none()
                        || settings["relative_links"]["collections"].is("true"))
                {
                    rewritten.insert(page.file);
                }
            }
            if !page.has_front_matter {
                copied.push((page.path, page.file));
            }
        }
        for (path, file) in copied {
            let address = match self.collection(&path) {
                Some((name, inside)) if self.has_output(name) => format!("{name}/{inside}"),
                Some(_) => continue,
                None => path,
            };
            // What is copied as Markdown is for GitHub's readers.
            if paths::is_markdown(&address) {
                build.redirect(&address, file)
            } else {
                build.copy(file, &address)
            }
        }
        rewritten
    }

    fn has_output(&self, collection: &str) -> bool {
        collection == "posts" || self.settings["collections"][collection]["output"].is("true")
    }

    fn render(
        &self,
        build: &mut Build,
        page: &SourceText,
        address: Option<String>,
        layouts: &[SourceText],
    ) {
        let collection = self.collection(&page.path);
        let Some(address) = address else {
            build.source(page.file);
            if collection.is_none_or(|(name, _)| name != "posts")
                || date(paths::stem(&page.path)).is_some()
            {
                build.add_doubt(
                    Doubt::Anywhere,
                    &format!("the permalink of {} is not understood", page.path),
                );
            }
            return;
        };
        let written_date = || self.value(page, "date").text().unwrap_or(paths::stem(&page.path));
        let why = match collection {
            _ if self.value(page, "published").is("false") => {
                Some("its front matter says `published: false`")
            }
            Some(("drafts", _)) => Some("it is a draft"),
            Some(("posts", _))
                if day_against_today(written_date()) == Some(Ordering::Greater)
                    && !self.settings["future"].is("true") =>
            {
                Some("its date has not come")
            }
            Some((name, _)) if !self.has_output(name) => {
                Some("its collection has no `output: true`")
            }
            _ => None,
        };
        match paths::split_extension(&page.path).1 {
            "html" | "htm" => build.publish_unless(why, page, &address, HTML),
            _ if paths::is_markdown(&page.path) => {
                build.publish_unless(why, page, &address, MARKDOWN)
            }
            _ if why.is_some() => {}
            _ => {
                build.redirect(&address, page.file);
                build.source(page.file);
            }
        }
        if why.is_some() {
            return;
        }
        if paths::split_extension(&address).1.is_empty()
            && !address.ends_with('/')
            && !address.is_empty()
        {
            build.copy(page.file, &format!("{address}.html"));
        }
        if let Some(("posts", inside)) = collection {
            // The day in its address depends on the time zone, or on a date that is written in words.
            if page.front_matter["date"].text().is_some_and(|text| text.len() != "2000-01-01".len())
            {
                let name = paths::split(address.trim_end_matches('/')).1;
                build.may_make_on_any_day(name);
            }
            for name in [
                paths::split_extension(inside).0,
                paths::stem(inside),
                paths::split_extension(&page.path.replace("_posts/", "")).0,
            ] {
                build.name(page.file, name.to_owned(), name);
            }
        }
        for old in page.front_matter["redirect_from"].texts().filter(|_| self.has("redirect-from"))
        {
            build.redirect(old, page.file);
            build.redirect(&format!("{old}.html"), page.file);
        }
        let layout =
            layouts.iter().find(|layout| self.value(page, "layout").is(paths::stem(&layout.path)));
        if let Some(layout) = layout {
            build.source(page.file).is_open |= has_computed_anchor(&layout.text);
            if build.role(layout.file) != Some(Role::Layout) {
                build.read_as(layout, HTML);
                build.source(layout.file).role = Role::Layout;
            }
        }
    }

    /// A page's own value, else that of the most particular of the `defaults` that applies to it.
    fn value<'p>(&'p self, page: &'p SourceText, key: &str) -> &'p Data {
        let kind = self.collection(&page.path).map_or("pages", |(name, _)| name);
        let scope = |default: &'p Data| default["scope"]["path"].text().unwrap_or_default();
        let applies = |default: &&'p Data| {
            let (path, own_kind) = (paths::join(&[scope(default)]), &default["scope"]["type"]);
            let is_within = |start: &str| {
                page.path.strip_prefix(start).unwrap_or(&page.path).starts_with(&path)
            };
            default["values"][key].is_set()
                && own_kind
                    .text()
                    .is_none_or(|own| own.trim_end_matches('s') == kind.trim_end_matches('s'))
                && (is_within("")
                    || is_within(&self.collections_folder)
                    || (path.contains('*')
                        && paths::globs([&*path, &format!("{path}/**")]).is_match(&page.path)))
        };
        let own = &page.front_matter[key];
        let defaults =
            self.settings["defaults"].items().iter().filter(|_| !own.is_set()).filter(applies);
        defaults
            .max_by_key(|default| (scope(default).len(), default["scope"]["type"].is_set()))
            .map_or(own, |default| &default["values"][key])
    }
}

impl LinkRules for Rules {
    fn resolve(&self, origin: &Origin, url: &str) -> Target {
        match origin.space {
            Space::Include => {
                let found =
                    self.includes.map_or(Target::Unknown, |folder| origin.file_in(folder, url));
                match found.or_try(|| origin.file_in(origin.own_folder(), url)) {
                    Target::Missing(_) if self.has_theme => Target::Unknown,
                    found => found,
                }
            }
            Space::Name => origin
                .named(url.trim_start_matches('/'))
                .unwrap_or_else(|| origin.served_in(self.top, url)),
            Space::FromBase => origin.visit_from_base(url),
            Space::SourcePath if self.rewritten.contains(&origin.page) => {
                let source = origin
                    .served_in(if url.starts_with('/') { self.top } else { origin.folder() }, url);
                match source {
                    Target::File(..) => source,
                    _ if paths::is_markdown(url) => source.or_try(|| origin.visit(url)),
                    _ => origin.visit(url),
                }
            }
            _ => origin.visit(url),
        }
    }
}
