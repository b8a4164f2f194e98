//! Repairs the links that the other configured sites have into the one that changes.

use std::path::{Path, PathBuf};

use anyhow::Result;
use url::Url;

use crate::language::page::{Link, UrlParts};
use crate::progress::Progress;
use crate::project::write::Plan;
use crate::project::{Placement, Project, Request, Settings, place};
use crate::refactor::last_check::{Intent, broken_links};
use crate::refactor::moves::combined;
use crate::refactor::moves::{LinkRepair, Moves, Outlook};
use crate::refactor::planner::Planner;
use crate::refactor::rename::NewNames;
use crate::site::{Document, FileId, Form, ROOT, Site, Style, Target};
use crate::source::relative_name;
use crate::text::quoted;

pub(super) struct OtherSites<'a> {
    /// The site that changes.
    site: &'a Site,
    others: Vec<Project>,
    /// A sentence for each that could not be opened.
    unopened: Vec<String>,
    folder: &'a Path,
    progress: &'a Progress,
}

impl<'a> OtherSites<'a> {
    pub(super) fn open(
        site: &'a Site,
        request: &'a Request,
        progress: &'a Progress,
    ) -> Result<Self> {
        let settings = Settings::load(site.root(), request)?;
        let mut others = Vec::new();
        let mut unopened = Vec::new();
        for other in &settings.sites {
            // A site that is not built yet has no links.
            let Some(root) = other.site.root.as_ref().filter(|root| root.is_dir()) else {
                continue;
            };
            let url = other.site.site_url.as_ref();
            let own_url = site.hosting.public_url();
            let is_neighbour = match root.strip_prefix(site.root()) {
                // A folder of this site is repaired with it, unless it is served somewhere else.
                Ok(inside) => {
                    // One that has this site's own address only inherited it.
                    url.zip(own_url).filter(|(url, own)| url.0 != **own).is_some_and(|(url, _)| {
                        let as_folder = site.hosting.url_of(inside);
                        url.0.as_str().trim_end_matches('/')
                            != as_folder.as_str().trim_end_matches('/')
                    }) && root != site.root()
                }
                Err(_) => own_url.is_some() || site.root().starts_with(root),
            };
            if !is_neighbour {
                continue;
            }
            let open = |all: Vec<Placement>| all.into_iter().map(|one| one.open(request)).collect();
            match place(root, &settings, request).and_then(open) {
                Ok(mut projects) => others.append(&mut projects),
                Err(fault) => {
                    let name = relative_name(root, &request.folder);
                    unopened.push(format!("the links in {name} cannot be repaired: {fault:#}"));
                }
            }
        }
        Ok(Self { site, others, unopened, folder: &request.folder, progress })
    }

    /// Whether a file in the folder of the site that changes is a neighbour's.
    pub(super) fn have(&self, file: FileId) -> bool {
        self.others.iter().map(Project::site).any(|other| {
            let path = self.site.absolute_path(file);
            path.starts_with(other.root()) && self.is_own(other, &path)
        })
    }

    /// Whether `path` is a neighbour's own. Where one site lies in the other, the inner one has it.
    fn is_own(&self, neighbour: &Site, path: &Path) -> bool {
        if neighbour.root().starts_with(self.site.root()) {
            path.starts_with(neighbour.root())
        } else {
            !path.starts_with(self.site.root())
        }
    }

    /// `pairs` are the absolute paths of the `moves`.
    pub(super) fn plan_moves(&self, moves: &Moves, pairs: &[(PathBuf, PathBuf)]) -> Result<Plan> {
        self.for_each(|other| {
            // A site whose folder holds the moving files has them as its own too.
            let inside =
                |path: &Path| path.strip_prefix(other.site().root()).ok().map(Path::to_owned);
            let own: Vec<_> =
                pairs.iter().filter_map(|(old, new)| inside(old).zip(inside(new))).collect();
            let own = (!own.is_empty()).then(|| Moves::new(other.site(), &own));
            self.plan_in(other, |document| {
                let mut repairs = own.as_ref().map(|own| own.repairs(document)).unwrap_or_default();
                for (link, url) in self.links_into_site(document) {
                    let edits = match moves.outlook_from_outside(&url) {
                        Outlook::Holds => continue,
                        Outlook::Needs(new) => url.join(&new).ok().and_then(|new| {
                            let new =
                                Style::of(&link.url).spell(&document.base.url, &new, &link.url);
                            document.rewrite(link, &new)
                        }),
                        Outlook::Breaks => None,
                    };
                    repairs.push((link, edits));
                }
                repairs
            })
        })
    }

