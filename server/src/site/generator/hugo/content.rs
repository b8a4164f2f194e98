//! The address of each of Hugo's pages, and the lists that it makes of them.

use std::cmp::Ordering;
use std::sync::LazyLock;

use foldhash::HashMap;
use regex::{Regex, RegexSet};

use super::Mount;
use crate::language::data::{self, Data};
use crate::language::markdown::{Flavour, MarkdownSyntax, SlugStyle, Templating, without_accents};
use crate::site::FileId;
use crate::site::generator::build::{Build, SourceText};
use crate::site::generator::paths;
use crate::site::generator::publication::Doubt;
use crate::site::generator::settings::{date, day_against_today, fill_pattern};
use crate::text::regex;

const PAGES: &str = "md markdown mdown html htm adoc asciidoc org rst pandoc";

pub(super) struct Languages {
    pub default: String,
    pub all: Vec<String>,
    is_default_in_folder: bool,
}

struct ContentPage {
    source: SourceText,
    language: String,
    /// Among the content, with its slash.
    folder: String,
    /// Without its language and extension.
    name: String,
}

struct Content<'a> {
    settings: &'a Data,
    languages: &'a Languages,
    /// The page that is a folder's own, by that folder.
    indexes: HashMap<&'a str, Vec<&'a ContentPage>>,
}

impl Languages {
    pub fn of(settings: &Data) -> Self {
        let default = settings["defaultContentLanguage"].text().unwrap_or("en").to_lowercase();
        let mut all: Vec<_> =
            settings["languages"].entries().iter().map(|(name, _)| name.to_lowercase()).collect();
        all.extend((!all.contains(&default)).then(|| default.clone()));
        all.sort_by_key(|name| *name != default);
        Self {
            default,
            all,
            is_default_in_folder: settings["defaultContentLanguageInSubdir"].is("true"),
        }
    }

    pub fn prefix(&self, language: &str) -> String {
        if language == self.default && !self.is_default_in_folder {
            String::new()
        } else {
            format!("{language}/")
        }
    }
}

/// What `ref` knows a page by, whatever its extension and letter case.
pub(super) fn key(language: &str, path: &str) -> String {
    let path = path.to_lowercase().replace(' ', "-");
    let mut path = path.trim_end_matches('/');
    if paths::has_extension(path, PAGES) {
        path = paths::split_extension(path).0;
        path = path.strip_suffix(language).and_then(|stem| stem.strip_suffix('.')).unwrap_or(path);
    }
    let (folder, name) = paths::split(path);
    format!(
        "{language}:/{}",
        if matches!(name, "index" | "_index") { folder.trim_end_matches('/') } else { path }
    )
}

pub(super) fn bare_key(language: &str, name: &str) -> String {
    key(language, name).replacen(":/", ":", 1)
}

/// Returns each page's language and folder.
pub(super) fn publish(
    build: &mut Build,
    settings: &Data,
    languages: &Languages,
    mounts: &[Mount],
) -> HashMap<FileId, (String, String)> {
    let mut pages = Vec::new();
    let mut resources = Vec::new();
    let ignored = RegexSet::new(settings["ignoreFiles"].texts()).unwrap_or_default();
    for mount in mounts {
        build.add_root(&mount.source);
        let mut files = build.files_where(&mount.source, |path| {
            !paths::has_name_with(path, '.') && !path.ends_with('~')
        });
        files.extend(
            build
                .entry(&mount.source)
                .filter(|&it| build.site.kind(it).is_served())
                .map(|file| (String::new(), file)),
        );
        // The folder of one language may lie in that of another.
        files.retain(|(path, _)| {
            let is_inner = |other: &Mount| {
                other.language.is_some()
                    && other.source.len() > mount.source.len()
                    && paths::join(&[&mount.source, path])
                        .starts_with(&paths::join(&[&other.source, "/"]))
            };
            !mounts.iter().any(is_inner) && !ignored.is_match(&format!("/{}/{path}", mount.source))
        });
        let files =
            files.into_iter().map(|(path, file)| (paths::join(&[&mount.target, &path]), file));
        let (sources, others): (Vec<_>, Vec<_>) =
            files.partition(|(path, _)| paths::has_extension(path, PAGES));
        let language = mount.language.as_ref().unwrap_or(&languages.default);
        resources.extend(others.into_iter().map(|(path, file)| (path, file, language)));
        for source in build.read(sources) {
            let stem = paths::stem(&source.path);
            let (name, suffix) = paths::split_extension(stem);
            let own = languages.all.iter().find(|known| known.eq_ignore_ascii_case(suffix));
            let name = own.map_or(stem, |_| name).to_owned();
            let folder = paths::split(&source.path).0.to_owned();
            pages.push(ContentPage {
                language: own.unwrap_or(language).clone(),
                folder,
                name,
                source,
            });
        }
    }
    let mut indexes = HashMap::<_, Vec<_>>::default();
    for page in pages.iter().filter(|page| page.is_index()) {
        indexes.entry(&*page.folder).or_default().push(page);
    }
    let content = Content { settings, languages, indexes };
    for page in &pages {
        content.publish(build, page);
    }
    for (path, file, language) in resources {
        content.copy(build, &path, file, language);
    }
    content.make_lists(build, &pages);
    pages
        .iter()
        .map(|page| (page.source.file, (page.language.clone(), page.folder.clone())))
        .collect()
}

