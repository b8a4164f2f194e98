# Each hook checks the whole site: renaming or deleting one file breaks pages that are not in the commit.
- id: linkwright
  name: linkwright
  description: Check the site's links. Builds linkwright with Rust 1.100 on first use.
  language: rust
  language_version: "1.100"
  entry: linkwright check
  pass_filenames: false
  always_run: true

- id: linkwright-system
  name: linkwright
  description: Check the site's links with the linkwright that is on the PATH.
  language: system
  entry: linkwright check
  pass_filenames: false
  always_run: true
