//! Follows inline SVG and MathML, where `<style>` and `<title>` hold markup and `/>` closes a tag.

use super::name::*;
use super::tag::{Namespace, Tag};

/// How far down an end tag looks for its element. Browsers nest no deeper, and without a bound
/// stray end tags would take quadratic time.
const DEEPEST: usize = 512;

/// The open SVG and MathML elements.
#[derive(Default)]
pub struct ForeignContent {
    open: Vec<ForeignElement>,
}

struct ForeignElement {
    name: Name,
    namespace: Namespace,
    /// Whether it is one of the standard's integration points, where HTML's rules resume.
    holds_html: bool,
    /// How many HTML elements are open directly within it.
    open_html: usize,
}

impl ForeignContent {
    pub fn is_open(&self) -> bool {
        !self.open.is_empty()
    }

    pub fn allows_cdata(&self) -> bool {
        self.open.last().is_some_and(|element| element.open_html == 0)
    }

    /// Takes note of a start tag, and tells the namespace of its element.
    pub fn start_tag(&mut self, tag: &Tag) -> Namespace {
        let inherited = self.open.last().filter(|parent| parent.keeps_foreign(tag.name));
        let namespace = match (inherited.map(|parent| parent.namespace), tag.name) {
            (Some(_), _) if breaks_out(tag) => {
                self.return_to_html();
                Namespace::Html
            }
            (Some(namespace), _) => namespace,
            (None, SVG) => Namespace::Svg,
            (None, MATH) => Namespace::MathMl,
            (None, _) => Namespace::Html,
        };
        if namespace != Namespace::Html && !tag.is_self_closing {
            let holds_html = holds_html(tag, namespace);
            self.open.push(ForeignElement { name: tag.name, namespace, holds_html, open_html: 0 });
        } else if let Some(parent) = self.open.last_mut() {
            parent.open_html += usize::from(namespace == Namespace::Html && !tag.name.is_void());
        }
        namespace
    }

    pub fn end_tag(&mut self, name: Name) {
        if let Some(parent) = self.open.last_mut()
            && parent.open_html > 0
            && parent.name != name
        {
            parent.open_html -= 1;
            return;
        }
        let mut innermost = self.open.iter().rev().take(DEEPEST);
        if let Some(depth) = innermost.position(|element| element.name == name) {
            self.open.truncate(self.open.len() - depth - 1);
        } else if may_enclose_foreign(name) {
            self.return_to_html();
        }
    }

    fn return_to_html(&mut self) {
        while self.open.pop_if(|element| !element.holds_html).is_some() {}
    }
}

impl ForeignElement {
    fn keeps_foreign(&self, child: Name) -> bool {
        match (self.namespace, self.name, child) {
            _ if self.open_html > 0 => false,
            (Namespace::MathMl, MI | MO | MN | MS | MTEXT, MGLYPH | MALIGNMARK) => true,
            (Namespace::MathMl, ANNOTATION_XML, SVG) => false,
            _ => !self.holds_html,
        }
    }
}

fn holds_html(tag: &Tag, namespace: Namespace) -> bool {
    match (namespace, tag.name) {
        (Namespace::Svg, FOREIGNOBJECT | DESC | TITLE) => true,
        (Namespace::MathMl, MI | MO | MN | MS | MTEXT) => true,
        (Namespace::MathMl, ANNOTATION_XML) => {
            tag.value_is(ENCODING, "text/html") || tag.value_is(ENCODING, "application/xhtml+xml")
        }
        _ => false,
    }
}

fn breaks_out(tag: &Tag) -> bool {
    match tag.name {
        FONT => [COLOR, FACE, SIZE].into_iter().any(|name| tag.attribute(name).is_some()),
        name => is_only_html(name),
    }
}

fn is_only_html(name: Name) -> bool {
    name.is_heading()
        || matches!(
            name,
            B | BIG
                | BLOCKQUOTE
                | BODY
                | BR
                | CENTER
                | CODE
                | DD
                | DIV
                | DL
                | DT
                | EM
                | EMBED
                | HEAD
                | HR
                | I
                | IMG
                | LI
                | LISTING
                | MENU
                | META
                | NOBR
                | OL
                | P
                | PRE
                | RUBY
                | S
                | SMALL
                | SPAN
                | STRONG
                | STRIKE
                | SUB
                | SUP
                | TABLE
                | TT
                | U
                | UL
                | VAR
        )
}

/// Open HTML elements are not tracked, so the end tag of a usual container is taken to close the
/// unclosed `<svg>` in it.
fn may_enclose_foreign(name: Name) -> bool {
    is_only_html(name)
        || name.is_block()
        || name.is_table_part()
        || matches!(name, A | BUTTON | LABEL | TEMPLATE)
}