impl ContentPage {
    fn is_index(&self) -> bool {
        matches!(&*self.name, "index" | "_index")
    }

    /// Its path among the content, without a last slash.
    fn path(&self) -> String {
        paths::join(&[&self.folder, if self.is_index() { "" } else { &self.name }])
    }
}

impl Content<'_> {
    fn publish(&self, build: &mut Build, page: &ContentPage) {
        let ContentPage { source, language, .. } = page;
        let is_html = paths::has_extension(&source.path, "html htm");
        let Some(address) = self.address(page) else {
            build.may_make(&format!("(^|/){}/?$", regex::escape(&self.urlized(self.slug(page)))));
            build.add_doubt(Doubt::NewFolders, "a pattern in `permalinks` is not understood");
            build.source(source.file);
            return build.name(build.settings, key(language, &page.path()), "");
        };
        if is_html && !source.has_front_matter && !source.text.contains("{{") {
            build.copy(source.file, &source.path);
        }
        let why = self.why_withheld(page);
        if is_html || paths::is_markdown(&source.path) {
            let syntax = if is_html { MarkdownSyntax::Html } else { MarkdownSyntax::CommonMark };
            build.publish_unless(why, source, &address, Flavour { syntax, ..self.flavour() });
            let body = data::front_matter(&source.text).map_or(0, |(_, end)| end);
            let is_blank = page.is_index() && source.text[body..].trim().is_empty();
            // Its layout may list other pages, each with an id.
            build.source(source.file).is_open |= source.front_matter["layout"].is_set() || is_blank;
        } else if why.is_none() {
            build.copy(source.file, &address);
        }
        if why.is_some() {
            return;
        }
        let path = page.path();
        let name = paths::split(&path).1;
        build.name(source.file, key(language, &path), &format!("/{path}"));
        build.name(
            source.file,
            bare_key(language, name),
            if page.is_index() { name } else { paths::split(&source.path).1 },
        );
        for alias in source.front_matter["aliases"].texts() {
            let beside = if alias.starts_with('/') {
                ""
            } else {
                paths::split(address.trim_end_matches('/')).0
            };
            build.redirect(&paths::join(&[beside, alias]), source.file);
            build.redirect(&paths::join(&[&self.languages.prefix(language), alias]), source.file);
        }
        if page.name == "_index" {
            build.make(&format!("{address}index.xml"));
        }
    }

    /// A file in a bundle goes wherever that bundle's pages go.
    fn copy(&self, build: &mut Build, path: &str, file: FileId, language: &str) {
        if path.ends_with(".gotmpl") {
            return build.may_make(&format!("^([\\w-]+/)?{}", regex::escape(paths::split(path).0)));
        }
        let folder = paths::split(path).0;
        let mut above =
            folder.match_indices('/').rev().filter_map(|(at, _)| self.indexes.get(&folder[..=at]));
        let owners = self.leaf_bundle(folder).or_else(|| above.next()).into_iter().flatten();
        for owner in owners {
            let address = self.address(owner).unwrap_or_default();
            build
                .copy(file, &paths::join(&[paths::split(&address).0, &path[owner.folder.len()..]]));
        }
        build.copy(file, &paths::join(&[&self.languages.prefix(language), path]));
        build.redirect(&paths::join(&[&self.urlized(folder), paths::split(path).1]), file);
    }

    fn leaf_bundle(&self, folder: &str) -> Option<&Vec<&ContentPage>> {
        let mut above =
            folder.match_indices('/').filter_map(|(at, _)| self.indexes.get(&folder[..=at]));
        above.find(|pages| pages[0].name == "index")
    }

    /// A page's own value, else the one that the nearest section hands down.
    fn value<'p>(&'p self, page: &'p ContentPage, key: &str) -> &'p Data {
        let ends = page.folder.match_indices('/').map(|(at, _)| at + 1).rev().chain([0]);
        let sections = ends.filter_map(|end| self.indexes.get(&page.folder[..end])).flatten();
        let sections = sections.filter(|section| section.language == page.language);
        let cascades = sections.flat_map(|section| section.source.front_matter["cascade"].items());
        let handed = cascades
            .filter(|it| !it["_target"].is_set() && !it["target"].is_set())
            .map(|it| &it[key]);
        let own = &page.source.front_matter[key];
        [own].into_iter().chain(handed).find(|value| value.is_set()).unwrap_or(own)
    }

    fn why_withheld(&self, page: &ContentPage) -> Option<&'static str> {
        let settings = self.settings;
        let day = |key| self.value(page, key).text().and_then(day_against_today);
        let is_unrendered = ["build", "_build"]
            .iter()
            .map(|key| &self.value(page, key)["render"])
            .any(|it| it.is("never") || it.is("false"));
        let bundle = self.leaf_bundle(&page.folder);
        Some(
            if bundle.is_some_and(|owners| page.name != "index" || owners[0].folder != page.folder)
            {
                "it is a resource of the bundle that index.md makes"
            } else if settings["languages"][&page.language]["disabled"].is("true")
                || settings["disableLanguages"].texts().any(|name| name == page.language)
            {
                "its language is disabled"
            } else if self.value(page, "draft").is("true") && !settings["buildDrafts"].is("true") {
                "it is a draft"
            } else if day("publishDate").or_else(|| day("date")) == Some(Ordering::Greater)
                && !settings["buildFuture"].is("true")
            {
                "its date has not come"
            } else if day("expiryDate") == Some(Ordering::Less)
                && !settings["buildExpired"].is("true")
            {
                "it has expired"
            } else if is_unrendered || self.value(page, "headless").is("true") {
                "its front matter says not to render it"
            } else {
                return None;
            },
        )
    }

    fn slug<'p>(&self, page: &'p ContentPage) -> &'p str {
        let own = if page.is_index() {
            paths::split(page.folder.trim_end_matches('/')).1
        } else {
            &page.name
        };
        self.stated_slug(page, own).unwrap_or(own)
    }

    /// The one in the front matter, or in a `name` from which the date is taken.
    fn stated_slug<'p>(&self, page: &'p ContentPage, name: &'p str) -> Option<&'p str> {
        let has_dates_in_names =
            self.settings["frontmatter"]["date"].texts().any(|source| source == ":filename");
        let in_name =
            || date(name).filter(|_| has_dates_in_names).and(name.get("2000-01-01-".len()..));
        page.source.front_matter["slug"].text().or_else(in_name).filter(|slug| !slug.is_empty())
    }

    /// `None` if a pattern has a token that is not known.
    fn address(&self, page: &ContentPage) -> Option<String> {
        let prefix = self.languages.prefix(&page.language);
        if let Some(url) = self.value(page, "url").text().filter(|url| !url.is_empty()) {
            let path = fill_pattern(url, |token| self.token(page, token))?;
            let slash = if paths::split_extension(&path).1.is_empty() { "/" } else { "" };
            return Some(paths::join(&[
                if url.starts_with('/') { "" } else { &prefix },
                &format!("{path}{slash}"),
            ]));
        }
        let is_section = page.name == "_index";
        let section = page.folder.split('/').next().unwrap_or_default();
        let patterns = [
            &self.settings["languages"][&page.language]["permalinks"],
            &self.settings["permalinks"],
        ];
        let pattern = patterns.into_iter().find_map(|all| {
            if is_section {
                all["section"][section].text()
            } else {
                all["page"][section].text().or(all[section].text())
            }
        });
        let path = match pattern {
            Some(pattern) => fill_pattern(pattern, |token| self.token(page, token))?,
            None if is_section => page.path(),
            None => paths::join(&[paths::split(&page.path()).0, self.slug(page)]),
        };
        let path = self.urlized(&path.trim_end_matches('/').replace(' ', "-"));
        let ugly = &self.settings["uglyURLs"];
        let ending = match (ugly.is("true") || ugly[section].is("true")) && !is_section {
            _ if path.ends_with(".html") => "",
            true => ".html",
            false => "/",
        };
        Some(paths::join(&[&format!("{prefix}{path}{ending}")]))
    }

    fn token(&self, page: &ContentPage, token: &str) -> Option<String> {
        let front = &page.source.front_matter;
        let day = || {
            ["date", "publishDate"]
                .iter()
                .find_map(|key| date(front[key].text()?))
                .or(date(&page.name).or(date(paths::split(page.folder.trim_end_matches('/')).1)))
        };
        let path = page.path();
        let (sections, name) = paths::split(&path);
        let title = front["title"].text().unwrap_or(name);
        let value = match token {
            "year" | "2006" => day()?[0],
            "month" | "01" => day()?[1],
            "day" | "02" => day()?[2],
            "section" => page.folder.split('/').next()?,
            "sections" if page.name == "_index" => &path,
            "sections" => sections,
            "title" => title,
            "slug" => self.stated_slug(page, name).unwrap_or(title),
            "filename" | "contentbasename" => name,
            "slugorfilename" | "slugorcontentbasename" => self.slug(page),
            _ => return None,
        };
        Some(self.urlized(value))
    }

    fn urlized(&self, path: &str) -> String {
        static DROPPED: LazyLock<Regex> = LazyLock::new(|| regex(r"[^\w\s./#+~@-]"));
        static SPACE: LazyLock<Regex> = LazyLock::new(|| regex(r"-?\s+-?\s*"));
        let keeps_accents = !self.settings["removePathAccents"].is("true");
        let path = if keeps_accents { path.into() } else { without_accents(path) };
        let path = SPACE.replace_all(DROPPED.replace_all(&path, "").trim(), "-").into_owned();
        if self.settings["disablePathToLower"].is("true") { path } else { path.to_lowercase() }
    }

    fn flavour(&self) -> Flavour {
        let goldmark = &self.settings["markup"]["goldmark"];
        let parser = &goldmark["parser"];
        let typographer = &goldmark["extensions"]["typographer"];
        Flavour {
            templating: Templating::Shortcodes,
            slugs: match parser["autoHeadingIDType"].text().or(parser["autoIDType"].text()) {
                Some("github-ascii") => SlugStyle::GitHubAscii,
                Some("blackfriday") => SlugStyle::Blackfriday,
                _ => SlugStyle::Hugo,
            },
            has_attributes: true,
            has_smart_punctuation: !typographer.is("false")
                && !typographer["disable"].is("true")
                && !typographer["enDash"].is("--"),
            has_emoji_names: self.settings["enableEmoji"].is("true"),
            has_alt_text_in_slugs: true,
            has_term_ids: parser["autoDefinitionTermID"].is("true"),
            drops_html: !goldmark["renderer"]["unsafe"].is("true"),
            ..Flavour::BUILT
        }
    }

    /// The home page, sections, taxonomies and feeds.
    fn make_lists(&self, build: &mut Build, pages: &[ContentPage]) {
        let stated = &self.settings["taxonomies"];
        let mut taxonomies: Vec<_> =
            stated.entries().iter().filter_map(|(_, plural)| plural.text()).collect();
        taxonomies.extend(["tags", "categories"].into_iter().filter(|_| !stated.is_set()));
        let list = |build: &mut Build, language: &str, path: &str| {
            let address =
                paths::join(&[&self.languages.prefix(language), &self.urlized(path), "/"]);
            build.make_each(&address, ". index.xml");
            if !build.names.contains_key(&key(language, path)) {
                build.name(build.settings, key(language, path), "");
            }
        };
        for language in &self.languages.all {
            build.make_each(language, ". sitemap.xml 404.html");
            for path in taxonomies.iter().chain(&[""]) {
                list(build, language, path);
            }
        }
        for page in pages.iter().filter(|page| self.why_withheld(page).is_none()) {
            if let Some((section, _)) = page.path().split_once('/') {
                list(build, &page.language, section);
            }
            for taxonomy in &taxonomies {
                for term in self.value(page, taxonomy).texts() {
                    list(build, &page.language, &format!("{taxonomy}/{term}"));
                }
            }
        }
        build.make_each("", "sitemap.xml 404.html robots.txt");
        let pager =
            self.settings["pagination"]["path"].text().or(self.settings["paginatePath"].text());
        build.may_make(&format!(r"(^|/){}/\d+/?$", regex::escape(pager.unwrap_or("page"))));
        if self.settings["outputs"].is_set()
            || pages.iter().any(|page| page.source.front_matter["outputs"].is_set())
        {
            build.may_make(
                r"(^|/)(index|feed|atom|rss|llms[\w-]*)\.\w+$|(^|/)_print/|\.(json|xml|ics|txt)$",
            );
        }
        if self.settings["permalinks"]["term"].is_set()
            || taxonomies.iter().any(|name| self.settings["permalinks"][name].is_set())
        {
            build.add_doubt(Doubt::NewFolders, "`permalinks` moves the pages of terms");
        }
    }
}
