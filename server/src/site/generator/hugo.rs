//! Hugo: its settings, its mounts, and what it makes of a link.

mod content;
mod templates;

use foldhash::HashMap;

use super::build::Build;
use super::origin::Origin;
use super::publication::Doubt;
use super::redirects::OwnRedirects;
use super::{Generator, LinkRules, paths};
use crate::config::GeneratorName;
use crate::language::data::Data;
use crate::language::page::{Space, UrlParts};
use crate::site::{FileId, Target};
use crate::text::regex;

pub(super) static GENERATOR: Generator = Generator {
    name: GeneratorName::Hugo,
    markers: &[
        "hugo.toml",
        "hugo.yaml",
        "hugo.yml",
        "hugo.json",
        "config/_default/hugo.toml",
        "config/_default/hugo.yaml",
        "config/_default/hugo.yml",
        "config/_default/config.toml",
        "config/_default/config.yaml",
        "config/_default/config.yml",
        "config.toml",
        "config.yaml",
        "config.yml",
        "config.json",
    ],
    build,
};

/// What a render hook does with a Markdown link.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Hook {
    None,
    /// Looks it up as a page or a resource first.
    Embedded,
    /// Code that is not run, which may also add the base path.
    Custom,
}

struct Rules {
    /// Each page's language, and the path of its folder among the content.
    pages: HashMap<FileId, (String, String)>,
    /// The default comes first.
    languages: Vec<String>,
    link_hook: Hook,
    image_hook: Hook,
    /// The destinations to which the hook gives a meaning of its own.
    keywords: Vec<String>,
    adds_base: bool,
    assets: Vec<FileId>,
}

/// A folder that stands for a part of `content`, `static` or `assets`.
struct Mount {
    source: String,
    /// The path within that part.
    target: String,
    language: Option<String>,
}

