//! Docusaurus's documents: their versions, ids, addresses and sidebars.

use std::sync::LazyLock;

use regex::Regex;

use super::{Rules, Scope, allow_other_tags, make_tags};
use crate::language::data::{Data, Value};
use crate::language::markdown::slug;
use crate::language::page::Space;
use crate::site::generator::build::{Build, SourceText};
use crate::site::generator::origin::Origin;
use crate::site::generator::paths;
use crate::site::{FileId, Target};
use crate::text::regex;

struct Version {
    name: String,
    folder: String,
    /// Its folder among the translations.
    translated: String,
    sidebars: Option<String>,
    route: String,
}

impl Rules {
    pub(super) fn publish_docs(&mut self, build: &mut Build, options: &Data) {
        let id = options["id"].text().unwrap_or("default");
        for version in versions(build, options) {
            for (locale, translations) in self.translations("docs", options) {
                let translations =
                    translations.map(|folder| format!("{folder}/{}", version.translated));
                let folders = translations
                    .iter()
                    .chain([&version.folder])
                    .filter_map(|folder| build.place(folder));
                let scope = Scope {
                    folders: folders.collect(),
                    name: format!("{locale}{id}/{}:", version.name),
                    locale,
                };
                let home = paths::join(&[&scope.locale, &version.route, "/"]);
                for page in self.sources(build, &version.folder, translations.as_deref()) {
                    let (id, route) = id_and_route(&page, options);
                    let route = paths::join(&[&version.route, &route]);
                    if self.publish(build, options, &page, &route, &scope) {
                        make_tags(build, &home, &page);
                    }
                    // A sidebar may list a draft.
                    build.name(page.file, format!("{}{id}", scope.name), &id);
                }
                allow_other_tags(build, options, &version.folder, &home);
                self.add_sidebars(build, &version, &home, &scope);
            }
        }
    }

    fn add_sidebars(&mut self, build: &mut Build, version: &Version, home: &str, scope: &Scope) {
        for (path, file) in build.files(&version.folder) {
            if paths::stem(&path) == "_category_" {
                let name =
                    without_number(paths::split(paths::split(&path).0.trim_end_matches('/')).1);
                let category = build.settings_in(file);
                make_index(build, home, &category, name);
            }
        }
        let Some(path) = &version.sidebars else { return };
        let sidebars = build.settings_at(path);
        if sidebars.descendants().into_iter().any(Data::is_computed) {
            build.may_make_below(&format!("{home}category/"));
        }
        let mut pending = Vec::from_iter(sidebars.entries().iter().map(|(_, items)| items));
        while let Some(item) = pending.pop() {
            self.scopes.entry(FileId::numbered(item.file)).or_insert_with(|| scope.clone());
            match (&item.value, item["type"].text()) {
                (Value::Text(_), _) => build.link(item, Space::Name),
                (Value::List(items), _) => pending.extend(items),
                (_, Some("doc" | "ref")) => build.link(&item["id"], Space::Name),
                (_, Some("link"))
                    if item["href"].text().is_some_and(|url| !url.starts_with(['#', '.'])) =>
                {
                    build.link(&item["href"], Space::FromBase)
                }
                (_, Some("category")) => {
                    make_index(build, home, item, "");
                    pending.extend(
                        [&item["link"], &item["items"]].into_iter().filter(|part| part.is_set()),
                    );
                }
                (_, Some(_)) => {}
                _ => pending.extend(
                    item.entries()
                        .iter()
                        .map(|(_, items)| items)
                        .filter(|items| items.text().is_none()),
                ),
            }
        }
    }

    pub(super) fn by_id(&self, origin: &Origin, id: &str) -> Target {
        let scope = self.scopes.get(&origin.file);
        let found = match scope {
            Some(scope) => origin.named(&format!("{}{id}", scope.name)),
            // The last version counts, which has the shortest address.
            None => {
                let scopes = self.scopes.values().filter(|scope| scope.locale.is_empty());
                let found = scopes.filter_map(|scope| origin.named(&format!("{}{id}", scope.name)));
                found.min_by_key(|found| {
                    let address = found.file().and_then(|file| origin.publication.address(file));
                    (address.map_or(usize::MAX, str::len), address)
                })
            }
        };
        found.unwrap_or_else(|| {
            let folder =
                scope.and_then(|scope| scope.folders.last()).or(origin.publication.roots.first());
            let path =
                folder.and_then(|&folder| origin.file_in(folder, &format!("{id}.md")).local());
            path.map_or(Target::Unknown, Target::Missing)
        })
    }
}

