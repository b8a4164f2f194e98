//! Moves in a site where a URL is not simply a file's path. The resolver is asked what each link
//! will lead to, in the site as it will be.

use std::sync::Arc;

use foldhash::HashSet;

use crate::language::FileRole;

use super::{Future, MovedFiles, Moves, Outlook, starts_to_climb_out};
use crate::language::page::Link;
use crate::language::redirects::placeholders;
use crate::site::{Base, Document, FileId, Form, ROOT, Reader, Route, Style, Target};
use crate::source::Overlay;
use crate::text;

impl Moves<'_> {
    /// Does nothing for a site that a plain server serves.
    pub(super) fn foresee(&mut self) {
        let site = self.site;
        let is_rules = |&file: &FileId| {
            site.role(file) == Some(FileRole::HostRules) && site.router().is_redirects_file(file)
        };
        let rules: Vec<FileId> = site.all_files().iter().copied().filter(is_rules).collect();
        if rules.is_empty() && site.hosting.is_plain() {
            return;
        }
        let pairs = self.absolute_pairs();
        let future_over = |files| site.over(Arc::new(MovedFiles::new(files, &pairs)));
        let arrivals = pairs.iter().filter_map(|(_, new)| site.locate(new));
        let shadowed: HashSet<_> = arrivals
            .flat_map(|new| site.router().stand_ins(new, false).unwrap_or_default())
            .collect();

        // Other links will pass through the rules as they are once repaired.
        self.future =
            Some(Future { site: future_over(site.shared_files()), shadowed: shadowed.clone() });
        let edited = Overlay::new(site.shared_files());
        for file in rules {
            let repaired = |document: &Document| {
                let is_direct = |link: &Link| {
                    site.router().detour(&document.base, &link.url).is_none() || !link.is_judged()
                };
                let repairs =
                    self.repairs(document).into_iter().filter(|(link, _)| is_direct(link));
                text::apply(document.text, &text::combine(repairs.filter_map(|(_, edits)| edits)).0)
            };
            if let Ok(text) = Reader::new(site).open(file, repaired) {
                edited.set(&site.absolute_path(file), text.into());
            }
        }
        self.future = Some(Future { site: future_over(Arc::new(edited)), shadowed });
    }

    /// The rules in the host's own settings, which are not edited, whose destinations move.
    pub fn stranded_routes(&self) -> Vec<&Route> {
        let site = self.site;
        let Some(future) = &self.future else { return Vec::new() };
        let home = site.graph().home_pages().first().copied().unwrap_or(ROOT);
        let before = site.base(home, None);
        let after = future.site.base(self.in_future(future, home), None);
        let is_stranded = |route: &&Route| {
            let names = placeholders(&route.destination).map(|(at, _)| at);
            let start = names.chain(route.destination.find('$')).min();
            let url = &route.destination[..start.unwrap_or(route.destination.len())];
            let Some(target) = site.resolve(&before, url).local() else { return false };
            self.new_path(site.path(target)).is_some()
                && future.site.resolve(&after, url).local() != Some(self.in_future(future, target))
        };
        site.hosting.routes.iter().map(|route| &**route).filter(is_stranded).collect()
    }

    /// What becomes of a link that leads to a file.
    pub(super) fn outlook(
        &self,
        future: &Future,
        before: &Base,
        after: &Base,
        written: &str,
        (file, form): (FileId, Form),
    ) -> Outlook {
        let is_indirect = |form| matches!(form, Form::Indirect | Form::Unanchored);
        let is_touched = before.url != after.url
            || is_indirect(form)
            || future.shadowed.contains(&file)
            || self.new_path(self.site.path(file)).is_some();
        if !is_touched || form == Form::Itself {
            return Outlook::Holds;
        }
        let wanted = self.in_future(future, file);
        let reaches = |url: &str| match future.site.resolve(after, url) {
            Target::File(found, way) => found == wanted && (is_indirect(form) || !is_indirect(way)),
            _ => false,
        };
        if reaches(written) && !starts_to_climb_out(&before.url, &after.url, written) {
            return Outlook::Holds;
        }
        let asked =
            if Style::of(written) == Style::Relative { before.join(written).ok() } else { None };
        let same = asked.map(|asked| Style::Relative.spell(&after.url, &asked, written));
        // Only a plain redirect means the same as a link to where it leads.
        let is_redirect =
            self.site.router().detour(before, written).is_some_and(|route| route.status != 200);
        let may_go_direct = !is_indirect(form) || (form == Form::Indirect && is_redirect);
        let direct = may_go_direct.then(|| future.site.respell(after, written, wanted));
        let working = same.into_iter().chain(direct).find(|url| reaches(url));
        working.map_or(Outlook::Breaks, Outlook::Needs)
    }

    fn in_future(&self, future: &Future, file: FileId) -> FileId {
        self.in_site(&future.site, file).unwrap_or(ROOT)
    }
}