fn build(build: &mut Build) -> Option<Box<dyn LinkRules>> {
    let is_plain_name = !build.site.name(build.settings).contains("hugo.")
        && build.site.parent(build.settings) == build.folder;
    let has_any = |names: &[&str]| names.iter().any(|name| build.entry(name).is_some());
    let has_folders = has_any(&["content", "archetypes"]);
    if !has_folders
        && (is_plain_name || !has_any(&["layouts", "themes", "go.mod", "config"]))
        && build.settings != build.folder
    {
        return None;
    }
    let settings = read_settings(build);
    // Zola's file has the same name, and a theme's own settings are no site.
    if (is_plain_name && !settings["baseURL"].is_set() && !settings["theme"].is_set())
        || settings["base_url"].is_set()
        || (!has_folders && build.entry("theme.toml").is_some())
    {
        return None;
    }
    build.output = build.place(settings["publishDir"].text().unwrap_or("public"));
    build.serve_at(&settings, "baseURL", "baseURL");
    build.own_redirects = OwnRedirects::FrontMatter("aliases");
    build.theme_anchors = Some(regex(r"^(fn(ref\d*)?:\d+|TableOfContents)$"));

    let themes_folder = settings["themesDir"].text().unwrap_or("themes");
    let imports =
        settings["module"]["imports"].items().iter().filter_map(|import| import["path"].text());
    let mut components = vec![".".to_owned()];
    let mut has_unseen_theme = false;
    let modules = build.input("go.mod").unwrap_or_default();
    for theme in settings["theme"].texts().chain(imports) {
        let replaced = modules.lines().find_map(|line| line.split_once(&format!("{theme} => ")));
        let mut places = vec![format!("{themes_folder}/{theme}"), format!("_vendor/{theme}")];
        places.extend(replaced.map(|(_, path)| path.trim().to_owned()));
        let is_there = |place: &String| {
            build.entry(place).is_some_and(|it| !build.site.children(it).is_empty())
        };
        match places.into_iter().find(is_there) {
            Some(place) => components.push(place),
            None => has_unseen_theme = true,
        }
    }
    if has_unseen_theme {
        build.may_make(
            r"^(css|js|s?css|fonts|webfonts|favicons?|icons)[/.]|^search/?$|(^|/)_print/",
        );
        build.notes.push("a theme is not in the repository, so its files and the anchors of its shortcodes are unknown".to_owned());
    }
    let mounts_content =
        |mount: &Data| mount["target"].text().is_some_and(|target| target.starts_with("content"));
    if settings["module"]["imports"]
        .items()
        .iter()
        .any(|import| import["mounts"].items().iter().any(mounts_content))
    {
        build.add_doubt(Doubt::NewFolders, "a module brings content");
    }
    let hooks = templates::read(build, &components, has_unseen_theme);

    let languages = content::Languages::of(&settings);
    let pages =
        content::publish(build, &settings, &languages, &mounts(&settings, "content", &components));
    for mount in mounts(&settings, "static", &components) {
        match build.entry(&mount.source).filter(|&entry| build.site.kind(entry).is_served()) {
            Some(file) => build.copy(file, &mount.target),
            None => build.copy_folder(&mount.source, &mount.target),
        }
    }
    let mut assets = Vec::new();
    for mount in mounts(&settings, "assets", &components) {
        assets.extend(build.entry(&mount.source));
        build.leave_unread(&mount.source);
        // A template may publish any of them.
        for (path, file) in build.files(&mount.source) {
            let address = paths::join(&[&mount.target, &path]);
            build.redirect(&address, file);
            if paths::has_extension(&path, "scss sass") {
                build.redirect(&format!("{}.css", paths::split_extension(&address).0), file);
            }
        }
    }
    add_menus(build, &settings, "");
    for (language, own) in settings["languages"].entries() {
        add_menus(build, own, &languages.prefix(&language.to_lowercase()));
    }

    let hook = |kind: &str, is_custom: bool| {
        let options = &settings["markup"]["goldmark"]["renderHooks"][kind];
        let mode = &options["useEmbedded"];
        let is_wanted =
            mode.is("always") || mode.is("fallback") || options["enableDefault"].is("true");
        match is_wanted || (languages.all.len() > 1 && !mode.is("never")) {
            _ if is_custom || has_unseen_theme => Hook::Custom,
            true => Hook::Embedded,
            false => Hook::None,
        }
    };
    Some(Box::new(Rules {
        pages,
        link_hook: hook("link", hooks.has_link),
        image_hook: hook("image", hooks.has_image),
        keywords: hooks.keywords,
        languages: languages.all,
        adds_base: settings["canonifyURLs"].is("true") || settings["relativeURLs"].is("true"),
        assets,
    }))
}

/// The file at the top, then a file for each key in `config`.
fn read_settings(build: &mut Build) -> Data {
    let is_at_top = build.site.parent(build.settings) == build.folder;
    let mut settings = if is_at_top { build.main_settings() } else { Data::default() };
    for (path, file) in [build.files("config/_default"), build.files("config/production")].concat()
    {
        if paths::has_extension(&path, "toml yaml yml json") {
            let own = build.settings_in(file);
            let (key, language) = paths::split_extension(paths::stem(&path));
            let own = if matches!(key, "hugo" | "config")
                || own[key].is_set()
                || (key == "languages" && !language.is_empty())
            {
                own
            } else {
                own.under(key)
            };
            settings.merge(if language.is_empty() {
                own
            } else {
                own.under(language).under("languages")
            });
        }
    }
    settings
}

/// The folders that make up one part of the site. `components` are the project and its themes.
fn mounts(settings: &Data, part: &str, components: &[String]) -> Vec<Mount> {
    let mut mounts = Vec::new();
    for mount in settings["module"]["mounts"].items() {
        if let Some((source, target)) = mount["source"].text().zip(mount["target"].text())
            && let Some(target) = target.strip_prefix(part)
        {
            let language =
                mount["lang"].text().or(mount["sites"]["matrix"]["languages"].texts().next());
            mounts.push(Mount {
                source: source.to_owned(),
                target: paths::join(&[target]),
                language: language.map(str::to_lowercase),
            });
        }
    }
    let whole = |source: &str, language: Option<&str>| Mount {
        source: source.to_owned(),
        target: String::new(),
        language: language.map(str::to_lowercase),
    };
    if mounts.is_empty() {
        let key = if part == "assets" { "assetDir".to_owned() } else { format!("{part}Dir") };
        let languages = settings["languages"].entries();
        for (language, own) in languages {
            mounts.extend(own[&key].texts().map(|source| whole(source, Some(language))));
        }
        if part != "content" || languages.is_empty() || mounts.len() < languages.len() {
            mounts.extend(settings[&key].texts().map(|source| whole(source, None)));
            mounts.extend((!settings[&key].is_set()).then(|| whole(part, None)));
        }
    }
    mounts.extend(components[1..].iter().map(|theme| whole(&format!("{theme}/{part}"), None)));
    mounts
}

