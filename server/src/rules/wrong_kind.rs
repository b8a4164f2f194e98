use super::{Check, Context, Findings, Rule, no_fixes};
use crate::config::Severity;
use crate::language::html::name::{IMAGE, IMG, INPUT, LINK, POSTER, REL, SCRIPT, VIDEO};
use crate::language::html::{Dialect, Tokenizer};
use crate::language::page::{Link, LinkKind, Notation};
use crate::site::{Form, Target};
use crate::text::quoted;

pub static RULE: Rule = Rule {
    name: "wrong-kind",
    default: Severity::Warning,
    manual: "An image, script or stylesheet leads to a page, a folder or `mailto:`.

The target exists, but a browser cannot use it. The usual causes are the address of the page that shows a
picture in place of the picture's own, and a host that answers every missing path with one page. Frames,
objects and links such as `rel=next` may lead to pages. A folder with no index page is `missing-file`.",
    check: Check::Page(check),
    fixes: no_fixes,
};

fn check(context: &Context, findings: &mut Findings) {
    let site = context.site;
    let document = context.document;
    for (index, link, target) in document.links() {
        if !matches!(link.kind, LinkKind::Resource | LinkKind::Graphic | LinkKind::Font) {
            continue;
        }
        let page = match target {
            // `#` and `?` hold the place of a URL that a script sets.
            Target::File(_, Form::Itself) => continue,
            Target::File(file, _) if site.is_page(file) => Some(file),
            Target::OtherScheme if link.is_mailto() => None,
            _ => continue,
        };
        let Some(wanted) = wanted(document.text, link) else { continue };
        let found = match page {
            Some(file) => format!("the page {}", quoted(&site.name(file))),
            None => "a mail address".to_owned(),
        };
        let finding =
            findings.at_link(index, format!("{wanted} is needed here, but this leads to {found}"));
        if document.page.is_template {
            finding.at_most(Severity::Info);
        }
    }
}

/// What the link has to lead to, unless a page will do.
fn wanted(text: &str, link: &Link) -> Option<&'static str> {
    match link.kind {
        LinkKind::Font => return Some("a font"),
        // A fragment may name an SVG element in a page.
        LinkKind::Graphic if link.fragment().is_some() => return None,
        LinkKind::Graphic => return Some("an image or a stylesheet"),
        _ if matches!(link.notation, Notation::Candidate | Notation::Markdown { .. }) => {
            return Some("an image");
        }
        _ => {}
    }
    let tag = Tokenizer::at_tag(text, link.tag, Dialect::Html).tag;
    match tag.name {
        IMG | IMAGE | INPUT => Some("an image"),
        VIDEO if tag.attribute(POSTER)?.value.range().contains(&link.span.start) => {
            Some("an image")
        }
        SCRIPT => Some("a script"),
        LINK => tag
            .value(REL)?
            .to_ascii_lowercase()
            .split_ascii_whitespace()
            .find_map(wanted_by_relation),
        _ => None,
    }
}

fn wanted_by_relation(relation: &str) -> Option<&'static str> {
    match relation {
        "stylesheet" => Some("a stylesheet"),
        "icon" | "apple-touch-icon" => Some("an image"),
        "modulepreload" => Some("a script"),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn what_is_loaded_into_a_page_cannot_be_one() {
        crate::fixture::check_findings(
            "wrong-kind",
            r#"//- /index.html
            <img src=«a.html»><img src=«docs/»><img src=«mailto:me@a.test»><img srcset="b.png 1x, «a.html» 2x">
            <script src=«docs»></script><link rel="alternate StyleSheet" href=«a.html»><link rel=icon href=«/»>
            <video poster=«a.html»></video><p style="background: url(«a.html»)">
            <iframe src=a.html></iframe><object data=a.html></object><link rel=next href=a.html>
            <link rel=author href=mailto:me@a.test><img src=b.png><img src=# data-src=b.png>
            <svg><use href=a.html#c /></svg><a href=docs/>d</a>
            //- /a.css
            @import "«a.html»"; a { filter: url(a.html#c) }
            //- /a.html
            <p id=c>
            //- /docs/index.html
            //- /b.png"#,
        );
    }
}
