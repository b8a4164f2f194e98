//! A page's anchors as 64-bit hashes: a fraction of the memory, and each compared in one step.

use std::hash::BuildHasher;
use std::ops::Deref;
use std::sync::Arc;

use foldhash::quality::FixedState;

use crate::language::page::{Fragment, Page};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AnchorKey(u64);

/// As a slice, it is sorted and has no repeats.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Anchors(Arc<[AnchorKey]>);

impl AnchorKey {
    /// Stands for the page as a whole.
    pub const NONE: Self = Self(0);

    /// Half the bits, for an index whose answers are verified.
    pub(super) fn short(self) -> u32 {
        self.0 as u32
    }

    #[inline]
    pub fn new(name: &str) -> Self {
        Self(FixedState::default().hash_one(name))
    }
}

impl Anchors {
    pub fn of(page: &Page) -> Self {
        Self::named(page.anchors.iter().map(|anchor| &*anchor.name))
    }

    pub fn named<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        let mut keys: Vec<_> = names.map(AnchorKey::new).collect();
        keys.sort_unstable();
        keys.dedup();
        Self(keys.into())
    }

    #[inline]
    pub fn has(&self, key: AnchorKey) -> bool {
        self.0.binary_search(&key).is_ok()
    }

    /// Whether a link to `fragment` works on the page.
    #[inline]
    pub fn satisfy(&self, fragment: &Fragment) -> bool {
        fragment.is_satisfied(|name| self.has(AnchorKey::new(name)))
    }
}

impl Deref for Anchors {
    type Target = [AnchorKey];

    fn deref(&self) -> &[AnchorKey] {
        &self.0
    }
}
