//! The HTML in a server's template, read with the code masked.

use std::sync::LazyLock;

use regex::Regex;

use super::{Component, mask};
use crate::language::html::{self, Dialect};
use crate::language::page::{Page, Space, has_scheme};
use crate::text::{Span, regex};

static JINJA: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?sx)(?<inert> \{\#.*?\#\} | <!--.*?-->
            | \{%-?\s*(?:comment|verbatim|raw)\b.*?\{%-?\s*end(?:comment|verbatim|raw)\b.*?%\} )
        | \{%.*?%\} | \{\{.*?\}\}",
    )
});
static PHP: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?sx)(?<inert> \{\{--.*?--\}\} | <!--.*?--> | @verbatim.*?@endverbatim )
        | <\?.*?(?:\?>|\z) | \{\{.*?\}\} | \{!!.*?!!\} | @php\s[^(].*?@endphp
        | \B@\w+\x20?\((?:[^()]|\([^()]*\))*\)",
    )
});
static ERB: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?s)(?<inert><%-?\s*#.*?%>|<!--.*?-->)|<%.*?%>"));
static RAZOR: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"(?s)(?<inert>@\*.*?\*@|<!--.*?-->)|\B@[\w.]*\((?:[^()]|\([^()]*\))*\)")
});

fn code(language: Component) -> Option<&'static Regex> {
    match language {
        Component::Jinja => Some(&JINJA),
        Component::Php => Some(&PHP),
        Component::Erb => Some(&ERB),
        Component::Razor => Some(&RAZOR),
        _ => None,
    }
}

/// The comments, and the blocks in which no code runs.
pub(super) fn inert(text: &str, language: Component) -> Vec<Span> {
    let all = code(language).into_iter().flat_map(|code| code.captures_iter(text));
    all.filter_map(|found| Some(found.name("inert")?.range().into())).collect()
}

pub(super) fn facts(text: &str, language: Component) -> Page<'static> {
    let mut copy = text.as_bytes().to_vec();
    for found in code(language).into_iter().flat_map(|code| code.find_iter(text)) {
        mask(&mut copy, found.range().into());
    }
    let markup = String::from_utf8_lossy(&copy);
    let mut page = html::scan(&markup, Dialect::Html).into_owned();
    page.base = None;
    page.anchors.retain(|anchor| !anchor.name.contains("{{"));
    for link in &mut page.links {
        let has_razor = link.url.starts_with('~')
            || (link.url.contains('@') && (!has_scheme(&link.url) || link.url.contains("/@")));
        if language == Component::Razor && has_razor {
            link.space = Space::Dynamic;
        }
        if link.space == Space::Dynamic {
            link.url = text[link.span].to_owned().into();
        }
    }
    page
}
