//! The list of URLs to leave out, in the format of Plucker.

use crate::config::FilterOptions;
use crate::config::pattern::{Flavour, Wildcard};

/// The list of patterns beside a description file.
pub const EXCLUSION_LIST: &str = "exclusionlist.txt";

/// Adds the patterns of an exclusion list to `filter`. `Err` has the number of the line at fault.
///
/// A line is a regular expression, or `priority:-:pattern` to exclude and `priority:+:pattern` for
/// an exception to all exclusions that have no higher priority.
pub fn add_exclusions(list: &str, filter: &mut FilterOptions) -> Result<(), (usize, String)> {
    let list = list.replace("\r\n", "\n");
    let mut rules: Vec<_> = (1..)
        .zip(list.split(['\n', '\r']).map(str::trim))
        .filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
        .map(|(number, line)| (number, ranked(line).unwrap_or((0, false, line))))
        .collect();
    // Exclusions first, so that a fault in one is told of its own line, and not of an exception's.
    rules.sort_by_key(|(_, (_, is_exception, _))| *is_exception);
    for &(number, (priority, is_exception, pattern)) in &rules {
        let parse = |regex: String| regex.parse().map_err(|why| (number, why));
        if !is_exception {
            filter.exclude.push(parse(as_regex(pattern))?);
            continue;
        }
        let others = rules.iter().map(|(_, rule)| rule);
        let stronger = others.filter(|(other, is_exception, _)| *other > priority && !is_exception);
        let unless: String =
            stronger.map(|(.., other)| format!("(?!.*(?:{}))", as_regex(other))).collect();
        filter.include.push(parse(format!("^{unless}.*(?:{})", as_regex(pattern)))?);
    }
    Ok(())
}

/// No regular expression starts with a star, so what does is a glob.
fn as_regex(pattern: &str) -> String {
    if pattern.starts_with('*') { Wildcard::to_regex(pattern) } else { pattern.to_owned() }
}

/// A line's priority, whether it is an exception, and its pattern.
fn ranked(line: &str) -> Option<(i64, bool, &str)> {
    let mut fields = line.splitn(3, ':').map(str::trim);
    let priority = fields.next()?.parse().ok()?;
    let action = fields.next().filter(|action| matches!(*action, "+" | "-"))?;
    Some((priority, action == "+", fields.next()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_exception_yields_to_an_exclusion_of_higher_priority() {
        let mut filter = FilterOptions::default();
        add_exclusions(
            "# banners\r\n\r\n/ads/\r\n*.mp3\r\n1:+:/ads/own\r\n2:-:\\.gif$\r\n",
            &mut filter,
        )
        .unwrap();
        let excluded = ["/ads/a.png", "/song.MP3", "/ads/own.png", "/ads/own.gif", "/a.png"]
            .map(|url| filter.excludes(&[url]));
        assert_eq!(excluded, [true, true, false, true, false]);
        assert_eq!(add_exclusions("fine\n\n(", &mut filter).unwrap_err().0, 3);
    }

    #[test]
    fn globs_have_their_priority_too() {
        let mut filter = FilterOptions::default();
        add_exclusions("/ads/\n1:+:*/ads/own*\n2:-:*.gif\n2:-:png$\n1:+:logo", &mut filter)
            .unwrap();
        let urls =
            ["/ads/own.jpg", "/ads/own.gif", "/ads/own.png", "/ads/logo.GIF", "/ads/logo.jpg"];
        assert_eq!(urls.map(|url| filter.excludes(&[url])), [false, true, true, true, false]);
        assert_eq!(add_exclusions("1:+:a\n2:-:(", &mut filter).unwrap_err().0, 2);
    }
}
