//! The GitHub Action's source, as a copy inside another project.

use std::process::Command;

use crate::support::{Run, Sandbox};

#[test]
fn cargo_takes_a_copy_inside_another_workspace() {
    let project = Sandbox::new("//- /Cargo.toml\n[workspace]\nresolver = '3'");
    project.write("tools/linkwright/Cargo.toml", include_str!("../../Cargo.toml"));
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["metadata", "--offline", "--no-deps", "--format-version", "1"]);
    let metadata = Run::of(cargo.current_dir(project.path("tools/linkwright")), b"").succeeds();
    assert_eq!(metadata.json()["packages"][0]["name"], "linkwright");
}
