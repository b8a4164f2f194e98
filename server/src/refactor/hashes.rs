//! Keeps the `integrity` hashes true of the files that a plan edits.

use std::path::{Path, PathBuf};

use foldhash::HashMap;
use rayon::prelude::*;

use crate::language::is_template_name;
use crate::project::write::{FileEdit, Plan};
use crate::site::{Document, FileId, Reader, Site};
use crate::source::real_location;
use crate::text;

/// Adds the edits that renew each hash that is right before the plan.
pub(super) fn renew_hashes(plan: &mut Plan, site: &Site) {
    let real = |path: &Path| real_location(site.files(), path);
    let new_content = |edit: &FileEdit| {
        // Nothing loads a page under a hash.
        site.locate(&edit.path).filter(|&file| !site.is_page(file))?;
        Some((real(&edit.path), edit.new_bytes(site.files()).ok()?))
    };
    let edited: HashMap<PathBuf, Vec<u8>> = plan.edits.iter().filter_map(new_content).collect();
    if edited.is_empty() {
        return;
    }
    let renew = |document: &Document| {
        let changes = (0..document.page.links.len()).filter_map(|link| {
            let (file, integrity) = document.integrity(link)?;
            let bytes = edited.get(&real(&site.absolute_path(file)))?;
            site.fits(file, &integrity)?.then(|| integrity.renewed(bytes))
        });
        FileEdit::of(document, text::combine(changes))
    };
    let edit = |&file: &FileId| {
        let is_template = site.language(file).is_none() && is_template_name(site.file_name(file));
        if !(is_template || site.is_page(file)) || !site.text(file).ok()?.contains("sha") {
            return None;
        }
        let was_known = site.known_outline(file).is_some();
        let edit = Reader::new(site).open(file, renew);
        // A template is no page, so its links must not stay in the site's graph.
        if is_template && !was_known {
            site.forget(file);
        }
        edit.ok()?
    };
    let mut renewals =
        Plan { edits: site.all_files().par_iter().filter_map(edit).collect(), ..Plan::default() };
    renewals.breaks = renewals.settle_aliases(site);
    plan.extend(renewals);
}
