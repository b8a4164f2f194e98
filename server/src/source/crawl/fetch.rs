//! One visit's request. Many run at once.

use std::hash::BuildHasher;
use std::sync::OnceLock;

use foldhash::quality::FixedState;
use url::Url;

use crate::language::{self};

use super::follow::{Departure, Done, Offered, after_root};
use super::{CrawlPlan, Fetched, Ledger, Role, Scope, Visit, Visited};
use crate::site::{LeftOut, Pool, Verdict, bare};
use crate::source::net::{Client, Cookies, Cut, Failure, Reading, Response, Robots};

pub(super) struct Fetcher {
    pub client: Client,
    pub plan: CrawlPlan,
    pub robots: Robots,
    /// Set once the roots are known.
    pub scope: OnceLock<Scope>,
    cookies: Cookies,
    memos: Pool<Offered>,
    keeps_facts: bool,
}

/// Which bodies are read.
struct Wanted<'a> {
    url: &'a Url,
    role: Role,
    keeps_resources: bool,
}

impl Reading for Wanted<'_> {
    fn wants(&self, response: &Response) -> bool {
        let name = media_type(response, self.url).unwrap_or_default();
        let is_inert = !["video/", "audio/", "script"].iter().any(|part| name.contains(part));
        let is_resource = name.starts_with("image/") || (self.role == Role::Resource && is_inert);
        language::for_media_type(&name).is_some() || (self.keeps_resources && is_resource)
    }
}

impl Fetcher {
    pub fn new(client: &Client, plan: &CrawlPlan, ledger: &dyn Ledger) -> Self {
        Self {
            client: client.clone(),
            plan: plan.clone(),
            robots: Robots::default(),
            scope: OnceLock::new(),
            cookies: Cookies::default(),
            memos: Pool::default(),
            keeps_facts: ledger.keeps_facts(),
        }
    }

    /// `known` is what an earlier visit to the same address brought.
    pub async fn visit(&self, visit: Visit, known: Option<(Visited, Option<Vec<u8>>)>) -> Done {
        let was_requested = known.is_none();
        let url = Url::parse(&visit.address);
        let (mut outcome, body) = match (known, &url) {
            (Some(known), _) => known,
            (None, Ok(url)) => {
                self.request(url, visit.role).await.unwrap_or_else(|failure| match failure {
                    Failure::Spent => (Visited::LeftOut(LeftOut::Bytes), None),
                    failure => (Visited::Failed(failure), None),
                })
            }
            (None, Err(error)) => (Visited::Failed(Failure::Lasting(error.to_string())), None),
        };
        let was_requested = was_requested
            && !matches!(outcome, Visited::LeftOut(LeftOut::Robots | LeftOut::SignOut));
        let mut offers = Vec::new();
        let mut facts = None;
        if let (Visited::Redirect { to, .. }, Role::Root) = (&outcome, visit.role) {
            offers.extend(after_root(&visit, to));
        } else if let (Some(scope), Ok(url)) = (self.scope.get(), &url) {
            let Self { ref client, ref plan, ref memos, keeps_facts, .. } = *self;
            let from = Departure { client, plan, scope, memos, keeps_facts, visit: &visit, url };
            facts = from.go_on(&mut outcome, body.as_deref(), &mut offers);
        }
        Done { visit, outcome, was_requested, body, facts, offers }
    }

    async fn request(&self, url: &Url, role: Role) -> Result<(Visited, Option<Vec<u8>>), Failure> {
        if self.client.credentials().would_sign_out(url) {
            return Ok((Visited::LeftOut(LeftOut::SignOut), None));
        }
        if self.plan.network.obeys_robots() && !self.robots.allows(&self.client, url).await? {
            return Ok((Visited::LeftOut(LeftOut::Robots), None));
        }
        let wanted = Wanted { url, role, keeps_resources: self.plan.keeps_resources };
        let response = self.client.get(url, &self.cookies, &wanted).await?;
        if let Some(location) = &response.location {
            let mut to = bare(location);
            to.set_fragment(location.fragment());
            let is_permanent = response.is_permanent_redirect();
            return Ok((Visited::Redirect { to, is_permanent }, None));
        }
        if !response.has_content() {
            return Ok((Visited::Status(response.verdict, response.reason), None));
        }
        let media_type = media_type(&response, url);
        let (body, fault) = match response.body.map(|body| (body.bytes, body.cut)) {
            Some((_, Some(Cut::Failed(Failure::Spent)))) => return Err(Failure::Spent),
            Some((_, Some(cut @ Cut::Failed(_)))) => {
                return Ok((Visited::Status(Verdict::Unverified, cut.to_string()), None));
            }
            Some((_, Some(cut))) => (None, Some(cut.to_string())),
            whole => (whole.map(|(bytes, _)| bytes), None),
        };
        let digest = body.as_ref().map_or(0, |body| FixedState::default().hash_one(body));
        let encoding = response.encoding.map(|encoding| encoding.name().to_owned());
        let Response { reason, is_noindex, .. } = response;
        let content =
            Fetched { reason, media_type, encoding, fault, digest, is_followed: false, is_noindex };
        Ok((Visited::Content(content), body))
    }
}

/// Where the server does not say, the name decides.
fn media_type(response: &Response, url: &Url) -> Option<String> {
    let name = url.path().rsplit('/').next().unwrap_or_default();
    let guess = || {
        if name.contains('.') { mime_guess::from_path(name).first_raw() } else { Some("text/html") }
    };
    response.media_type.clone().or_else(|| guess().map(str::to_owned))
}
