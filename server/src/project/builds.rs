//! The output folders that a walk of the sources passed by.

use std::path::Path;
use std::time::SystemTime;

use anyhow::Result;

use super::{FileNames, Placement, Project};
use crate::site::{FileId, Publication, Site, Walk};

/// What became of the output folders that nobody named.
#[derive(Default)]
pub struct Builds {
    /// Those that are newer than all their sources, each with the file of its project's settings.
    pub fresh: Vec<(FileId, Project)>,
    /// A sentence for each of the others.
    pub notes: Vec<String>,
}

impl Builds {
    /// Leaves out each folder that `is_open` already.
    pub fn open(project: &Project, walk: &Walk, is_open: impl Fn(&Path) -> bool) -> Result<Self> {
        let mut builds = Self::default();
        if walk.outputs.is_empty() {
            return Ok(builds);
        }
        let site = project.site();
        for publication in site.publications_of(&walk.files) {
            let output = site.output_of(publication).filter(|it| walk.outputs.contains(it));
            let Some(output) = output.filter(|&it| !is_open(&site.absolute_path(it))) else {
                continue;
            };
            let name = FileNames::new(site, &project.folder).of(output);
            let why = if !site.index_page(output).is_some_and(|index| site.is_read(index)) {
                "has no home page"
            } else if !is_fresh(site, publication, output) {
                "is older than its sources"
            } else {
                let [output, sources] =
                    [output, publication.folder].map(|it| site.absolute_path(it));
                let built = Placement::of_output(&output, &sources, project);
                builds.fresh.push((publication.settings, built.open(&project.request)?));
                continue;
            };
            builds.notes.push(format!(
                "the output folder {name} {why}, and was not checked: build again, or name it"
            ));
        }
        Ok(builds)
    }
}

fn is_fresh(site: &Site, publication: &Publication, output: FileId) -> bool {
    let modified = |file| -> Option<SystemTime> {
        std::fs::metadata(site.absolute_path(file)).ok()?.modified().ok()
    };
    // A build may give a file that it copies the time of the original.
    let written = site.children(output).into_iter().filter(|&file| site.kind(file).is_served());
    let Some(built) = written.filter_map(modified).max() else { return false };
    // Only its folder shows that a source was moved or deleted.
    let mut folders: Vec<_> = publication.files().map(|(file, _)| site.parent(file)).collect();
    folders.sort_unstable();
    folders.dedup();
    folders.retain(|&folder| !site.lies_in(output, folder));
    let sources = publication.files().map(|(file, _)| file).chain(folders);
    sources.filter_map(modified).all(|changed| changed < built)
}
