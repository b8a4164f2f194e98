//! The tiny repositories in `cases`. They are model-written, and were checked with GitHub's parser.

#[test]
fn every_case_gets_githubs_verdict() {
    crate::support::check_repositories("tests/markdown/cases", 18);
}
