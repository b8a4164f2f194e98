//! Components and server templates: markup with code in it. No name makes a file one of these. A
//! project does, as only that can say where the links lead.

mod calls;
mod jsx;
mod single_file;
mod tags;
mod templates;

use std::sync::LazyLock;

use regex::Regex;

use super::file_names::has_extension_in;
use super::html::{Dialect, HTML, IGNORE_COMMENT, TokenKind, Tokenizer};
use super::page::{Anchor, Link, Notation, Page, Suppression};
use super::syntax::{LONGEST_TAG, PLACEHOLDER, Syntax, ending_at};
use super::{FileRole, Language, NewName, References, url_edit};
use crate::text::{Edit, Span, regex};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Component {
    /// Also TSX.
    Jsx,
    Vue,
    Svelte,
    Astro,
    /// Also Django's templates.
    Jinja,
    /// Also Blade.
    Php,
    Erb,
    Razor,
}

impl Component {
    /// For the files that a bundler compiles.
    pub fn for_file(file_name: &[u8]) -> Option<&'static Self> {
        let all = [
            ("jsx tsx js", &Self::Jsx),
            ("vue", &Self::Vue),
            ("svelte", &Self::Svelte),
            ("astro", &Self::Astro),
        ];
        all.into_iter().find(|(own, _)| has_extension_in(file_name, own)).map(|(_, found)| found)
    }
}

impl Language for Component {
    fn role(&self) -> FileRole {
        FileRole::Component
    }

    fn is_for(&self, _file_name: &[u8]) -> bool {
        false
    }

    fn scan<'a>(&self, text: &'a str) -> Page<'a> {
        let mut page = match self {
            Self::Jsx => tags::facts(text, &jsx::tags(text), *self),
            Self::Vue | Self::Svelte | Self::Astro => {
                tags::facts(text, &single_file::tags(text, *self), *self)
            }
            Self::Jinja | Self::Php | Self::Erb | Self::Razor => templates::facts(text, *self),
        };
        page.links.sort_by_key(|link| link.span.start);
        calls::add(text, *self, &mut page);
        page.suppressions.extend(suppressions(text));
        page.suppressions.sort_by_key(|suppression| suppression.span);
        page
    }

    /// Half-typed code has no tree to speak of, so its tag or call is closed and scanned alone.
    fn link_before(&self, text: &str, cursor: usize, _: Option<&Syntax>) -> Option<Link<'static>> {
        const ENDS: [&str; 6] = ["\"/>", "'/>", "\"}/>", "'}/>", "\")", "')"];
        let near = text.ceil_char_boundary(cursor.saturating_sub(LONGEST_TAG));
        let before = &text[near..cursor];
        let line = before.rfind('\n').map_or(0, |end| end + 1);
        let mut starts = [line].into_iter().chain(before.rfind('<')).map(|start| near + start);
        starts.find_map(|start| {
            ENDS.iter().find_map(|end| {
                let closed = format!("{}{PLACEHOLDER}{end}", &text[start..cursor]);
                let mut links = self.scan(&closed).links;
                links.retain(|link| link.url == closed[link.span.range()]);
                ending_at(links, closed.len() - end.len(), start, 0)
            })
        })
    }

    fn rewrite_url(&self, text: &str, link: &Link, url: &str) -> Option<Vec<Edit>> {
        match link.notation {
            Notation::Code => url_edit::rewrite_in_code(text, link, url),
            _ => HTML.rewrite_url(text, link, url),
        }
    }

    fn rename_anchor(&self, text: &str, anchor: &Anchor, new: &str) -> Vec<Edit> {
        HTML.rename_anchor(text, anchor, new)
    }

    fn references(&self, text: &str, name: NewName) -> References {
        HTML.references(text, name)
    }
}

/// Fills `span` of a copy of the text with what the tag scanner takes for template syntax.
fn mask(copy: &mut [u8], span: Span) {
    for (index, byte) in copy[span.range()].iter_mut().enumerate() {
        *byte = if index < 2 { b'{' } else { b'_' };
    }
}

/// One of our comments, in any language's marks, reaches to the end of the next start tag.
fn suppressions(text: &str) -> Vec<Suppression> {
    static COMMENT: LazyLock<Regex> = LazyLock::new(|| {
        let opener = r"(?:<!--|/\*|//|\{#|\{\{--|<%#|@\*)";
        regex(&format!(r"{opener}\s*{IGNORE_COMMENT}((?:[ ,]+\w[\w-]*\w)*)"))
    });
    let suppression = |found: regex::Captures| {
        let rules = Span::from(found.get(1)?.range());
        let mut tokens = Tokenizer::new(&text[rules.end..], Dialect::Html);
        let tag = tokens.find(|token| token.kind == TokenKind::StartTag);
        let end = tag.map_or(text.len(), |tag| rules.end + tag.span.end);
        Some(Suppression::new(Span::new(rules.end, end), text, rules))
    };
    COMMENT.captures_iter(text).filter_map(suppression).collect()
}

