//! The host, by the file of settings that a project keeps for it.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::address::CNAME;
use crate::config::Host;
use crate::site::{FileId, Kind, Site, read_text};
use crate::source::{normalise, project_folders};

/// Of several in one folder the first counts, as its host serves the most paths.
const FILES: [(&str, Host); 5] = [
    ("netlify.toml", Host::Netlify),
    ("wrangler.toml", Host::CloudflarePages),
    ("wrangler.jsonc", Host::CloudflarePages),
    ("wrangler.json", Host::CloudflarePages),
    ("vercel.json", Host::Vercel),
];

/// Where each host's settings name the folder that is served.
const PUBLISHED: [&str; 4] =
    ["/build/publish", "/outputDirectory", "/pages_build_output_dir", "/assets/directory"];

pub(super) struct HostFile {
    pub host: Host,
    pub path: PathBuf,
    pub published: Option<PathBuf>,
    /// Whether a program, or an application in the browser, answers where no file does.
    pub has_fallback: bool,
}

impl HostFile {
    /// The nearest, for the site that is served from `home`.
    pub fn find(site: &Site, home: FileId) -> Option<Self> {
        let folder = site.absolute_path(home);
        for above in project_folders(&folder) {
            let mut files =
                FILES.iter().filter_map(|&(name, host)| Self::read(site, above.join(name), host));
            if let Some(file) = files.find(|file| file.may_serve(&folder)) {
                return Some(file);
            }
        }
        // Other hosts take a CNAME too, and a `_redirects` file shows that it is one of those.
        site.existing_child(home, CNAME.as_bytes())?;
        let path = folder.join(CNAME);
        let pages = Self { host: Host::GithubPages, path, published: None, has_fallback: false };
        site.router().redirects_file(home).is_none().then_some(pages)
    }

    /// Every path at which a file would be found.
    pub fn places(home: &Path) -> impl Iterator<Item = PathBuf> {
        let places =
            project_folders(home).flat_map(|above| FILES.map(|(name, _)| above.join(name)));
        places.chain([home.join(CNAME)])
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// Settings that publish some other folder say nothing of this one, unless it holds their sources.
    fn may_serve(&self, folder: &Path) -> bool {
        let is_elsewhere = |published: &PathBuf| {
            published.is_dir() && !folder.starts_with(published) && !published.starts_with(folder)
        };
        !self.published.as_ref().is_some_and(is_elsewhere)
    }

    fn read(site: &Site, path: PathBuf, host: Host) -> Option<Self> {
        if site.files().kind(&path) != Kind::File {
            return None;
        }
        // A fault in a file whose rules matter is reported when those are read.
        let text = read_text(site.files(), &path).unwrap_or_default();
        let settings: Value = if path.extension()? == "toml" {
            toml::from_str(&text).unwrap_or_default()
        } else {
            jsonc_parser::parse_to_serde_value(&text, &Default::default()).unwrap_or_default()
        };
        let written = |key: &str| settings.pointer(key)?.as_str();
        let base =
            path.with_file_name(written("/build/base").unwrap_or_default().trim_matches('/'));
        let published = PUBLISHED.into_iter().find_map(written);
        let published =
            published.map(|folder| normalise(&base.join(folder.trim_start_matches('/'))));
        let has_program = host == Host::CloudflarePages && written("/main").is_some();
        if has_program && published.is_none() {
            return None;
        }
        let is_application =
            written("/assets/not_found_handling") == Some("single-page-application");
        Some(Self { host, path, published, has_fallback: has_program || is_application })
    }
}
