//! Holds `srcset` and meta refresh to the standard's own steps, taken a character at a time.

use std::collections::VecDeque;

use linkwright::language::html::{Dialect, scan, value};
use linkwright::language::page::{Link, LinkKind};
use regex::Regex;

use crate::{random, rounds};

type Input = VecDeque<char>;

#[test]
fn image_candidates_are_the_standards() {
    let pieces =
        "a.png|é|,|,|, | | | |\n|\r\n|\t|(|)|1|0|2x|100w|50h|.|e|-|+|x|w|&amp;|&#32;|&#44;";
    let density = r"(-?0+(\.0+)?|-\.0+|[0-9]+(\.[0-9]+)?|\.[0-9]+)(e[-+]?[0-9]+)?x";
    let valid =
        Regex::new(&format!("^(|{density}|S+w|S+w S+h|S+h S+w)$").replace("S+", "0*[1-9][0-9]*"))
            .unwrap();
    let found = compare(pieces, "<img srcset=\"", |mut input| {
        let mut urls = Vec::new();
        loop {
            take(&mut input, |c| c.is_ascii_whitespace() || c == ',');
            let url = take(&mut input, |c| !c.is_ascii_whitespace());
            if url.is_empty() {
                return urls;
            }
            let mut descriptors = String::new();
            while let Some(next) = (!url.ends_with(',')).then(|| input.pop_front()).flatten() {
                match next {
                    ',' => break,
                    '(' => descriptors += &format!("({}", take(&mut input, |c| c != ')')),
                    other => descriptors.push(other),
                }
            }
            let words: Vec<_> = descriptors.split_ascii_whitespace().collect();
            let overflows =
                |word: &&str| match word.split_at(word.floor_char_boundary(word.len() - 1)) {
                    (number, "x") => number.parse().is_ok_and(f64::is_infinite),
                    (number, _) => number.parse::<i32>().is_err(),
                };
            if valid.is_match(&words.join(" ")) && !words.iter().any(overflows) {
                urls.push(url.trim_end_matches(',').to_owned());
            }
        }
    });
    assert!(found > rounds() / 4);
}

#[test]
fn a_refresh_leads_where_the_standard_says() {
    let pieces = "0|0;|1.5 |0;url=|.|;|,| | |\r\n|\t|url|URL|u|=|=|'|&quot;|a.html|é|&amp;";
    let found = compare(pieces, "<meta http-equiv=refresh content=\"", |mut input| {
        let space = |input: &mut Input| take(input, |c| c.is_ascii_whitespace());
        space(&mut input);
        let time = take(&mut input, |c| c.is_ascii_digit() || c == '.');
        if time.is_empty() || !input.front().is_some_and(|&c| ";, \t\n".contains(c)) {
            return Vec::new();
        }
        space(&mut input);
        input.pop_front_if(|c| ";,".contains(*c));
        space(&mut input);
        let mut labelled = input.clone();
        let has_label = "url=".chars().all(|letter| {
            (letter == '=').then(|| space(&mut labelled));
            labelled.pop_front().is_some_and(|c| c.eq_ignore_ascii_case(&letter))
        });
        if has_label {
            input = labelled;
            space(&mut input);
        }
        let quote = input.pop_front_if(|c| "'\"".contains(*c));
        let url = take(&mut input, |c| Some(c) != quote).trim().to_owned();
        Vec::from_iter((!url.is_empty()).then_some(url))
    });
    assert!(found > rounds() / 20);
}

/// Tells how many URLs were compared.
fn compare(pieces: &str, opening: &str, standard: impl Fn(Input) -> Vec<String>) -> u64 {
    let compare = |seed| {
        let written = random::text(&mut fastrand::Rng::with_seed(seed), pieces, 12);
        let text = format!("{opening}{written}\">");
        let links = scan(&text, Dialect::Html).links;
        for link in &links {
            assert_eq!(value::decode(&text[link.span.range()]), link.url, "{text:?}");
        }
        let is_used = |link: &&Link| link.is_judged() && link.kind != LinkKind::Malformed;
        let urls: Vec<_> = links.iter().filter(is_used).map(|link| &*link.url).collect();
        assert_eq!(urls, standard(value::decode(&written).chars().collect()), "{text:?}");
        urls.len() as u64
    };
    (0..rounds()).map(compare).sum()
}

fn take(input: &mut Input, is_wanted: impl Fn(char) -> bool) -> String {
    std::iter::from_fn(|| input.pop_front_if(|c| is_wanted(*c))).collect()
}
