//! File routes: `(group)` leaves the address, and `[name]` stands for a part of it.

use std::sync::LazyLock;

use regex::Regex;

use super::App;
use crate::language::page::Space;
use crate::site::generator::build::Build;
use crate::site::generator::origin::Origin;
use crate::site::generator::paths;
use crate::site::{FileId, Form, Target};
use crate::text::regex;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Answer {
    Page,
    /// Code that may send anything, an image too.
    Endpoint,
}

/// What `[...rest]` takes at the least.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rest {
    Nothing,
    OneName,
}

/// The route of a file that is named after its address.
pub(super) fn of_file(path: &str) -> &str {
    if paths::stem(path) == "index" {
        paths::split(path).0.trim_end_matches('/')
    } else {
        paths::split_extension(path).0
    }
}

impl App {
    pub(super) fn add_route(
        &mut self,
        build: &mut Build,
        (route, file): (&str, FileId),
        answer: Answer,
        rest: Rest,
    ) {
        let is_group = |name: &str| name.starts_with('(') && name.ends_with(')');
        let names: Vec<_> =
            route.split('/').filter(|name| !name.is_empty() && !is_group(name)).collect();
        if !route.contains('[') {
            let end = if route.ends_with('/') { "/" } else { "" };
            return build.serve(file, &paths::join(&[&names.join("/"), end]));
        }
        let pattern: String = names.iter().map(|name| name_pattern(name, rest)).collect();
        match answer {
            Answer::Page => self
                .patterns
                .extend(Regex::new(&format!("^{pattern}/?$")).map(|pattern| (pattern, file))),
            // An address has no first slash.
            Answer::Endpoint => build.may_make(&format!("^{}/?$", pattern.replacen('/', "/?", 1))),
        }
    }

    /// The page with parameters that a link asks for.
    pub(super) fn by_pattern(&self, origin: &Origin, url: &str) -> Option<Target> {
        let address = if origin.space == Space::FromBase && url.starts_with('/') {
            paths::join(&[&paths::of_url(url)])
        } else {
            origin.address_of(&origin.url().join(url).ok()?)?
        };
        let path = format!("/{address}");
        let matching = self.patterns.iter().filter(|(pattern, _)| pattern.is_match(&path));
        let has_own_folder = |pattern: &Regex| {
            pattern.as_str().strip_prefix("^/").is_some_and(|rest| !rest.starts_with(['[', '.']))
        };
        let (pattern, file) = matching.max_by_key(|(pattern, _)| has_own_folder(pattern))?;
        // A route that takes nearly every address says nothing of this one.
        Some(if has_own_folder(pattern) {
            Target::File(*file, Form::Unanchored)
        } else {
            Target::Unknown
        })
    }
}

/// For one name of a route, with the slash before it.
fn name_pattern(name: &str, rest: Rest) -> String {
    static PARAMETER: LazyLock<Regex> = LazyLock::new(|| regex(r"\[+[^\]]*\]+"));
    let texts: Vec<_> = PARAMETER.split(name).map(regex::escape).collect();
    let is_whole = texts.len() == 2 && texts.concat().is_empty();
    let is_rest = name.contains("[...");
    let is_optional = name.starts_with("[[") || (is_rest && rest == Rest::Nothing);
    let part = if is_rest { ".+" } else { "[^/]+" };
    if is_whole && is_optional { format!("(?:/{part})?") } else { format!("/{}", texts.join(part)) }
}
