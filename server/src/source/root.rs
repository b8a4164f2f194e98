//! Finds how far up a site reaches, by where the links go. Only the current folder's being higher
//! still can change the answer.

use std::path::{Path, PathBuf};

use foldhash::HashSet;
use rayon::prelude::*;

use crate::config::FILE_NAME;
use crate::site::{Around, Base, Document, FileId, ROOT, Reader, Site};

/// What lies in the top folder of a project.
const TOP_MARKS: [&str; 4] = [".git", ".hg", ".jj", FILE_NAME];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Access {
    #[default]
    Read,
    /// Links into the folder matter too, but an editor cannot wait for more than a sample.
    Editor,
    /// Every link into the folder matters.
    Edit,
}

/// A folder, and those above it that may be the root of its site.
pub struct Surroundings {
    /// At the highest folder that is looked at.
    outer: Site,
    /// The folder first, the outermost last.
    roots: Vec<FileId>,
    /// The top of the project, or the current folder if that is higher.
    top: Option<PathBuf>,
    access: Access,
}

impl Surroundings {
    /// `open` gives a site at a folder. `None` if nothing above `folder` can be read.
    pub fn of(
        folder: &Path,
        current: &Path,
        access: Access,
        open: impl Fn(&Path) -> Site,
    ) -> Option<Self> {
        let project = project_top(folder);
        let own_tops = project.into_iter().chain(folder.starts_with(current).then_some(current));
        let top = own_tops.min_by_key(|top| top.as_os_str().len());
        let is_own = |above: &Path| top.is_some_and(|top| above.starts_with(top));
        let above = folder.ancestors().skip(1).take_while(|a| is_own(a) || !is_common(a));
        let (outer, start) = above.collect::<Vec<_>>().into_iter().rev().find_map(|highest| {
            let outer = open(highest);
            let start = outer.locate(folder).filter(|&start| outer.kind(start).is_folder())?;
            Some((outer, start))
        })?;

        let mut roots = vec![start];
        for above in outer.ancestors(start) {
            // What lies around a stranger's project must not be drawn into a map or a pack.
            let is_near = is_own(&outer.absolute_path(above))
                || (access != Access::Read && project.is_none());
            let highest = roots[roots.len() - 1];
            // Further up, a folder without pages of its own may hold all of a user's projects.
            let may_be_site = || {
                (is_near && outer.parent(highest) == above)
                    || !outer.sampler().some_pages_in(above, 1).is_empty()
            };
            let around = match access {
                Access::Edit if may_be_site() => Around::Everything,
                Access::Edit | Access::Editor if is_near => Around::Subfolders,
                _ => Around::OwnPages,
            };
            if (is_near && outer.has_home(above))
                || outer.sampler().is_linked_from(highest, above, around)
            {
                roots.push(above);
            }
        }
        Some(Self { outer, roots, top: top.map(Path::to_owned), access })
    }

    /// The root for a job on the folder: itself, unless its links reach a folder above it.
    pub fn root(&self) -> PathBuf {
        self.outer.absolute_path(self.roots[self.by_own_links()])
    }

    /// As [`Self::root`], or for an edit a higher folder whose pages link into that.
    pub fn root_with_referrers(&self) -> PathBuf {
        let mut root = self.roots[self.by_own_links()];
        if self.access != Access::Read && !self.serves_itself(root) {
            for &above in &self.roots {
                if self.outer.lies_in(root, above) && self.is_linked_from(root, above) {
                    root = above;
                }
            }
        }
        self.outer.absolute_path(root)
    }

    /// A root that holds whatever may link to the folder's files.
    pub fn widest_root(&self) -> PathBuf {
        let outer = &self.outer;
        for (index, &root) in self.roots.iter().enumerate() {
            let mut higher = self.roots[index + 1..].iter();
            if higher.clone().any(|&above| outer.has_home(above))
                && self.serves_itself(root)
                && !higher.any(|&above| self.is_linked_from(root, above))
            {
                return outer.absolute_path(root);
            }
        }
        let highest = self.highest_root();
        self.top.clone().filter(|top| highest.starts_with(top)).unwrap_or(highest)
    }

