//! Which links are already known to work. A check has no use for their text, which is most of a
//! site, so it need not be kept.

use std::sync::{Arc, OnceLock};

use dashmap::DashMap;
use foldhash::fast::RandomState;

use crate::language::page::{Fragment, Link, LinkKind};
use crate::site::Anchors;

/// Set once an address has answered with content, and not by a redirect.
pub(super) type Proof = Arc<OnceLock<Proven>>;

#[derive(Default)]
pub(super) struct Proven {
    pub anchors: Anchors,
    pub is_page: bool,
}

#[derive(Default)]
pub(super) struct Proofs(DashMap<Box<str>, Proof, RandomState>);

impl Proofs {
    pub fn of(&self, address: &str) -> Proof {
        let known = self.0.get(address).map(|proof| proof.clone());
        known.unwrap_or_else(|| self.0.entry(address.into()).or_default().clone())
    }
}

/// Whether no rule about faults can have a finding for a link to what has this `proof`.
pub(super) fn is_sound(link: &Link, proof: &Proof) -> bool {
    let Some(Proven { anchors, is_page }) = proof.get() else { return false };
    match link.kind {
        // Links to this page find their anchors by way of its redirect.
        LinkKind::Redirect => false,
        // A page may be the wrong kind of file.
        LinkKind::Resource | LinkKind::Graphic | LinkKind::Font if *is_page => false,
        _ => {
            link.fragment().and_then(Fragment::parse).is_none_or(|wanted| anchors.satisfy(&wanted))
        }
    }
}