#[cfg(test)]
mod tests {
    use super::Component::*;
    use super::*;
    use crate::language::page::Space;

    /// The literal links that are judged.
    fn links(language: Component, text: &str) -> Vec<&str> {
        let mut links = language.scan(text).links;
        links.retain(|link| link.is_judged() && link.space != Space::Dynamic);
        links.iter().map(|link| &text[link.span]).collect()
    }

    #[test]
    fn jsx_has_links_only_in_its_tags() {
        let text = r#"import Link from 'next/link';
            const sample = '<img src="/string">', less = <T,>(a: T) => a < 1;
            export default () => <p title="é">it's {/* <img src="/comment" /> */}
              <a onClick={() => a > b} href="/a" icon={<img src={'/b'} srcSet="/c 2x" />} />
              <Link href={`/d`} /><a href={`/e/${f}`} /><Card href="/prop" />
              <svg><use href="/g#h" /></svg></p>"#;
        assert_eq!(links(Jsx, text), ["/a", "/b", "/c", "/d", "/g#h"]);
    }

    #[test]
    fn a_half_typed_tag_hides_no_other_link() {
        let text = "const a = <p><img src=\"/a\" />\n<a href=\"/x\n<img src=\"/b\" /></p>";
        for language in [Jsx, Svelte] {
            assert_eq!(links(language, text), ["/a", "/b"], "{language:?}");
        }
    }

    #[test]
    fn code_in_a_single_file_is_passed_over() {
        let vue = r#"<script>'<a href="/no">'</script><template><!-- <a href="/no"> -->
            {{ '<a href="/no">' }}<a v-if="a > b" href="/a" /><img :src="no">
            <router-link to="/b" /></template><style>p { background: url(./c) }</style>"#;
        assert_eq!(links(Vue, vue), ["/a", "/b", "./c"]);
        let svelte = r#"{#if a < b}<a on:click={() => go("}")} href="/a">it's</a>{/if}
            <a href="/no/{id}"></a><img src="{base}/b.png">"#;
        assert_eq!(links(Svelte, svelte), ["/a", "/b.png"]);
        let astro = "---\nconst a = '<a href=\"/no\">'\n---\n{/* <a href=\"/no\"> */}\
            {all.map(a => <a href=\"/a\">{`<a href=\"/no\">`}</a>)}";
        assert_eq!(links(Astro, astro), ["/a"]);
    }

    #[test]
    fn a_template_names_files_by_whole_literals() {
        let jinja = r#"{% extends "a" %}{# {% include "no" %} #}<img src="{% static "b" %}">
            {{ url_for('static', filename='c') }}{% static "no"|add:x %}<a href="{% url "no" %}">
            {% include "no" ignore missing %}<a {% if x > 1 %}hidden{% endif %} href="/d">"#;
        assert_eq!(links(Jinja, jinja), ["a", "b", "c", "/d"]);
        let php = r#"@include('a.b', []) {{-- asset('no') --}}{{ asset('no' . $x) }}
            <img src="{{ asset("c") }}"><?php echo '<a href="/no">'; ?>"#;
        assert_eq!(links(Php, php), ["a.b", "c"]);
        let erb = r#"<%= render partial: "a" %><%# image_tag "no" %><%= image_tag "b", alt: "" %>
            <%= image_tag "no#{x}.png" %>"#;
        assert_eq!(links(Erb, erb), ["a", "b"]);
        let razor = r#"<partial name="a" />@* <img src="~/no"> *@<img src="~/b"><a href="/@no">"#;
        assert_eq!(links(Razor, razor), ["a", "/b"]);
    }

    #[test]
    fn a_half_typed_link_is_found() {
        for (language, text) in [
            (Jsx, "return (\n<Link\n onClick={() => a} href=\"docs/a"),
            (Vue, "<template><img src='docs/a"),
            (Jinja, "<img src=\"{% static 'docs/a"),
            (Php, "@include('docs/a"),
        ] {
            let link = language.link_before(text, text.len(), None);
            assert_eq!(link.map(|link| &text[link.span]), Some("docs/a"), "{text}");
        }
    }
}
