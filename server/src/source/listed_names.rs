//! A disk that ignores letter case or normalises Unicode finds a file under many spellings. A web
//! server may not, so only the name that its folder lists counts.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

/// A path as the user typed it, with each part that exists spelled as its folder lists it.
pub fn as_listed(path: &Path) -> PathBuf {
    let mut listed = PathBuf::new();
    for name in path {
        listed.push(name);
        if listed.symlink_metadata().is_ok()
            && let Some(name) = other_listed_name(&listed)
        {
            listed.set_file_name(name);
        }
    }
    listed
}

/// For a path that the disk finds.
pub(super) fn is_as_listed(path: &Path) -> bool {
    other_listed_name(path).is_none()
}

fn other_listed_name(path: &Path) -> Option<OsString> {
    let name = path.file_name()?.to_str()?;
    // Listing a folder is costly, and needless on a disk that tells spellings apart.
    let mut twins = other_spellings(name).map(|twin| path.with_file_name(twin));
    let twin = twins.find(|twin| twin.symlink_metadata().is_ok())?;
    // Windows and macOS give the listed name with the real path.
    if dunce::canonicalize(twin).is_ok_and(|real| real.ends_with(name)) && !path.is_symlink() {
        return None;
    }
    let entries = fs::read_dir(path.parent()?).ok()?.flatten();
    stand_in(name, entries.map(|entry| entry.file_name()).collect())
}

fn other_spellings(name: &str) -> impl Iterator<Item = String> {
    let spellings =
        [name.to_lowercase(), name.to_uppercase(), name.nfc().collect(), name.nfd().collect()];
    spellings.into_iter().filter(move |other| other != name)
}

/// The entry that answers for `name`, unless `name` is itself listed.
fn stand_in(name: &str, entries: Vec<OsString>) -> Option<OsString> {
    if entries.iter().any(|entry| entry == name) {
        return None;
    }
    let fold = |name: &OsStr| name.to_string_lossy().to_lowercase().nfc().collect::<String>();
    let wanted = fold(name.as_ref());
    entries.into_iter().find(|entry| fold(entry) == wanted)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_name_that_is_not_listed_has_a_stand_in() {
        let listed = |name| stand_in(name, vec!["Docs".into(), "cafe\u{301}".into(), "a_b".into()]);
        assert_eq!(listed("docs"), Some("Docs".into()));
        assert_eq!(listed("Caf\u{e9}"), Some("cafe\u{301}".into()));
        assert_eq!([listed("Docs"), listed("a-b")], [None, None]);
    }
}
