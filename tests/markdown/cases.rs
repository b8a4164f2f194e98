//! The tiny repositories in `cases`. They are model-written, and were checked with GitHub's parser.

use std::collections::BTreeSet;
use std::path::Path;

use crate::support::{Sandbox, cases};

#[test]
fn every_case_gets_githubs_verdict() {
    let cases = cases("tests/markdown/cases");
    assert_eq!(cases.len(), 18);
    for (folder, broken) in cases {
        let sandbox = crate::repository("");
        copy(&folder.join("site"), Path::new(""), &sandbox);
        assert_eq!(BTreeSet::from_iter(sandbox.findings(&[])), broken, "{}", folder.display());
    }
}

fn copy(from: &Path, to: &Path, sandbox: &Sandbox) {
    for entry in std::fs::read_dir(from).unwrap().flatten() {
        if entry.path().is_dir() {
            copy(&entry.path(), &to.join(entry.file_name()), sandbox);
        } else {
            sandbox.write(to.join(entry.file_name()), std::fs::read(entry.path()).unwrap());
        }
    }
}
