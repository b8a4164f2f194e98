//! Presentation MathML. An element with the wrong number of operands becomes a plain row.

use std::sync::LazyLock;

use regex::Regex;

use super::converter::Converter;
use super::elements::Nesting;
use crate::export::pack::dom::{DEEPEST, DomNode};

const LENGTH: &str = r"-?(\d+\.?\d*|\.\d+)(e[mx]|in|cm|mm|p[xtc]|%)?|(negative)?((very){0,2}thi(n|ck)|medium)mathspace";
const TRUTH: &str = "true|false";
const TOKENS: &str = "mi mn mo ms mtext mstyle";

/// Attributes, the elements that take them, and their values.
const ATTRIBUTES: [(&str, &str, &str); 21] = [
    ("display", "math", "block|inline"),
    ("alttext", "math", "(?s).*"),
    ("encoding", "annotation", ".*"),
    ("open close separators", "mfenced", ".*"),
    ("notation", "menclose", ".*"),
    ("displaystyle", "math mstyle mtable", TRUTH),
    ("scriptlevel", "math mstyle", r"[+-]?\d+"),
    (
        "mathvariant",
        TOKENS,
        "normal|bold|italic|bold-italic|double-struck|(bold-)?(fraktur|script|sans-serif)|monospace",
    ),
    ("mathsize", TOKENS, LENGTH),
    (
        "mathcolor mathbackground",
        TOKENS,
        "#([0-9a-fA-F]{3}){1,2}|black|blue|gray|green|purple|red|white|yellow",
    ),
    ("fence separator stretchy symmetric largeop movablelimits", "mo", TRUTH),
    ("form", "mo", "prefix|infix|postfix"),
    ("lspace rspace minsize maxsize", "mo", LENGTH),
    ("accent", "mo mover munderover", TRUTH),
    ("accentunder", "munder munderover", TRUTH),
    ("width height depth", "mspace mpadded", LENGTH),
    ("linethickness", "mfrac", LENGTH),
    ("columnalign", "mtable mtr", "((left|center|right) ?)+"),
    ("columnalign", "mtd", "left|center|right"),
    ("rowspacing columnspacing", "mtable", r"(\d*\.?\d+(e[mx]|p[xt])( |$))+"),
    ("rowspan columnspan", "mtd", r"[1-9]\d*"),
];

impl Converter<'_, '_> {
    pub(super) fn math(&mut self, node: DomNode, nesting: Nesting) {
        self.has_math = true;
        self.formula("math", node, nesting.depth);
    }

    fn formula(&mut self, tag: &str, node: DomNode, depth: usize) {
        self.begin(tag, node, "", "");
        self.attribute("xmlns", (tag == "math").then_some("http://www.w3.org/1998/Math/MathML"));
        for (name, value) in
            node.attributes().filter(|(name, value)| is_valid(tag, name, value.trim()))
        {
            self.attribute(name, Some(value.trim()));
        }
        self.out.push('>');
        match tag {
            "mi" | "mn" | "mo" | "ms" | "mtext" | "annotation" => self.only_text(node),
            "mspace" | "none" | "mprescripts" => self.skip(node),
            _ => {
                for (at, child) in operands(node).enumerate() {
                    self.operand(tag, at, child, depth + 1);
                }
            }
        }
        self.close(tag);
    }

    fn operand(&mut self, parent: &str, at: usize, node: DomNode, depth: usize) {
        let count = || operands(node).count();
        let wrappers: &[&str] = match (parent, node.name()) {
            ("mtable", "mtr" | "mlabeledtr") => return self.formula("mtr", node, depth),
            ("mtr", "mtd") | ("mmultiscripts", "none" | "mprescripts") => {
                return self.formula(node.name(), node, depth);
            }
            ("semantics", "annotation") if at > 0 => {
                return self.formula("annotation", node, depth);
            }
            // Only the first child is shown.
            ("semantics", _) if at > 0 => return self.skip(node),
            ("mtable", _) => &["mtr", "mtd"],
            ("mtr", _) => &["mtd"],
            _ => &[],
        };
        let tag = match node.name() {
            _ if depth > DEEPEST => "mtext",
            name @ ("mi" | "mn" | "mo" | "ms" | "mtext" | "mspace" | "mrow" | "msqrt"
            | "mstyle" | "merror" | "mpadded" | "mphantom" | "mfenced" | "menclose"
            | "mtable") => name,
            name @ ("mfrac" | "mroot" | "msub" | "msup" | "munder" | "mover") if count() == 2 => {
                name
            }
            name @ ("msubsup" | "munderover") if count() == 3 => name,
            "semantics" if count() > 0 => "semantics",
            "mmultiscripts" if has_paired_scripts(node) => "mmultiscripts",
            _ => "mrow",
        };
        self.open_all(wrappers);
        if let Some(text) = node.text() {
            self.out.push_str("<mtext>");
            self.text(text);
            self.close("mtext");
        } else {
            self.formula(tag, node, depth);
        }
        self.close_all(wrappers);
    }
}

fn operands(node: DomNode<'_>) -> impl Iterator<Item = DomNode<'_>> {
    node.content().filter(|child| !matches!(child.name(), "script" | "style"))
}

fn has_paired_scripts(node: DomNode) -> bool {
    let names: Vec<_> = operands(node).map(DomNode::name).collect();
    let Some((base, scripts)) = names.split_first() else { return false };
    let sides: Vec<_> = scripts.split(|&name| name == "mprescripts").collect();
    !matches!(*base, "none" | "mprescripts")
        && sides.len() <= 2
        && sides.iter().all(|side| side.len() % 2 == 0)
}

fn is_valid(tag: &str, name: &str, value: &str) -> bool {
    static VALUES: LazyLock<[Regex; ATTRIBUTES.len()]> = LazyLock::new(|| {
        ATTRIBUTES.map(|(.., values)| {
            Regex::new(&format!("^(?:{values})$")).expect("the patterns are valid")
        })
    });
    let lists = |list: &str, word| list.split(' ').any(|listed| listed == word);
    let mut rules = ATTRIBUTES.iter().zip(&*VALUES);
    rules.any(|((names, tags, _), values)| {
        lists(names, name) && lists(tags, tag) && values.is_match(value)
    })
}
