//! The part of SVG 1.1 that is written: all that draws, and nothing that runs or loads.

/// What an element is, which decides where it may stand and what it may hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    Container,
    Shape,
    Text,
    Span,
    Description,
    /// Holds only the children that [`SvgElement::holds`] names.
    Special,
    /// Stands only where its parent names it.
    Part,
}

pub struct SvgElement {
    pub category: Category,
    /// Separated by spaces. `name=value` gives a required one its default, and `name:a|b` its values.
    attributes: &'static str,
    holds: &'static str,
}

/// Presentation attributes that containers, shapes and text all take, with any value.
const PAINT: &str = "fill stroke stroke-width stroke-dasharray stroke-dashoffset stroke-miterlimit color \
    opacity fill-opacity stroke-opacity clip-path mask filter fill-rule:nonzero|evenodd \
    clip-rule:nonzero|evenodd stroke-linecap:butt|round|square stroke-linejoin:miter|round|bevel";

const FONT: &str = "font-family font-size letter-spacing word-spacing text-anchor:start|middle|end";

/// The other presentation attributes, which are written as CSS.
const STYLES: &str = "display visibility overflow font-weight font-style font-variant font-stretch \
    text-decoration dominant-baseline alignment-baseline baseline-shift writing-mode stop-color stop-opacity \
    flood-color flood-opacity lighting-color marker-start marker-mid marker-end vector-effect paint-order \
    shape-rendering text-rendering image-rendering color-interpolation-filters pointer-events transform-origin";

const FILTER_PARTS: &str = "feBlend feColorMatrix feComposite feFlood feGaussianBlur feMerge feOffset \
    feTile feMorphology feTurbulence feDisplacementMap feDropShadow";

pub fn element(name: &str) -> Option<SvgElement> {
    use Category::*;
    let (category, attributes) = match name {
        "svg" => (Container, "x y width height viewBox preserveAspectRatio"),
        "g" | "defs" | "a" => (Container, "transform"),
        "symbol" => (Container, "viewBox preserveAspectRatio"),
        "marker" => (
            Container,
            "viewBox preserveAspectRatio refX refY markerWidth markerHeight orient markerUnits:strokeWidth|userSpaceOnUse",
        ),
        "mask" => (Container, "x y width height maskUnits maskContentUnits"),
        "pattern" => (
            Container,
            "x y width height viewBox preserveAspectRatio patternUnits patternContentUnits patternTransform",
        ),
        "path" => (Shape, "d= pathLength transform"),
        "rect" => (Shape, "x y width=0 height=0 rx ry transform"),
        "circle" => (Shape, "cx cy r=0 transform"),
        "ellipse" => (Shape, "cx cy rx=0 ry=0 transform"),
        "line" => (Shape, "x1 y1 x2 y2 transform"),
        "polyline" | "polygon" => (Shape, "points= transform"),
        "use" => (Shape, "x y width height transform"),
        "text" => {
            (Text, "x y dx dy rotate textLength transform lengthAdjust:spacing|spacingAndGlyphs")
        }
        "tspan" => (Span, "x y dx dy rotate textLength"),
        "textPath" => (Span, "startOffset textLength"),
        "title" | "desc" => (Description, ""),
        "image" => (Special, "x y width=100% height=100% preserveAspectRatio transform"),
        "foreignObject" => (Special, "x y width=0 height=0 transform"),
        "clipPath" => (Special, "clipPathUnits transform"),
        "linearGradient" => {
            (Special, "x1 y1 x2 y2 gradientUnits gradientTransform spreadMethod:pad|reflect|repeat")
        }
        "radialGradient" => (
            Special,
            "cx cy r fx fy gradientUnits gradientTransform spreadMethod:pad|reflect|repeat",
        ),
        "stop" => (Part, "offset=0"),
        "filter" => (Special, "x y width height filterUnits primitiveUnits"),
        "feBlend" => (Part, "result in in2= mode:normal|multiply|screen|darken|lighten"),
        "feColorMatrix" => {
            (Part, "result in values type:matrix|saturate|hueRotate|luminanceToAlpha")
        }
        "feComposite" => {
            (Part, "result in in2= k1 k2 k3 k4 operator:over|in|out|atop|xor|arithmetic")
        }
        "feFlood" | "feTile" => (Part, "result in x y width height"),
        "feGaussianBlur" => (Part, "result in stdDeviation"),
        "feMerge" => (Part, "result"),
        "feMergeNode" => (Part, "in"),
        "feOffset" => (Part, "result in dx dy"),
        "feMorphology" => (Part, "result in radius operator:erode|dilate"),
        "feTurbulence" => {
            (Part, "result baseFrequency numOctaves seed type:fractalNoise|turbulence")
        }
        "feDisplacementMap" => {
            (Part, "result in in2= scale xChannelSelector:R|G|B|A yChannelSelector:R|G|B|A")
        }
        "feDropShadow" => (Part, "result in dx dy stdDeviation"),
        _ => return None,
    };
    let holds = match name {
        "clipPath" => "path rect circle ellipse line polyline polygon text use",
        "linearGradient" | "radialGradient" => "stop",
        "filter" => FILTER_PARTS,
        "feMerge" => "feMergeNode",
        _ => "",
    };
    Some(SvgElement { category, attributes, holds })
}

impl SvgElement {
    pub fn may_hold(&self, name: &str, child: &SvgElement) -> bool {
        match (self.category, child.category) {
            (Category::Container, category) => !matches!(category, Category::Span | Category::Part),
            (Category::Text, Category::Span) => true,
            (Category::Span, Category::Span) => name == "tspan",
            _ => words(self.holds).any(|held| held == name),
        }
    }

    /// Whether an attribute is valid here as it stands.
    pub fn takes(&self, name: &str, value: &str) -> bool {
        let is_drawn = matches!(
            self.category,
            Category::Container | Category::Shape | Category::Text | Category::Span
        );
        let has_text = is_drawn && self.category != Category::Shape;
        let lists =
            [self.attributes, if is_drawn { PAINT } else { "" }, if has_text { FONT } else { "" }];
        let rule = lists.into_iter().flat_map(words).find(|rule| name_in(rule) == name);
        rule.is_some_and(|rule| match rule.split_once(':') {
            Some((_, values)) => values.split('|').any(|allowed| allowed == value),
            None if name.ends_with("Units") => {
                matches!(value, "userSpaceOnUse" | "objectBoundingBox")
            }
            None if name == "preserveAspectRatio" => is_aspect_rule(value),
            None => true,
        })
    }

    /// The attributes that it must have, with their defaults.
    pub fn required<'a>(&self) -> impl Iterator<Item = (&'a str, &'a str)> {
        words(self.attributes).filter_map(|rule| rule.split_once('='))
    }
}

/// Whether CSS has a property of the same name and meaning.
pub fn is_presentation(name: &str) -> bool {
    [PAINT, FONT, STYLES].into_iter().flat_map(words).any(|rule| name_in(rule) == name)
}

fn words(list: &str) -> impl Iterator<Item = &str> {
    list.split_ascii_whitespace()
}

fn name_in(rule: &str) -> &str {
    rule.split([':', '=']).next().unwrap_or(rule)
}

fn is_aspect_rule(value: &str) -> bool {
    let (align, fit) = value.split_once(' ').unwrap_or((value, "meet"));
    let ends = align.strip_prefix('x').and_then(|rest| rest.split_once('Y'));
    let is_end = |end| matches!(end, "Min" | "Mid" | "Max");
    matches!(fit, "meet" | "slice")
        && (align == "none" || ends.is_some_and(|(x, y)| is_end(x) && is_end(y)))
}
