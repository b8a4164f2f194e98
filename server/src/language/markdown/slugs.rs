//! The ways in which a heading's words become an id.

use unicode_normalization::UnicodeNormalization;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SlugStyle {
    /// Headings get no id.
    None,
    /// Lower case, with a hyphen for each space, and without punctuation or symbols.
    GitHub,
    /// The same, without accents or other scripts.
    GitHubAscii,
    /// The same as GitHub's, but an empty one is `heading`.
    Hugo,
    /// Each run of other characters than letters and digits is a hyphen.
    Blackfriday,
    /// ASCII only, with one hyphen for a run of spaces and hyphens. Repeats get `_1`.
    Python,
    /// Python's own, with every script kept.
    PythonUnicode,
    /// GitHub's with Python's repeats, in lower case or as written.
    Pymdownx { keeps_case: bool },
    /// Each run of punctuation is a hyphen, and a leading digit gets an underscore.
    VitePress,
    /// As Blackfriday's, without accents and apostrophes, and with `and` for `&`.
    Eleventy,
}

impl SlugStyle {
    pub fn slug(self, heading: &str) -> String {
        let ascii = || heading.nfkd().filter(char::is_ascii).collect::<String>();
        let unaccented = || without_accents(heading);
        let is_other = |character: char| !character.is_alphanumeric();
        match self {
            Self::None => String::new(),
            Self::GitHub => slug(heading),
            Self::GitHubAscii => slug(&ascii()),
            Self::Hugo => Some(slug(heading.trim()))
                .filter(|slug| !slug.is_empty())
                .unwrap_or("heading".to_owned()),
            Self::Blackfriday => joined(heading, is_other),
            Self::Python => with_single_hyphens(&ascii()),
            Self::PythonUnicode => with_single_hyphens(heading),
            Self::Pymdownx { keeps_case: false } => slug(heading.trim()),
            Self::Pymdownx { keeps_case: true } => {
                heading.trim().chars().filter_map(in_slug).collect()
            }
            Self::VitePress => {
                let slug = joined(&unaccented(), |c| {
                    c.is_whitespace() || c.is_ascii_punctuation() || "“”‘’".contains(c)
                });
                if slug.starts_with(|first: char| first.is_ascii_digit()) {
                    format!("_{slug}")
                } else {
                    slug
                }
            }
            Self::Eleventy => {
                joined(&unaccented().replace(['\'', '’'], "").replace('&', " and "), is_other)
            }
        }
    }

    /// What stands between a slug and the number of its repeat.
    pub fn separator(self) -> char {
        if matches!(self, Self::Python | Self::PythonUnicode | Self::Pymdownx { .. }) {
            '_'
        } else {
            '-'
        }
    }
}

/// GitHub's.
pub fn slug(heading: &str) -> String {
    heading.to_lowercase().chars().filter_map(in_slug).collect()
}

fn in_slug(character: char) -> Option<char> {
    match character {
        ' ' | '-' => Some('-'),
        '\u{200c}' | '\u{200d}' => None,
        _ if character.is_ascii() => {
            (character.is_ascii_alphanumeric() || character == '_').then_some(character)
        }
        _ => regex_syntax::is_word_character(character).then_some(character),
    }
}

fn joined(heading: &str, separates: impl Fn(char) -> bool) -> String {
    let words: Vec<_> = heading.split(separates).filter(|word| !word.is_empty()).collect();
    words.join("-").to_lowercase()
}

fn with_single_hyphens(heading: &str) -> String {
    let kept: String =
        heading.chars().filter(|&c| c.is_whitespace() || in_slug(c).is_some()).collect();
    let mut characters: Vec<char> =
        kept.trim().to_lowercase().replace(char::is_whitespace, "-").chars().collect();
    characters.dedup_by(|next, last| *next == '-' && *last == '-');
    characters.into_iter().collect()
}

pub fn without_accents(text: &str) -> String {
    text.nfkd().filter(|c| !('\u{300}'..='\u{36f}').contains(c)).collect()
}
