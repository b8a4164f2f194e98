//! Who takes something in from another file: a custom property, or a server-side include. Each
//! index is built when a link first asks for it.

use std::hash::Hash;
use std::sync::Arc;

use foldhash::HashMap;
use parking_lot::RwLock;

use super::{FileId, Site};
use crate::language::{FileRole, css};

#[derive(Default)]
pub(super) struct Users {
    of_variables: Index<String>,
    of_parts: Index<FileId>,
}

struct Index<K>(RwLock<Option<Arc<UsersByKey<K>>>>);

type UsersByKey<K> = HashMap<K, Vec<FileId>>;

impl Users {
    pub(super) fn clear(&self) {
        self.of_variables.clear();
        self.of_parts.clear();
    }
}

impl<K> Default for Index<K> {
    fn default() -> Self {
        Self(RwLock::new(None))
    }
}

impl<K: Hash + Eq> Index<K> {
    fn clear(&self) {
        *self.0.write() = None;
    }

    /// `used` gives the keys that a file uses. No lock is held meanwhile, as it may need the pool.
    fn get(&self, site: &Site, key: &K, used: impl Fn(FileId) -> Vec<K>) -> Vec<FileId> {
        let known = self.0.read().clone();
        let index = known.unwrap_or_else(|| {
            let mut index = UsersByKey::default();
            for &file in site.all_files().iter() {
                for key in used(file) {
                    let users = index.entry(key).or_default();
                    users.extend((users.last() != Some(&file)).then_some(file));
                }
            }
            self.0.write().insert(Arc::new(index)).clone()
        });
        index.get(key).cloned().unwrap_or_default()
    }
}

impl Site {
    /// The stylesheets that use a custom property.
    pub(super) fn variable_users(&self, name: &str) -> Vec<FileId> {
        self.indexes.users.of_variables.get(self, &name.to_owned(), |file| {
            if self.role(file) != Some(FileRole::Stylesheet) {
                return Vec::new();
            }
            css::used_variables(&self.text(file).unwrap_or_default()).map(str::to_owned).collect()
        })
    }

    /// The `.shtml` pages that a server pastes `part` into. Other pages would be too many to read.
    pub(super) fn server_includers(&self, part: FileId) -> Vec<FileId> {
        if !self.search().is_ready() || !self.is_on_disk() {
            return Vec::new();
        }
        self.indexes.users.of_parts.get(self, &part, |file| {
            if self.is_shtml(file) { self.parts_of(file).into_keys().collect() } else { Vec::new() }
        })
    }

    /// Call when a file's text has changed.
    pub(super) fn forget_uses_in(&self, file: FileId) {
        if self.is_shtml(file) {
            self.indexes.users.of_parts.clear();
        } else if self.file_name(file).to_ascii_lowercase().ends_with(b".css") {
            self.indexes.users.of_variables.clear();
        }
    }

    fn is_shtml(&self, file: FileId) -> bool {
        self.file_name(file)
            .last_chunk::<6>()
            .is_some_and(|end| end.eq_ignore_ascii_case(b".shtml"))
    }
}
