//! Eleventy's settings, which are calls as much as values.

use crate::language::data::{self, Data};
use crate::site::generator::build::Build;
use crate::text::regex;

pub(super) struct Config {
    pub settings: Data,
    /// That of the settings and of the project's modules that they import.
    pub code: String,
    /// Each method's name and arguments.
    pub calls: Vec<(String, Vec<Data>)>,
    /// The commands in `package.json`, a line each.
    pub scripts: String,
}

impl Config {
    pub fn read(build: &mut Build) -> Self {
        let mut settings = build.main_settings();
        if let Ok(exports) =
            data::read_script(&build.text(build.settings), build.settings.number(), &|_| None)
        {
            settings.merge(exports["config"].clone());
        }
        let import = regex(r#"(?:from|require\(|import\()\s*["'](\.[^"']+)["']"#);
        let (mut code, mut calls) = (String::new(), Vec::new());
        let mut files = vec![build.settings];
        let mut next = 0;
        while let Some(&file) = files.get(next) {
            let text = build.text(file);
            for found in import.captures_iter(&text) {
                files.extend(
                    build.imported(file, &found[1]).filter(|module| !files.contains(module)),
                );
            }
            build.source(file).is_input = true;
            calls.extend(data::calls(&text, file.number()));
            code += &text;
            next += 1;
        }
        let manifest = build.settings_at("package.json");
        let scripts = manifest["scripts"].entries().iter().filter_map(|(_, script)| script.text());
        Self { settings, code, calls, scripts: scripts.collect::<Vec<_>>().join("\n") }
    }
}
