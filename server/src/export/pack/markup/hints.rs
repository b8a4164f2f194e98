//! Turns presentational attributes, such as `align` and `bgcolor`, into CSS.

use crate::export::pack::dom::DomNode;

/// Declarations for the element's attributes. They are cleaned like any others afterwards.
pub fn declarations(node: DomNode) -> String {
    let element = node.html_name();
    let mut css = String::new();
    let is_cell = matches!(element, "td" | "th");
    let is_in_table = is_cell || matches!(element, "table" | "tr" | "thead" | "tbody" | "tfoot");
    let is_image = matches!(element, "img" | "object" | "embed" | "input");
    for (name, value) in node.attributes() {
        let word = || {
            Some(value.trim().to_ascii_lowercase())
                .filter(|w| w.bytes().all(|b| b.is_ascii_alphabetic()))
        };
        let mut add = |property: &str, value: Option<String>| {
            css.extend(value.map(|value| format!("{property}:{value};")));
        };
        match (name, element) {
            ("align", _) => match word().as_deref() {
                Some("left" | "right") if is_image || element == "table" => add("float", word()),
                _ if is_image => add("vertical-align", word().map(|word| word.replace("abs", ""))),
                Some("center") if element == "table" => {
                    css.push_str("margin-left:auto;margin-right:auto;")
                }
                Some("middle") => add("text-align", Some("center".into())),
                _ => add("text-align", word()),
            },
            ("valign", _) if is_in_table => add("vertical-align", word()),
            ("bgcolor", _) if is_in_table || element == "body" => {
                add("background-color", colour(value))
            }
            ("background", _) if is_in_table || element == "body" => {
                add("background-image", Some(format!("url({})", string(value))));
            }
            ("text", "body") | ("color", "font" | "hr") => add("color", colour(value)),
            ("face", "font") => add("font-family", Some(families(value))),
            ("size", "font") => add("font-size", font_size(value).map(Into::into)),
            ("width" | "height", _) if is_image => {
                add(name, length(value).filter(|l| l.ends_with('%')))
            }
            ("width" | "height", _) if is_in_table || matches!(element, "hr" | "col") => {
                add(name, length(value))
            }
            ("nowrap", _) if is_cell => add("white-space", Some("nowrap".into())),
            ("cellspacing", "table") => add("border-spacing", length(value)),
            ("hspace", "img") => {
                add("margin-left", length(value));
                add("margin-right", length(value));
            }
            ("vspace", "img") => {
                add("margin-top", length(value));
                add("margin-bottom", length(value));
            }
            ("clear", "br") => add("clear", word().map(|word| word.replace("all", "both"))),
            ("type", "ul") => add("list-style-type", word()),
            _ => {}
        }
    }
    css
}

/// The classes of the pack's own stylesheet that stand for a table's `border` and `cellpadding`.
pub fn table_classes(table: DomNode) -> impl Iterator<Item = &'static str> {
    let border = table.get("border").filter(|&width| integer(width) != Some(0)).map(|_| "lw-ruled");
    let padding = table.get("cellpadding").and_then(integer).map(|pixels| match pixels {
        ..=0 => "lw-pad-0",
        1..=3 => "lw-pad-2",
        4..=7 => "lw-pad-5",
        _ => "lw-pad-10",
    });
    border.into_iter().chain(padding)
}

/// The rules for the colours that `<body>` gives to links.
pub fn link_colours(body: DomNode) -> String {
    let rule = |(name, state)| Some(format!("a:{state}{{color:{}}}", colour(body.get(name)?)?));
    [("link", "link"), ("vlink", "visited")].into_iter().filter_map(rule).collect()
}

/// The number that a value starts with, as browsers read it.
pub fn integer(value: &str) -> Option<i32> {
    let value = value.trim_ascii_start();
    let digits = value.strip_prefix(['+', '-']).unwrap_or(value);
    let rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
    value[..value.len() - rest.len()].parse().ok()
}

fn length(value: &str) -> Option<String> {
    let unit = if value.trim_end().ends_with('%') { "%" } else { "px" };
    integer(value).filter(|&number| number >= 0).map(|number| format!("{number}{unit}"))
}

fn colour(value: &str) -> Option<String> {
    let value = value.trim();
    let bare = value.strip_prefix('#').unwrap_or(value);
    let is_hex = matches!(bare.len(), 3 | 6) && bare.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_name = !bare.is_empty() && bare.bytes().all(|byte| byte.is_ascii_alphabetic());
    (is_hex || is_name).then(|| format!("{}{bare}", if is_hex { "#" } else { "" }))
}

fn font_size(value: &str) -> Option<&'static str> {
    const SIZES: [&str; 7] = ["x-small", "small", "medium", "large", "x-large", "xx-large", "300%"];
    let from = if value.trim_start().starts_with(['+', '-']) { 3 } else { 0 };
    Some(SIZES[integer(value)?.saturating_add(from).clamp(1, 7) as usize - 1])
}

fn families(value: &str) -> String {
    let family = |name: &str| {
        let is_word = name.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'-');
        if is_word { name.to_owned() } else { string(name) }
    };
    let names = value.split(',').map(str::trim).filter(|name| !name.is_empty());
    names.map(family).collect::<Vec<_>>().join(",")
}

fn string(text: &str) -> String {
    cssparser::ToCss::to_css_string(&cssparser::Token::QuotedString(text.into()))
}
