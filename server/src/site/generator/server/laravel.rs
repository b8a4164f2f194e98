//! Laravel.

use super::Server;
use crate::config::GeneratorName;
use crate::language::component::Component;
use crate::site::generator::build::Build;
use crate::site::generator::{Generator, LinkRules};

pub(in crate::site::generator) static GENERATOR: Generator =
    Generator { name: GeneratorName::Laravel, markers: &["artisan"], build };

fn build(build: &mut Build) -> Option<Box<dyn LinkRules>> {
    build.entry("resources/views")?;
    let mut server = Server::new(build, view_path);
    server.add_static_folder(build, "public", "");
    server.shared_folders.extend(["build", "storage", "vendor"].map(str::to_owned));
    for (path, file) in server.add_templates(build, "resources/views", "php", &Component::Php) {
        let name = path.trim_end_matches(".php").trim_end_matches(".blade");
        for name in [name.replace('/', "."), name.to_owned()] {
            build.name(file, name.clone(), &name);
        }
    }
    // The rest is code, and no page.
    for (path, file) in build.own_files(".", "artisan") {
        if path.ends_with(".php") || path.starts_with("resources/") {
            build.source(file);
        }
    }
    Some(Box::new(server))
}

fn view_path(name: &str) -> String {
    format!("{}.blade.php", name.replace('.', "/"))
}
