//! Asks about one external URL, reading its page only as far as the questions need.

use std::collections::BTreeSet;

use url::Url;

use crate::language::{self, Language};

use crate::language::page::Fragment;
use crate::site::{Anchors, Answer, LeftOut};
use crate::source::net::{Chain, Client, Cut, Failure, Reading, Response, Robots, Signs, Zone};
use crate::source::store::Remembered;

/// Code hosts put this before the ids in their users' documents, and find them by script.
const USER_CONTENT: &str = "user-content-";

#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    pub url: Url,
    /// As written, and only those that need an anchor.
    pub fragments: BTreeSet<String>,
    pub wants_title: bool,
}

/// A chain, with its body reduced to what it showed.
pub struct Probe {
    pub chain: Chain,
    seen: Seen,
}

#[derive(Default)]
struct Seen {
    anchors: Option<Anchors>,
    title: Option<String>,
    cut_short: Option<String>,
}

impl Reading for Question {
    fn wants(&self, response: &Response) -> bool {
        language_of(response).is_some() && (self.wants_title || !self.fragments.is_empty())
    }

    fn has_enough(&self, response: &Response, bytes: &[u8]) -> bool {
        let seen = Seen::of(response, bytes);
        let works =
            |fragment| seen.anchors.as_ref().is_none_or(|anchors| anchors.satisfy(&fragment));
        let is_past_title = || {
            bytes.windows(b"</title".len()).any(|tag| tag.eq_ignore_ascii_case(b"</title"))
                || bytes.len() > 1 << 20
        };
        self.parsed_fragments().all(works) && (!self.wants_title || is_past_title())
    }

    fn needs_whole(&self) -> bool {
        false
    }
}

impl Question {
    pub fn new(url: Url) -> Self {
        Self { url, fragments: BTreeSet::new(), wants_title: false }
    }

    pub async fn ask(&self, client: &Client, robots: Option<&Robots>) -> Probe {
        if let Some(robots) = robots
            && robots.allows(client, &self.url).await == Ok(false)
        {
            let end = Err(Failure::Forbidden(LeftOut::Robots.to_string()));
            let chain =
                Chain { redirect: None, end, zone: Zone::default(), had_credentials: false };
            return Probe { chain, seen: Seen::default() };
        }
        let mut chain = client.follow(&self.url, self).await;
        let read =
            chain.end.as_mut().ok().and_then(|response| Some((response.body.take()?, &*response)));
        let seen = read.map(|(body, response)| {
            let seen = Seen::of(response, &body.bytes);
            match body.cut {
                Some(Cut::Enough) => Seen { anchors: None, ..seen },
                cut => Seen { cut_short: cut.map(|cut| cut.to_string()), ..seen },
            }
        });
        Probe { chain, seen: seen.unwrap_or_default() }
    }

    pub fn is_answered_by(&self, remembered: &Remembered) -> bool {
        self.fragments.is_subset(&remembered.fragments)
            && (remembered.knows_title || !self.wants_title)
    }

    /// The fragments that `answer` shows to work.
    pub fn working_fragments(&self, answer: &Answer) -> BTreeSet<String> {
        let works = |written: &&String| {
            Fragment::parse(written).is_none_or(|fragment| !answer.shows_no(&fragment))
        };
        self.fragments.iter().filter(works).cloned().collect()
    }

    fn parsed_fragments(&self) -> impl Iterator<Item = Fragment<'_>> {
        self.fragments.iter().filter_map(|written| Fragment::parse(written))
    }
}

impl Probe {
    pub fn into_answer(self, signs: Signs) -> Answer {
        let Seen { anchors, title, cut_short } = self.seen;
        Answer { anchors, title, cut_short, ..self.chain.answer(signs) }
    }
}

impl Seen {
    fn of(response: &Response, bytes: &[u8]) -> Self {
        let Some(language) = language_of(response) else { return Self::default() };
        let Ok(decoded) = language.decode(bytes, response.encoding) else { return Self::default() };
        let page = language.scan(&decoded.text);
        let names = page
            .anchors
            .iter()
            .flat_map(|anchor| [Some(&*anchor.name), anchor.name.strip_prefix(USER_CONTENT)]);

        // A page that forwards its readers may have its anchors where it leads.
        Self {
            anchors: page.redirect().is_none().then(|| Anchors::named(names.flatten())),
            title: page.title(),
            cut_short: None,
        }
    }
}

fn language_of(response: &Response) -> Option<&'static dyn Language> {
    let language = language::for_media_type(response.media_type.as_deref()?)?;
    language.has_anchors().then_some(language)
}
