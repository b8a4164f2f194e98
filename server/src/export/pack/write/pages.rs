//! Converts the pages, and lists their targets.

use anyhow::{Result, anyhow};
use rayon::prelude::*;

use crate::export::pack::PackJob;
use crate::export::pack::contents::PackedPage;
use crate::export::pack::map::{MapTarget, TargetMap, target_name};
use crate::export::pack::markup::{self, Converted, PageNotes};
use crate::export::pack::medium::Medium;
use crate::site::Reader;

/// Converts every page, and hands each to `finish` on the thread that converted it.
pub(super) fn convert_all<T: Send>(
    job: &PackJob,
    finish: impl Fn(usize, Converted) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    job.progress.begin("Packing", job.contents.pages.len());
    let pages = job.contents.pages.par_iter().enumerate();
    let convert = |readers: &mut Vec<Reader>, (index, page): (usize, &PackedPage)| {
        job.progress.proceed()?;
        let converted = readers[page.place.site]
            .open(page.place.file, |document| markup::convert(job, index, document))
            .map_err(|why| anyhow!("cannot read {} any more: {why}", page.name));
        job.progress.advance();
        finish(index, converted?)
    };
    pages.map_init(|| job.library.readers(), convert).collect()
}

/// `None` unless the user asked for a map.
pub(super) fn map(job: &PackJob, facts: &[PageNotes]) -> Option<TargetMap> {
    if !job.writes_map() {
        return None;
    }
    let mut targets = Vec::new();
    let mut start = 0;
    for (page, facts) in job.contents.pages.iter().zip(facts) {
        let anchors = facts.targets.iter().map(|(anchor, offset)| (Some(&**anchor), *offset));
        for (anchor, offset) in [(None, 0)].into_iter().chain(anchors) {
            let href = page.href(anchor, job.medium);
            let location = if job.medium == Medium::Epub { format!("EPUB/{href}") } else { href };
            let name = target_name(&page.name, anchor);
            targets.push(MapTarget { name, id: 0, offset: start + offset, location });
        }
        // The break between pages counts, so that a page without text has an offset of its own.
        start += facts.length + 1;
    }
    Some(TargetMap::new(job.medium, targets))
}
