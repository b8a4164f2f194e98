//! The tiny sites in `tests/cases`. They are model-written, and were checked against Chromium.

use std::collections::BTreeSet;

use crate::support::{Run, Sandbox, cases};

#[test]
fn every_case_gets_the_browsers_verdict() {
    let cases = cases("tests/cases");
    assert!(cases.len() > 80);
    let sandbox = Sandbox::new("");
    for (case, broken) in cases {
        let mut command = sandbox.command(&[
            "check",
            "--format",
            "json",
            "--select",
            "missing-file,missing-fragment",
        ]);
        let found = Run::of(command.current_dir(case.join("site")), b"").findings();
        assert_eq!(BTreeSet::from_iter(found), broken, "{}", case.display());
    }
}