fn add_menus(build: &mut Build, settings: &Data, prefix: &str) {
    for entry in ["menu", "menus"].into_iter().flat_map(|key| settings[key].descendants()) {
        // Hugo falls back on the URL, and looks a page up in the menu's own language.
        if prefix.is_empty() && !entry["url"].is_set() {
            build.link(&entry["pageRef"], Space::Name);
        }
        if entry["url"].text().is_some_and(|url| !url.starts_with('#'))
            && !entry["pageRef"].is_set()
        {
            // A template may put the language before it.
            let path = paths::join(&[prefix, entry["url"].text().unwrap_or_default()]);
            let is_prefixed = !prefix.is_empty() && build.route(&path).is_some();
            build.link_after(if is_prefixed { prefix } else { "" }, &entry["url"], Space::FromBase);
        }
    }
}

impl LinkRules for Rules {
    fn resolve(&self, origin: &Origin, url: &str) -> Target {
        let visit = || if self.adds_base { origin.visit_with_base(url) } else { origin.visit(url) };
        let hook = if origin.is_resource { self.image_hook } else { self.link_hook };
        match origin.space {
            Space::Name => self.page(origin, url).unwrap_or_else(|| {
                let folder = if url.starts_with('/') {
                    origin.publication.roots[0]
                } else {
                    origin.folder()
                };
                origin.file_in(folder, url).local().map_or(Target::Unknown, Target::Missing)
            }),
            Space::FromBase => origin.visit(url).or_try(|| origin.visit_from_base(url)),
            Space::SourcePath if self.keywords.iter().any(|keyword| keyword == url) => {
                Target::Unknown
            }
            Space::SourcePath if hook != Hook::None => {
                let asset = || {
                    self.assets
                        .iter()
                        .map(|&folder| origin.file_in(folder, url))
                        .find(|it| it.file().is_some())
                };
                let beside = || {
                    Some(origin.source_in(origin.folder(), url))
                        .filter(|it| it.file().is_some() && !url.starts_with('/'))
                };
                let found = self.page(origin, url).or_else(beside).or_else(asset);
                found.unwrap_or_else(|| match hook {
                    Hook::Custom => visit().or_try(|| {
                        origin.with_base(url).map_or_else(visit, |_| origin.visit_from_base(url))
                    }),
                    _ => visit(),
                })
            }
            _ => visit(),
        }
    }
}

impl Rules {
    /// What `ref` finds: from the page, from the top of the content, or by a name that is unique.
    fn page(&self, origin: &Origin, url: &str) -> Option<Target> {
        let own = self.pages.get(&origin.page);
        let (language, folder) =
            own.map_or((&*self.languages[0], ""), |(language, folder)| (language, folder));
        let language = UrlParts::new(url).after_path().strip_prefix("?lang=").unwrap_or(language);
        let path = paths::of_url(url);
        // `about.fr.md` names the translation.
        let suffix = paths::split_extension(paths::stem(&path)).1;
        let language =
            self.languages.iter().find(|known| *known == suffix).map_or(language, String::as_str);
        let from =
            |start: &str| origin.named(&content::key(language, &paths::join(&[start, &path])));
        if path.starts_with('/') {
            return from("");
        }
        let own_path = own
            .and(origin.site.path(origin.page).file_stem())
            .unwrap_or_default()
            .to_string_lossy();
        let is_bundle = own_path.starts_with("index");
        let outer = || from(&paths::join(&[folder, if is_bundle { ".." } else { &own_path }]));
        let by_name = || origin.named(&content::bare_key(language, &path));
        from(folder).or_else(outer).or_else(|| from("")).or_else(by_name)
    }
}