    pub(super) fn plan_rename(&self, names: &NewNames) -> Result<Plan> {
        let site = self.site;
        let base = self.site.base(ROOT, None);
        self.for_each(|other| {
            self.plan_in(other, |document| {
                let mut links = Vec::new();
                for (link, url) in self.links_into_site(document) {
                    links.push((link, site.resolve(&base, url.as_str())));
                }
                for (link, target) in document.page.links.iter().zip(&document.targets) {
                    let file = target
                        .file()
                        .and_then(|file| site.locate(&document.site.absolute_path(file)));
                    links.extend(file.map(|file| (link, Target::File(file, Form::Named))));
                }
                let repair = |(link, target)| {
                    Some((link, Some(names.in_link(document, link, site, target)?)))
                };
                links.into_iter().filter_map(repair).collect()
            })
        })
    }

    fn for_each(&self, plan_for: impl Fn(&Project) -> Result<Plan>) -> Result<Plan> {
        let mut plan = Plan { breaks: self.unopened.clone(), ..Plan::default() };
        for other in &self.others {
            plan.extend(plan_for(other)?);
        }
        Ok(plan)
    }

    fn plan_in(
        &self,
        other: &Project,
        repairs: impl for<'d> Fn(&'d Document<'d>) -> Vec<LinkRepair<'d>> + Sync,
    ) -> Result<Plan> {
        let files = self.documents_of(other);
        let mut planner = Planner::new(other.site(), self.folder, self.progress);
        self.progress.begin("Repairing links from another site", files.len());
        planner.edit_each(&files, |document, notes| {
            let repairs = repairs(document);
            // The last check cannot follow a link from one site into another.
            for (link, _) in repairs.iter().filter(|(_, edits)| edits.is_none()) {
                let note = format!("{} cannot be rewritten", quoted(&link.url));
                notes.breaks.push((link.span.start, note));
            }
            Ok(combined(repairs))
        })?;
        Ok(planner.finish())
    }

    /// The last check, for the links within each of the other sites.
    pub(super) fn broken_links(&self, plan: &Plan, intent: Intent) -> Result<Vec<String>> {
        let Self { folder, progress, .. } = self;
        let mut broken = Vec::new();
        for other in &self.others {
            let files = self.documents_of(other);
            broken.extend(broken_links(plan, intent, other.site(), &files, folder, progress)?);
        }
        Ok(broken)
    }

    fn documents_of(&self, other: &Project) -> Vec<FileId> {
        let mut files = other.documents();
        files.retain(|&file| self.is_own(other.site(), &other.site().absolute_path(file)));
        files
    }

    /// The links of another site's document whose URLs this site serves.
    fn links_into_site<'d>(
        &self,
        document: &'d Document<'d>,
    ) -> impl Iterator<Item = (&'d Link<'d>, Url)> {
        let own = &self.site.hosting;
        let other = &document.site.hosting;
        let is_served_here = move |url: &Url| {
            // Of two sites on one host, the one with the longer path answers.
            let is_others =
                other.path_within(url).is_some() && other.url.path().len() >= own.url.path().len();
            own.public_url().is_some() && own.path_within(url).is_some() && !is_others
        };
        let links = document.page.links.iter().zip(&document.targets);
        links
            .filter(|(link, target)| {
                matches!(target, Target::External | Target::Missing(_))
                    && !UrlParts::new(&link.url).is_pathless()
            })
            .filter_map(move |(link, _)| {
                Some((link, document.base.join(&link.url).ok().filter(is_served_here)?))
            })
    }
}
