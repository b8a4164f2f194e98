//! The files that reach an Eleventy site as they are.

use super::TEMPLATES;
use crate::language::data::Data;
use crate::site::generator::build::Build;
use crate::site::generator::paths;
use crate::site::generator::publication::Doubt;
use crate::text::regex;

/// `copied` is the argument of `addPassthroughCopy`.
pub(super) fn pass_through(build: &mut Build, input: &str, copied: &Data) {
    copied.texts().for_each(|source| copy(build, input, source, None));
    for (source, target) in copied.entries() {
        copy(build, input, source, target.text().filter(|&target| target != "true"));
    }
    if copied.is_partly_computed() {
        build.add_doubt(Doubt::NewFolders, "a path to copy is computed");
    }
}

/// A template format that is no template language is copied. Commas separate `formats`.
pub(super) fn by_extension(build: &mut Build, input: &str, formats: &str) {
    let formats = formats.replace(',', " ");
    for (path, file) in build.files(input) {
        if path.contains('.')
            && paths::has_extension(&path, &formats)
            && !paths::has_extension(&path, TEMPLATES)
        {
            build.copy(file, &path);
        }
    }
}

/// Styles, scripts and images are often another tool's job.
pub(super) fn by_other_tools(build: &mut Build, input: &str, scripts: &str) {
    let tool = regex(
        r"(?-u:\b)(gulp|grunt|vite|webpack|parcel|rollup|esbuild|sass|postcss|tailwindcss|cpy?|copyfiles|rsync)(?-u:\b)",
    );
    let Some(tool) = tool.find(scripts) else { return };
    build.notes.push(format!("{} may write styles and scripts, and copy files", tool.as_str()));
    build.may_make(r"\.(css|m?js)$");
    for (path, file) in
        build.files(input).into_iter().filter(|(path, _)| !paths::has_extension(path, TEMPLATES))
    {
        build.redirect(&path, file);
    }
}

/// `source` is a file, a folder or a glob, from the project's folder.
fn copy(build: &mut Build, input: &str, source: &str, target: Option<&str>) {
    let source = paths::join(&[source.trim_end_matches('/')]);
    let input = paths::join(&[input, "/"]);
    let in_place = |path: &str| path.strip_prefix(&input).unwrap_or(path).to_owned();
    if let Some(star) = source.find(['*', '{']) {
        let (folder, glob) = (paths::split(&source[..star]).0, paths::globs([&*source]));
        for (path, file) in build.files(folder) {
            let path = format!("{folder}{path}");
            if glob.is_match(&path) {
                build.copy(
                    file,
                    &target.map_or_else(
                        || in_place(&path),
                        |target| paths::join(&[target, paths::split(&path).1]),
                    ),
                );
            }
        }
        return;
    }
    let address = target.map_or_else(|| in_place(&source), |target| paths::join(&[target]));
    match build.entry(&source) {
        Some(file) if build.site.kind(file).is_served() => build.copy(file, &address),
        // It may be a package's, or be written before the build.
        _ if source.starts_with("node_modules") || build.entry(&source).is_none() => {
            if !address.is_empty() {
                build.may_make_below(&address);
            }
        }
        _ => build.copy_folder(&source, &address),
    }
}