/// The last version comes first.
fn versions(build: &mut Build, options: &Data) -> Vec<Version> {
    let id = options["id"].text().filter(|&id| id != "default");
    let prefix = id.map(|id| format!("{id}_")).unwrap_or_default();
    let base = build.literal(options, "routeBasePath", "docs");
    let folder = build.literal(options, "path", "docs");
    let released = build.settings_at(&format!("{prefix}versions.json"));
    let released =
        Vec::from_iter(released.texts().filter(|_| !options["disableVersioning"].is("true")));
    let last =
        build.literal(options, "lastVersion", released.first().copied().unwrap_or("current"));
    let current = (!options["includeCurrentVersion"].is("false")).then_some("current");
    let version = |name: &str| {
        let usual = if name == last {
            ""
        } else if name == "current" {
            "next"
        } else {
            name
        };
        let route = paths::join(&[base, options["versions"][name]["path"].text().unwrap_or(usual)]);
        let translated =
            if name == "current" { name.to_owned() } else { format!("version-{name}") };
        let (folder, sidebars) = match name {
            "current" => (folder.to_owned(), options["sidebarPath"].text().map(str::to_owned)),
            _ => (
                format!("{prefix}versioned_docs/{translated}"),
                Some(format!("{prefix}versioned_sidebars/{translated}-sidebars.json")),
            ),
        };
        Version { name: name.to_owned(), folder, translated, sidebars, route }
    };
    let mut versions: Vec<_> =
        current.into_iter().chain(released.iter().copied()).map(version).collect();
    versions.sort_by_key(|version| version.name != last);
    versions
}

fn id_and_route(page: &SourceText, options: &Data) -> (String, String) {
    let front = &page.front_matter;
    let keeps_numbers =
        front["parse_number_prefixes"].is("false") || options["numberPrefixParser"].is("false");
    let plain = |name| if keeps_numbers { name } else { without_number(name) };
    let (written_folder, stem) = (paths::split(&page.path).0, paths::stem(&page.path));
    let folder = written_folder.split('/').map(plain).collect::<Vec<_>>().join("/");
    let id = format!("{folder}{}", front["id"].text().unwrap_or(plain(stem)));
    let holder = paths::split(written_folder.trim_end_matches('/')).1;
    let route = match front["slug"].text() {
        Some(slug) if slug.starts_with('/') => slug.to_owned(),
        Some(slug) => paths::join(&[&folder, slug]),
        None if ["index", "readme", holder].iter().any(|name| name.eq_ignore_ascii_case(stem)) => {
            format!("{folder}/")
        }
        None => id.clone(),
    };
    (id, route)
}

/// `01-a` loses its number, and what looks like a date or a version does not.
fn without_number(name: &str) -> &str {
    static PREFIX: LazyLock<Regex> = LazyLock::new(|| regex(r"^\d+\s*[-_.]+\s*"));
    static KEPT: LazyLock<Regex> = LazyLock::new(|| regex(r"^\d+[-_.]\d+"));
    let prefix =
        PREFIX.find(name).filter(|prefix| !KEPT.is_match(name) && prefix.end() < name.len());
    prefix.map_or(name, |prefix| &name[prefix.end()..])
}

fn make_index(build: &mut Build, home: &str, category: &Data, name: &str) {
    let link = &category["link"];
    if !link["type"].is("generated-index") {
        return;
    }
    let usual = format!("category/{}", slug(category["label"].text().unwrap_or(name)));
    let address = paths::join(&[home, link["slug"].text().unwrap_or(&usual)]);
    build.make(&address);
    // Categories with one label are numbered.
    build.may_make(&format!(r"^{}-\d+/?$", regex::escape(&address)));
}
