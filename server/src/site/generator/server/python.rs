//! Django and Flask, where each package may have a `static` and a `templates` folder.

use std::collections::BTreeSet;

use super::Server;
use crate::config::GeneratorName;
use crate::language::component::Component;
use crate::site::generator::build::{Build, Found};
use crate::site::generator::{Generator, LinkRules};
use crate::text::regex;

pub(in crate::site::generator) static DJANGO: Generator =
    Generator { name: GeneratorName::Django, markers: &["manage.py"], build: django };
pub(in crate::site::generator) static FLASK: Generator =
    Generator { name: GeneratorName::Flask, markers: &["templates"], build: flask };

fn django(build: &mut Build) -> Option<Box<dyn LinkRules>> {
    if !build.text(build.settings).contains("django") && build.settings != build.folder {
        return None;
    }
    let files = build.own_files(".", "manage.py");
    let mut server = with_folders(build, &files);
    let is_own = |package: &str| {
        let marker = format!("{package}/__init__.py");
        files.iter().any(|(path, _)| path.ends_with(&marker))
    };
    let installed = regex(r#"["']([a-z_][\w.]*)["']\s*[,\]]"#);
    for (_, file) in files.iter().filter(|it| it.0.contains("settings") && it.0.ends_with(".py")) {
        for name in installed.captures_iter(&build.text(*file)) {
            if !name[1].split('.').next().is_some_and(is_own) {
                server.shared_folders.extend(name[1].split('.').map(str::to_owned));
            }
        }
    }
    server.shared_folders.extend(["admin", "django", "registration"].map(str::to_owned));
    Some(Box::new(server))
}

fn flask(build: &mut Build) -> Option<Box<dyn LinkRules>> {
    let scripts = build.files_where(".", |path| path.ends_with(".py"));
    let code: String = scripts.iter().map(|&(_, file)| build.text(file)).collect();
    if !code.contains("from flask ") && !code.contains("import flask") {
        return None;
    }
    // A blueprint is a part of the application around it.
    let mut around =
        build.site.ancestors(build.folder).flat_map(|it| build.site.publications_in(it));
    if !code.contains("Flask(") && around.any(|outer| outer.generator == GeneratorName::Flask) {
        return None;
    }
    let files = build.own_files(".", "manage.py");
    let mut server = with_folders(build, &files);
    let extension = regex(r"flask_(\w+)");
    server.shared_folders.extend(extension.captures_iter(&code).map(|name| name[1].to_owned()));
    server.shared_folders.extend(["admin", "security"].map(str::to_owned));
    Some(Box::new(server))
}

fn with_folders(build: &mut Build, files: &[Found]) -> Server {
    let folders = |name: &str| -> BTreeSet<String> {
        let folder = |(path, _): &Found| {
            let names: Vec<_> = path.split('/').collect();
            let at =
                names.iter().position(|own| matches!(*own, "static" | "templates" | "jinja2"))?;
            (names[at] == name).then(|| names[..=at].join("/"))
        };
        files.iter().filter_map(folder).collect()
    };
    let mut server = Server::new(build, str::to_owned);
    for folder in folders("static") {
        server.add_static_folder(build, &folder, "static");
    }
    for folder in folders("templates").into_iter().chain(folders("jinja2")) {
        server.add_templates(build, &folder, "html htm xml txt jinja jinja2 j2", &Component::Jinja);
    }
    server
}
