//! Reads a generator's settings, and says what in them only running them would tell.

use std::cell::RefCell;

use foldhash::HashMap;
use url::Url;

use super::build::Build;
use super::paths;
use super::publication::{Doubt, Role};
use crate::config::normalise;
use crate::language::data::{self, Data, Settings, SyntaxError, Value};
use crate::language::page::{Link, LinkKind, Space};
use crate::site::{FileId, Kind};
use crate::text::quoted;

const SCRIPTS: &str = "js mjs cjs ts mts cts";

/// The scripts that have been read. One that imports itself finds nothing.
type Modules = RefCell<HashMap<FileId, Result<Data, SyntaxError>>>;

impl Build<'_> {
    /// The values in the file that the project was recognised by.
    pub fn main_settings(&mut self) -> Data {
        self.settings_in(self.settings)
    }

    /// Absent if there is no such file.
    pub fn settings_at(&mut self, path: &str) -> Data {
        self.entry(path).map(|file| self.settings_in(file)).unwrap_or_default()
    }

    /// Of a script, its default export.
    pub fn settings_in(&mut self, file: FileId) -> Data {
        if self.site.kind(file) != Kind::File {
            return Data::default();
        }
        let modules = Modules::default();
        let read = self.module(file, &modules);
        for file in modules.into_inner().into_keys() {
            let source = self.source(file);
            source.is_input = true;
            if source.role == Role::Unread {
                source.role = Role::Settings;
                source.language = Some(&Settings);
            }
        }
        match read {
            // A function that is given the settings returns them with more.
            Ok(exports) => match &exports["default"].value {
                Value::Call(_, arguments)
                    if let Some(first) = arguments.first()
                        && !first.entries().is_empty() =>
                {
                    first.clone()
                }
                _ => exports["default"].clone(),
            },
            // The settings of a project that is yet to be made from a template.
            Err(_) if self.text(file).contains("<%") => {
                self.add_doubt(Doubt::Anywhere, "the settings are a template");
                Data::default()
            }
            Err(fault) => {
                self.faults.push((file, fault));
                Data::default()
            }
        }
    }

    fn module(&self, file: FileId, modules: &Modules) -> Result<Data, SyntaxError> {
        if let Some(known) = modules.borrow().get(&file) {
            return known.clone();
        }
        modules.borrow_mut().insert(file, Ok(Data::default()));
        let (name, text) = (self.site.name(file), self.text(file));
        let imported = |path: &str| self.module(self.imported(file, path)?, modules).ok();
        let read = if paths::has_extension(&name, SCRIPTS) {
            data::read_script(&text, file.number(), &imported)
        } else {
            Data::read(&name, &text, file.number()).map(|data| data.under("default"))
        };
        modules.borrow_mut().insert(file, read.clone());
        read
    }

    /// The project's own module that a script names.
    pub fn imported(&self, importer: FileId, path: &str) -> Option<FileId> {
        let site = self.site;
        let stem = path.strip_suffix(".js").or(path.strip_suffix(".mjs")).unwrap_or(path);
        let with_each = |stem: String| SCRIPTS.split(' ').map(move |end| format!("{stem}.{end}"));
        let tried = [path.to_owned()].into_iter().chain(with_each(stem.to_owned()));
        let folder = site.absolute_path(site.parent(importer));
        tried
            .chain(with_each(format!("{path}/index")))
            .filter(|tried| {
                path.starts_with('.')
                    && (paths::has_extension(tried, SCRIPTS) || tried.ends_with(".json"))
            })
            .filter_map(|tried| site.locate(&normalise(&folder.join(tried))))
            .find(|&file| site.kind(file) == Kind::File)
    }

    /// The text of a value that decides addresses, else `default`.
    pub fn literal<'d>(&mut self, settings: &'d Data, key: &str, default: &'d str) -> &'d str {
        if settings[key].is_computed() {
            self.add_doubt(Doubt::Anywhere, &format!("{} is computed", quoted(key)));
        }
        settings[key].text().unwrap_or(default)
    }

    /// `cause` is the start of a sentence.
    pub fn add_doubt(&mut self, doubt: Doubt, cause: &str) {
        let effect = match doubt {
            Doubt::Anywhere => "an address that no source has is unknown",
            _ => "an address outside the folders of its pages is unknown",
        };
        self.doubt = self.doubt.max(doubt);
        self.notes.push(format!("{cause}, so {effect}"));
    }

    /// Doubts the plugins that have none of some `harmless` words in their names.
    pub fn doubt_plugins<'n>(&mut self, names: impl IntoIterator<Item = &'n str>, harmless: &str) {
        let is_harmless = |name: &str| {
            let name = name.to_lowercase().replace(['-', '_'], "");
            harmless.split_whitespace().any(|word| name.contains(word))
        };
        let mut others: Vec<_> =
            names.into_iter().filter(|name| !is_harmless(name)).map(quoted).collect();
        others.dedup();
        if !others.is_empty() {
            self.add_doubt(Doubt::NewFolders, &format!("{} may make pages", others.join(", ")));
        }
    }

    /// Takes the site's URL from the keys for its origin and its base path. One key may give both.
    pub fn serve_at(&mut self, settings: &Data, origin_key: &str, base_key: &str) {
        let hosting = &self.site.hosting;
        if hosting.public_url().is_some() && !hosting.is_url_recognised {
            return;
        }
        let base = &settings[base_key];
        self.is_base_known =
            hosting.public_url().is_some() || settings[origin_key].is_set() || base.is_set();
        let origin = settings[origin_key].text().and_then(|text| Url::parse(text).ok());
        if let Some(origin) = origin.filter(|url| matches!(url.scheme(), "http" | "https")) {
            self.has_clean_urls |= origin.domain().is_some_and(|host| host.ends_with(".github.io"));
            self.url = origin;
        }
        let path = base.text().and_then(|text| self.url.join("/").ok()?.join(text).ok());
        let path = paths::join(&[path.as_ref().map_or("", Url::path), "/"]);
        self.url.set_path(&path);
        if base.is_computed() {
            self.is_base_known = false;
            let key = quoted(base_key);
            self.notes.push(format!(
                "{key} is computed; give the address as `site-url` in linkwright.toml"
            ));
        }
    }

    /// As [`Self::serve_at`], for a generator that builds for the top of a domain unless it is told
    /// otherwise.
    pub fn serve_at_top_or(&mut self, settings: &Data, origin_key: &str, base_key: &str) {
        self.serve_at(settings, origin_key, base_key);
        self.is_base_known |= !settings[base_key].is_computed();
    }

    /// Takes a value for a link.
    pub fn link(&mut self, value: &Data, space: Space) {
        self.link_after("", value, space);
    }

    /// As [`Self::link`], for a value that the generator puts `start` before.
    pub fn link_after(&mut self, start: &str, value: &Data, space: Space) {
        let Some(text) = value.text().filter(|text| !text.is_empty()) else { return };
        let link = Link::in_code(&format!("{start}{text}"), value.span, LinkKind::Reference, space);
        let links = &mut self.source(FileId::numbered(value.file)).links;
        if links.last().is_none_or(|last| last.span != link.span) {
            links.push(link);
        }
    }
}

