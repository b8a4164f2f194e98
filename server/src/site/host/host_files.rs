//! The files beside a site that tell its host how to serve it.

use std::io;
use std::path::{Path, PathBuf};

use super::Hosting;
use super::cloudflare::NOT_FOUND_PAGE;
use super::jekyll::JEKYLL_MARKDOWN;
use crate::config::Host;
use crate::language::page::has_scheme;
use crate::site::{Files, Kind};

pub(super) const NETLIFY_FILE: &str = "netlify.toml";
pub(super) const VERCEL_FILE: &str = "vercel.json";
const NO_JEKYLL: &str = ".nojekyll";

impl Hosting {
    /// Reads what the host would read for a site at `root`. `Err` names the file and its fault.
    pub fn read_host_files(&mut self, root: &Path, files: &dyn Files) -> Result<(), String> {
        let name = match self.host {
            Some(Host::Netlify) => NETLIFY_FILE,
            Some(Host::Vercel) => VERCEL_FILE,
            Some(Host::GithubPages) => {
                self.host_files.push(root.join(NO_JEKYLL));
                if files.kind(&root.join(NO_JEKYLL)) == Kind::Missing {
                    self.conventions.renders_markdown = true;
                    let indexes = JEKYLL_MARKDOWN.map(|extension| format!("index.{extension}"));
                    self.conventions.index_files.extend(indexes);
                    self.conventions.index_files.push("README.md".into());
                }
                return Ok(());
            }
            Some(Host::CloudflarePages) => {
                self.host_files.push(root.join(NOT_FOUND_PAGE));
                return Ok(());
            }
            _ => return Ok(()),
        };
        self.host_files = places_for(name, root, files);
        // Functions need no settings. A folder with an index page is the site's own.
        let has_functions = |place: &PathBuf| {
            let api = place.with_file_name("api");
            files.kind(&api).is_folder() && files.kind(&api.join("index.html")) == Kind::Missing
        };
        if name == VERCEL_FILE && self.host_files.iter().any(has_functions) {
            self.conventions.reserved.push("/api/");
        }
        let Some(path) =
            self.host_files.last().filter(|path| files.kind(path) == Kind::File).cloned()
        else {
            return Ok(());
        };
        let text = read_text(files, &path).map_err(|error| error.to_string());
        let read = text.and_then(|text| match name {
            NETLIFY_FILE => self.read_netlify(&text),
            _ => self.read_vercel(&text),
        });
        read.map_err(|fault| format!("{}: {fault}", path.display()))
    }
}

/// A host takes a destination without a slash from the root, and not from the path asked for.
pub(super) fn from_root(destination: &str) -> String {
    let is_whole =
        destination.is_empty() || destination.starts_with('/') || has_scheme(destination);
    if is_whole { destination.to_owned() } else { format!("/{destination}") }
}

/// A file of settings as text. A pipe or device is refused, as reading one may never end.
pub fn read_text(files: &dyn Files, path: &Path) -> io::Result<String> {
    if files.kind(path) == Kind::Special {
        return Err(io::Error::other("it is not a regular file"));
    }
    Ok(files.read(path, &mut Vec::new())?.plain_text())
}

/// Where a project's file is looked for: from `start` upwards, until it is found or the top of
/// the repository is reached. Only the last can exist.
pub fn places_for(name: &str, start: &Path, files: &dyn Files) -> Vec<PathBuf> {
    let mut places = Vec::new();
    for folder in start.ancestors() {
        places.push(folder.join(name));
        if [name, ".git"].iter().any(|name| files.kind(&folder.join(name)) != Kind::Missing) {
            break;
        }
    }
    places
}
