//! The tiny projects in `cases`. They are model-written, and were checked with real builds.

#[test]
fn every_case_gets_the_verdict_of_its_build() {
    crate::support::check_repositories("tests/generators/cases", 34);
}