/// The entries of a list of plugins, each with its options. They may be written as a map, or as a
/// list of names, of maps with one entry, of pairs or of calls.
pub(super) fn plugins(list: &Data) -> Vec<(&str, &Data)> {
    let mut plugins = Vec::new();
    for item in list.items() {
        let absent = &item[""];
        match &item.value {
            Value::Text(name) => plugins.push((name.as_str(), absent)),
            Value::Map(_) if let Some(name) = item["name"].text() => plugins.push((name, absent)),
            Value::Map(entries) => {
                plugins.extend(entries.iter().map(|(name, options)| (&**name, options)))
            }
            Value::List(pair) => {
                let name = pair.first().and_then(Data::text).unwrap_or("a plugin");
                plugins.push((name, pair.get(1).unwrap_or(absent)));
            }
            Value::Call(name, arguments) => {
                plugins.push((name, arguments.first().unwrap_or(absent)))
            }
            Value::Computed => plugins.push(("a plugin", absent)),
            Value::Absent => {}
        }
    }
    plugins
}

/// The options of the plugin whose name is `name`, or ends in it after a mark.
pub(super) fn plugin<'d>(list: &'d Data, name: &str) -> Option<&'d Data> {
    let is_it = |own: &str| {
        own.strip_suffix(name).is_some_and(|start| !start.ends_with(char::is_alphanumeric))
    };
    plugins(list).into_iter().find(|(own, _)| is_it(own)).map(|(_, options)| options)
}

/// The year, month and day that a text starts with.
pub(super) fn date(text: &str) -> Option<[&str; 3]> {
    let [year, month, day] = [text.get(..4)?, text.get(5..7)?, text.get(8..10)?];
    let is_number = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    [year, month, day].into_iter().all(is_number).then_some([year, month, day])
}

/// How the day that a text starts with compares with today.
pub(super) fn day_against_today(text: &str) -> Option<std::cmp::Ordering> {
    Some(date(text)?.join("-").as_str().cmp(&jiff::Timestamp::now().to_string()[..10]))
}

/// A permalink's pattern with the value of each `:token`. `None` if one has none.
pub(super) fn fill_pattern(
    pattern: &str,
    value: impl Fn(&str) -> Option<String>,
) -> Option<String> {
    let mut parts = pattern.split(':');
    let mut filled = parts.next()?.to_owned();
    for part in parts {
        let rest = part.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        filled += &value(&part[..part.len() - rest.len()])?;
        filled += rest;
    }
    Some(paths::join(&[&filled]))
}
