//! Tells the code of a template from a built page's mention of such code.

use super::Dialect;
use super::name::*;
use super::tag::{Attribute, Tag};
use super::tokenizer::{TokenKind, Tokenizer};
use crate::language::page::has_scheme;
use crate::text::Span;

const OPENERS: [&str; 3] = ["{%", "<%", "<?php"];

/// What a tag shows of its page.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Evidence {
    #[default]
    None,
    /// In a value that may hold any text, such as a description.
    Mention,
    /// Where a built page would not have it.
    Code,
}

pub(super) fn evidence(tag: &Tag, span: Span) -> Evidence {
    let written = &tag.text[span];
    if !has_code(written) {
        return Evidence::None;
    }
    let name_end = tag.attributes.first().map_or(span.end, |first| first.name_span.start);
    let is_code = |attribute: &Attribute| {
        let name = &tag.text[attribute.name_span];
        // Quotes within code end the value early, and leave the code's end among the names.
        has_code(name)
            || name.contains("%}")
            || is_computed(attribute.name, &tag.text[attribute.value])
    };
    if has_code(&tag.text[span.start..name_end]) || tag.attributes.iter().any(is_code) {
        Evidence::Code
    } else {
        Evidence::Mention
    }
}

/// Whether code stands between a page's tags, and not in a sentence or a listing.
pub(super) fn has_code_between_tags(text: &str, dialect: Dialect) -> bool {
    let has_statement = |run: Span| {
        // A built page writes `<` as `&lt;`.
        if text[run].contains("<%") && text[run].contains("%>") {
            return true;
        }
        let mut lines = text[run].lines().map(str::trim);
        let is_alone_in_element = !text[run].contains('\n') && text[run].matches("{%").count() == 1;
        !is_alone_in_element && lines.any(|line| line.starts_with("{%") && line.ends_with("%}"))
    };
    Tokenizer::new(text, dialect)
        .any(|token| token.kind == TokenKind::Comment && text[token.span].starts_with("<?php"))
        || super::prose::prose(text, dialect).into_iter().any(has_statement)
}

/// Whether a value that only a browser reads holds code.
fn is_computed(attribute: Name, value: &str) -> bool {
    // An anchor may be named after an operator, but has no spaces.
    let is_computed_anchor = |name: &str| has_code(name) && name.contains(' ');
    match attribute {
        HREF | XLINK_HREF | SRC | SRCSET | IMAGESRCSET | ACTION | FORMACTION | POSTER | DATA
        | CITE | BACKGROUND => {
            let (address, fragment) = value.split_once('#').unwrap_or((value, ""));
            if !has_scheme(address) {
                return has_code(address) || is_computed_anchor(fragment);
            }
            // A link that shares the page has its title in the query.
            let before_query = address.split('?').next().unwrap_or_default();
            !["data:", "javascript:"].iter().any(|scheme| address.starts_with(scheme))
                && (has_code(before_query) || address[before_query.len()..].starts_with("?php"))
        }
        ID | NAME | FOR => is_computed_anchor(value),
        CLASS | STYLE | LANG | DIR | REL | TYPE | TARGET | WIDTH | HEIGHT | CHARSET | HREFLANG => {
            has_code(value)
        }
        _ => false,
    }
}

fn has_code(text: &str) -> bool {
    // In `{%22a%22}` the sign starts an escape.
    let is_escape = |rest: &str| rest.starts_with(|next: char| next.is_ascii_digit());
    OPENERS.iter().any(|opener| {
        text.match_indices(opener).any(|(at, _)| !is_escape(&text[at + opener.len()..]))
    })
}

#[cfg(test)]
mod tests {
    use crate::language::html::{Dialect, scan};

    #[test]
    fn a_mention_of_code_makes_no_template() {
        for page in [
            r#"<meta name=description content="How to use {% include %}">"#,
            r#"<meta property=og:title content="{% raw %}"><title>{% raw %}</title><h1>{% raw %}</h1>"#,
            r#"<img alt="<?php echo 1; ?>" title='<%= a %>'><p>Close it with {% endif %}.</p>"#,
            "<button data-copy=\"{% if a %}\"></button><pre>\n{% if a %}\n</pre><td>{% if %}</td>",
            r#"<input value="<% a %>" placeholder="{% b %}" aria-label="<?php">"#,
            r#"<a href="https://a.test/share?text=Use {% raw %}"><a href="/api/{%22a%22}">"#,
            r##"<h2 id="<%"></h2><a href="#<%"></a>"##,
            r#"<template><a class="<%= kind %>"></a></template>"#,
        ] {
            assert!(!scan(page, Dialect::Html).is_template, "{page}");
        }
    }

    #[test]
    fn code_where_no_built_page_has_it_makes_one() {
        for page in [
            "<a href=\"{% url 'home' %}\">",
            r#"<a href="page?id=<%= id %>">"#,
            r#"<a href="https://<?php echo $host ?>/">"#,
            "<li {% if a %}hidden{% endif %}>",
            "<li{% if a %} hidden{% endif %}>",
            r#"<li class="<?php echo $kind ?>">"#,
            r#"<li id="row-<%= n %>">"#,
            r#"<a title="{% trans "Home" %}">"#,
            "<img alt=\"{% trans 'a' %}\">\n{% include 'b.html' %}\n",
            r#"<img alt="<%= a %>"><p>Hello, <%= name %></p>"#,
            r#"<img alt="<?php echo $a ?>"><?php include 'b.php' ?>"#,
        ] {
            assert!(scan(page, Dialect::Html).is_template, "{page}");
        }
    }
}
