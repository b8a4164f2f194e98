//! The parts of a pattern in `vercel.json`.

/// `:name`, `(regex)` or both, perhaps in braces with text around it, then perhaps `?`, `*` or `+`.
#[derive(Default)]
pub(super) struct Group<'a> {
    pub prefix: String,
    /// Empty if it goes only by its number.
    pub name: &'a str,
    /// `None` for braces that hold only text.
    pub regex: Option<String>,
    pub suffix: String,
    pub modifier: &'a str,
}

impl<'a> Group<'a> {
    /// Without braces, a slash or a dot at the end of the text `before` it belongs to the group.
    pub fn take(rest: &mut &'a str, before: &mut String) -> Result<Self, String> {
        let mut group = Self::default();
        let has_braces = take_any(rest, "{") == "{";
        if has_braces {
            group.prefix = take_text(rest);
        } else if before.ends_with(['/', '.']) {
            group.prefix.extend(before.pop());
        }
        if take_any(rest, ":") == ":" {
            group.name = name_at(rest);
            *rest = &rest[group.name.len()..];
            group.regex = Some("[^/]+?".to_owned());
        }
        if rest.starts_with('(') {
            let (regex, after) = split_group(rest).ok_or("a bracket is not closed")?;
            group.regex = Some(with_plain_classes(regex));
            *rest = after;
        }
        if has_braces {
            group.suffix = take_text(rest);
            *rest = rest.strip_prefix('}').ok_or("a brace is not closed")?;
        } else if group.regex.is_none() {
            return Err("a brace is not opened".to_owned());
        }
        group.modifier = take_any(rest, "?*+");
        Ok(group)
    }
}

/// Takes the text up to the next group, without its backslashes.
pub(super) fn take_text(rest: &mut &str) -> String {
    let mut text = String::new();
    let starts_name = |rest: &str| rest.strip_prefix(':').is_some_and(|it| !name_at(it).is_empty());
    while !rest.is_empty() && !rest.starts_with(['(', '{', '}']) && !starts_name(rest) {
        let mut characters = rest.strip_prefix('\\').unwrap_or(rest).chars();
        text.extend(characters.next());
        *rest = characters.as_str();
    }
    text
}

/// Takes the first character if it is one of the ASCII `signs`.
fn take_any<'a>(rest: &mut &'a str, signs: &str) -> &'a str {
    let sign;
    (sign, *rest) = rest.split_at(usize::from(rest.starts_with(|first| signs.contains(first))));
    sign
}

/// The letters, digits and underscores that `text` starts with.
pub(super) fn name_at(text: &str) -> &str {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next().unwrap_or_default()
}

/// What the bracket at the start of `text` encloses, and what follows it.
pub(super) fn split_group(text: &str) -> Option<(&str, &str)> {
    let inside = text.strip_prefix('(')?;
    let mut depth = 0;
    let mut bytes = inside.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'(' => depth += 1,
            b')' if depth == 0 => return Some((&inside[..at], &inside[at + 1..])),
            b')' => depth -= 1,
            _ => {}
        }
    }
    None
}

/// Escapes what stands for itself within the host's `[…]` and not within ours: a `[`, and a `-`
/// after a class such as `\w`.
pub(super) fn with_plain_classes(pattern: &str) -> String {
    let mut plain = String::new();
    let mut is_within = false;
    let mut follows_class = false;
    let mut characters = pattern.chars();
    while let Some(character) = characters.next() {
        let is_literal = is_within && (character == '[' || (character == '-' && follows_class));
        let escaped = (character == '\\').then(|| characters.next()).flatten();
        plain.extend(is_literal.then_some('\\').into_iter().chain([character]).chain(escaped));
        follows_class = escaped.is_some_and(|letter| "dDsSwW".contains(letter));
        is_within = character == '[' || (is_within && character != ']');
    }
    plain
}