    /// The outermost folder that may be the root.
    pub fn highest_root(&self) -> PathBuf {
        self.outer.absolute_path(self.roots[self.roots.len() - 1])
    }

    fn is_linked_from(&self, folder: FileId, above: FileId) -> bool {
        let around =
            if self.access == Access::Edit { Around::Everything } else { Around::Subfolders };
        self.outer.sampler().is_linked_from(folder, above, around)
    }

    /// Whether a folder has a home page, and more of its links work from it than from above.
    fn serves_itself(&self, folder: FileId) -> bool {
        let outer = &self.outer;
        if !outer.has_home(folder) {
            return false;
        }
        let sample = outer.sampler().sample_links(&outer.sampler().some_pages_below(folder));
        let own = outer.sampler().working_from(folder, &sample);
        let mut higher = self.roots.iter().filter(|&&above| outer.lies_in(folder, above));
        higher.all(|&above| outer.sampler().working_from(above, &sample) < own)
    }

    /// The index of the root that the folder's own links need.
    fn by_own_links(&self) -> usize {
        let Self { outer, roots, .. } = self;
        if roots.len() == 1 {
            return 0;
        }
        let mut files = outer.walk(&roots[..1]).files;
        files.retain(|&file| outer.language(file).is_some_and(|language| language.shows_root()));
        let mut evidence = Climbs::default();
        // Nearly always the first few pages climb all the way, and the rest need not be read.
        for batch in files.chunks(256) {
            let look =
                |reader: &mut Reader, &file| reader.open(file, |d| Climbs::of(d, roots)).ok();
            let found: Vec<_> = batch.par_iter().map_init(|| Reader::new(outer), look).collect();
            for page in found.into_iter().flatten() {
                evidence.highest_climb = evidence.highest_climb.max(page.highest_climb);
                evidence.root_relative.extend(page.root_relative);
            }
            if evidence.highest_climb == roots.len() - 1 {
                break;
            }
        }
        // `/x` says nothing about height, so a higher folder wins only if more of them work there.
        let working = |&index: &usize| {
            let base = Base { web_root: roots[index], ..outer.base(ROOT, None) };
            let urls = evidence.root_relative.iter();
            urls.filter(|url| outer.resolve(&base, url).file().is_some()).count()
        };
        (evidence.highest_climb..roots.len()).rev().max_by_key(working).unwrap_or(0)
    }
}

/// `folder` and those above it that may belong to its project, the innermost first.
pub fn project_folders(folder: &Path) -> impl Iterator<Item = &Path> {
    let top = folder.ancestors().find(|above| above.join(".git").exists());
    folder.ancestors().take_while(move |&above| {
        above == folder || (!is_common(above) && top.is_none_or(|top| above.starts_with(top)))
    })
}

fn project_top(folder: &Path) -> Option<&Path> {
    let mut folders = folder.ancestors().take_while(|above| !is_common(above));
    folders.find(|above| TOP_MARKS.iter().any(|mark| above.join(mark).exists()))
}

/// Whether a folder holds all sorts of things, as a home folder does, and so is no site.
fn is_common(folder: &Path) -> bool {
    let holds = |common: PathBuf| common.starts_with(folder);
    folder.parent().is_none() || holds(std::env::temp_dir()) || dirs::home_dir().is_some_and(holds)
}

#[derive(Default)]
struct Climbs {
    /// The index of the innermost root that holds every file that a relative link reaches.
    highest_climb: usize,
    root_relative: HashSet<String>,
}

impl Climbs {
    fn of(document: &Document, roots: &[FileId]) -> Self {
        let site = document.site;
        let mut evidence = Self::default();
        let has_base = document.page.base.is_some();
        for (_, link, target) in document.links() {
            let (address, _) = link.split_fragment();
            if address.starts_with('/') || address.starts_with("http") {
                if target.local().is_some() {
                    evidence.root_relative.insert(address.to_owned());
                }
            } else if let Some(file) = target.file()
                && (has_base || address.contains(".."))
            {
                let holder = site.ancestors(file).find_map(|a| roots.iter().position(|&r| r == a));
                evidence.highest_climb = evidence.highest_climb.max(holder.unwrap_or(0));
            }
        }
        evidence
    }
}
