//! Follows a request through remaps, redirects and rewrites to the file that answers it.

use std::sync::Arc;

use mime_guess::mime;
use url::Url;

use super::cloudflare::{CloudflareRules, NOT_FOUND_PAGE};
use super::jekyll::JEKYLL_MARKDOWN;
use super::{Route, Routes, netlify, with_path};
use crate::config::Host;
use crate::language::redirects;
use crate::site::outline::MOST_REDIRECTS;
use crate::site::{Base, FileId, Form, ROOT, Site, Target};
use crate::text::Span;

pub(in crate::site) struct Served<'a> {
    pub target: Target,
    /// The last rule that changed the answer.
    route: Option<&'a Route>,
    is_loop: bool,
    /// The URL that the redirects end at, if a rule was followed.
    pub end: Option<Url>,
}

/// Finds the file for a path as the site's host does.
#[derive(Clone, Copy)]
pub struct Router<'a> {
    pub(super) site: &'a Site,
}

impl Site {
    pub fn router(&self) -> Router<'_> {
        Router { site: self }
    }
}

impl<'a> Router<'a> {
    /// What the server answers for `url`, which a page with this base wrote as `written`.
    pub(in crate::site) fn serve(self, base: &Base, written: &str, url: Url) -> Served<'a> {
        match self.site.hosting.remapped(&url) {
            Some(url) => {
                self.serve_from(base.web_root, base.web_root, url).indirect(Form::Indirect)
            }
            None => self.serve_from(base.mount_for(written), base.web_root, url),
        }
    }

    /// The last rule that a link passes on its way.
    pub fn detour(self, base: &Base, written: &str) -> Option<&'a Route> {
        self.serve_by_rules(base, written)?.route
    }

    /// A rule in the loop that a link is caught in, if it is.
    pub fn redirect_loop(self, base: &Base, written: &str) -> Option<&'a Route> {
        self.serve_by_rules(base, written).filter(|served| served.is_loop)?.route
    }

    /// `None` where there are no rules.
    fn serve_by_rules(self, base: &Base, written: &str) -> Option<Served<'a>> {
        if self.routes(base.web_root).is_empty() {
            return None;
        }
        Some(self.serve(base, written, base.join(written).ok()?))
    }

    /// Whether some rule answers for paths in the folder that `written` names.
    pub fn has_rules_below(self, base: &Base, written: &str) -> bool {
        base.join(written).is_ok_and(|url| self.routes(base.web_root).has_any_below(url.path()))
    }

    /// The `_redirects` file that is deployed with `web_root`, whether or not the host reads it.
    pub fn redirects_file(self, web_root: FileId) -> Option<FileId> {
        let name = redirects::FILE_NAME.as_bytes();
        self.folders_at(web_root, "/")
            .into_iter()
            .find_map(|folder| self.site.existing_child(folder, name))
    }

    /// Whether the host takes its rules from `file`.
    pub fn is_redirects_file(self, file: FileId) -> bool {
        self.site.hosting.reads_redirects()
            && self.redirects_file(self.site.web_root(file)) == Some(file)
    }

    fn serve_from(self, mount: FileId, web_root: FileId, mut url: Url) -> Served<'a> {
        let Some(path) = self.site.hosting.path_within(&url) else {
            return Target::External.into();
        };
        let routes = self.routes(web_root);
        let found = self.look_up(mount, path);
        if routes.is_empty() && self.site.hosting.host != Some(Host::Vercel) {
            return found.into();
        }
        if mount != web_root {
            // A relative link has its path from the root, and the rules have theirs from `/`.
            let folder = self.site.hosting.url_of(self.site.path(web_root));
            let rest = url.path().strip_prefix(folder.path()).filter(|rest| rest.starts_with('/'));
            let Some(rest) = rest else { return found.into() };
            url.set_path(&format!("{}{}", self.site.hosting.url.path(), &rest[1..]));
        }
        self.follow(routes, web_root, url, found)
    }

    /// `named` is what the path finds as it stands.
    fn follow(self, routes: &'a Routes, root: FileId, mut url: Url, named: Target) -> Served<'a> {
        // What lies on another host is not asked here: the rule's own destination is.
        let look_up =
            |url: &Url| self.site.hosting.path_within(url).map(|path| self.look_up(root, path));
        let rewritten = |url: &Url| match look_up(url) {
            Some(Target::File(file, _))
                if self.lacks_html_names() && url.path().ends_with(".html") =>
            {
                Target::Missing(file)
            }
            found => found.unwrap_or(Target::Unknown),
        };
        let is_served = |url: &Url| !matches!(rewritten(url), Target::Missing(_));
        let mut last = None;
        let mut form = Form::Indirect;
        let mut known = Some(named);
        for _ in 0..=MOST_REDIRECTS {
            if self.site.hosting.host == Some(Host::Vercel) {
                url.set_path(&self.site.hosting.conventions.normalised(url.path()));
                known = None;
            }
            let Some(found) = known.take().or_else(|| look_up(&url)) else {
                return Served::by(last, Target::Unknown).at(url);
            };
            let Some((route, destination)) = routes.first(&url, found.file().is_some(), is_served)
            else {
                if let Some(clean) = self.redirected_into_rule(routes, root, found, &url) {
                    url = clean;
                    continue;
                }
                return match last {
                    Some(_) => Served::by(last, found).indirect(form).at(url),
                    None if found.file() == named.file() => named.into(),
                    None => found.into(),
                };
            };
            let Ok(mut next) = url.join(&destination) else { return Target::Unknown.into() };
            let target = match route.status {
                300..400 => {
                    if next.query().is_none() && route.passes_query_on() {
                        next.set_query(url.query());
                    }
                    // The destination's fragment takes the place of the link's.
                    form = if next.fragment().is_some() { Form::Unanchored } else { form };
                    if next.fragment().is_none() {
                        next.set_fragment(url.fragment());
                    }
                    url = next;
                    last = Some(route);
                    continue;
                }
                // An application's page is no answer for an image or a script.
                200 if route.is_catch_all()
                    && found.file().is_none()
                    && is_asset(&url)
                    && !is_asset(&next) =>
                {
                    return Served::by(last, found);
                }
                200 if let Some(clean) =
                    self.redirected_into_rule(routes, root, rewritten(&next), &next) =>
                {
                    url = clean;
                    last = Some(route);
                    continue;
                }
                // A rewrite that changes nothing leaves the link a direct one.
                200 if last.is_none() && next.path() == url.path() && !route.is_catch_all() => {
                    return if found.file() == named.file() { named } else { found }.into();
                }
                200 => {
                    form = if route.is_catch_all() { Form::Unanchored } else { form };
                    rewritten(&next)
                }
                404 if found.file().is_none() => return Served::by(last, found),
                404 | 410 | 451 => found.local().map_or(found, Target::Missing),
                _ => Target::Unknown,
            };
            return Served { end: last.and(Some(url)), ..Served::by(Some(route), target) }
                .indirect(form);
        }
        Served { is_loop: true, ..Served::by(last, Target::Unknown) }
    }

    /// With `cleanUrls`, Vercel stores `about.html` as `about`, and only a visitor is redirected.
    fn lacks_html_names(self) -> bool {
        let hosting = &self.site.hosting;
        hosting.host == Some(Host::Vercel) && hosting.conventions.drops_extension
    }

    /// Cloudflare Pages sends `/about.html` on to `/about`, where a rule may be waiting.
    fn redirected_into_rule(
        self,
        routes: &Routes,
        root: FileId,
        found: Target,
        url: &Url,
    ) -> Option<Url> {
        if self.site.hosting.host != Some(Host::CloudflarePages) {
            return None;
        }
        let file = found.file()?;
        let clean = self.site.is_page(file).then(|| self.site.url_below(root, file))?;
        (clean.path() != url.path() && routes.first(&clean, true, |_| true).is_some())
            .then_some(clean)
    }

    fn routes(self, web_root: FileId) -> &'a Routes {
        self.site
            .node(web_root)
            .routes
            .get_or_init(|| Box::new(Routes::new(self.all_routes(self.redirects_file(web_root)))))
    }

    /// The rules for a generator's sources. Its build may add a `404.html`, which ends Cloudflare's
    /// fallback to the home page, the one rule there that is not forced.
    pub(in crate::site) fn routes_of(self, file: Option<FileId>) -> Routes {
        let mut all = self.all_routes(file);
        if self.site.hosting.host == Some(Host::CloudflarePages) {
            all.retain(|route| route.is_forced);
        }
        Routes::new(all)
    }

    /// The rules of a `_redirects` file, if the host reads that, then those in the host's settings.
    fn all_routes(self, file: Option<FileId>) -> Vec<Arc<Route>> {
        let hosting = &self.site.hosting;
        let mut all = Vec::new();
        // A file that cannot be read, or a line that is ignored, is a finding of its own.
        if let Some(file) = file
            && hosting.reads_redirects()
            && let Ok(text) = super::read_text(self.site.files(), &self.site.absolute_path(file))
        {
            let lines = self.lines_of(file, &text).into_iter();
            all.extend(lines.filter_map(|(_, route)| route.ok()).map(Arc::new));
        }
        all.extend_from_slice(&hosting.routes);
        all
    }

    /// The rule on each line of a `_redirects` file. `Err` says why the host ignores the line.
    pub fn lines_of(self, file: FileId, text: &str) -> Vec<(Span, Result<Route, &'static str>)> {
        let host = self.site.hosting.host;
        let lines = redirects::lines(text);
        if host != Some(Host::CloudflarePages) {
            let route = |line| netlify::route_of_line(text, &line, host);
            return lines.map(|(span, line)| (span, line.and_then(route))).collect();
        }
        let folder = self.site.parent(file);
        let top = self.site.extra_root_of(file).map_or(folder, |_| ROOT);
        let has_page = |folder| self.site.served_child(folder, NOT_FOUND_PAGE.as_bytes()).is_some();
        let mut rules = CloudflareRules::new(self.folders_at(top, "/").into_iter().any(has_page));
        lines.map(|(span, _)| (span, rules.route(&text[span]))).collect()
    }

    /// The files and missing paths that answer where `file` would, so that the links to them may
    /// lead elsewhere once it comes or goes. `None` if there is no telling which links those are.
    pub fn stand_ins(self, file: FileId, is_folder: bool) -> Option<Vec<FileId>> {
        let web_root = self.site.web_root(file);
        let has_detours = !self.site.hosting.mounts.is_empty() || !self.routes(web_root).is_empty();
        if is_folder && has_detours {
            return None;
        }
        if !has_detours && !self.site.hosting.has_clean_urls() {
            return Some(Vec::new());
        }
        let mut named = self.site.hosting.url_of(self.site.path(file));
        if let Some((stem, extension)) = named.path().rsplit_once('.')
            && JEKYLL_MARKDOWN.contains(&extension)
            && self.site.hosting.conventions.renders_markdown
        {
            named.set_path(&format!("{stem}.html"));
        }
        let with_either_slash = |url: Url| {
            ["", "/"].map(|slash| {
                with_path(&url, &format!("{}{slash}", url.path().trim_end_matches('/')))
            })
        };
        let urls = self.site.hosting.spellings(&named).into_iter().flat_map(with_either_slash);
        urls.map(|url| self.serve_from(ROOT, web_root, url).target.local()).collect()
    }
}

impl<'a> Served<'a> {
    fn by(route: Option<&'a Route>, target: Target) -> Self {
        Self { target, route, is_loop: false, end: None }
    }

    fn at(self, end: Url) -> Self {
        Self { end: Some(end), ..self }
    }

    fn indirect(self, form: Form) -> Self {
        match self.target {
            Target::File(_, Form::Unanchored) => self,
            Target::File(file, _) => Self { target: Target::File(file, form), ..self },
            _ => self,
        }
    }
}

impl From<Target> for Served<'_> {
    fn from(target: Target) -> Self {
        Self::by(None, target)
    }
}

fn is_asset(url: &Url) -> bool {
    mime_guess::from_path(url.path()).first().is_some_and(|kind| {
        [mime::IMAGE, mime::FONT, mime::AUDIO, mime::VIDEO].contains(&kind.type_())
            || matches!(
                kind.subtype().as_str(),
                "css" | "javascript" | "json" | "pdf" | "zip" | "wasm" | "font-woff"
            )
    })
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use crate::config::SiteOptions;
    use crate::fixture::locate;
    use crate::site::{Change, Hosting, ReadScope, Retention, Site};
    use crate::source::{Disk, Overlay};

    /// What the home page's one link leads to, in a live site, once the file `new` has appeared.
    fn after_adding(options: &str, link: &str, new: &str) -> Option<String> {
        let root = tempfile::tempdir().unwrap();
        let (root, files) = (root.path(), Arc::new(Overlay::new(Arc::new(Disk))));
        let page = format!("<a href={link}>");
        let texts = [
            ("index.html", &*page),
            ("a.html", ""),
            ("public/x", ""),
            ("_redirects", "/old /a.html"),
        ];
        for (path, text) in texts {
            files.set(&root.join(path), text.into());
        }
        let mut options: SiteOptions = toml::from_str(options).unwrap();
        options.extra_root.iter_mut().for_each(|extra| extra.folder = root.join(&extra.folder));
        let (hosting, filter) = (Hosting::new(&options), Default::default());
        let site = Site::new(
            root.into(),
            files.clone(),
            hosting,
            filter,
            ReadScope::default(),
            Retention::Live,
        );
        let target = || {
            site.name(site.outline(locate(&site, "index.html")).unwrap().edges[0].target)
                .into_owned()
        };
        target();
        files.set(&root.join(new), "".into());
        (site.refresh(&root.join(new)) == Change::Absorbed).then(target)
    }

    #[test]
    fn a_new_file_takes_over_the_links_to_its_url() {
        assert_eq!(
            after_adding("host = 'netlify'", "/about/", "about.html").unwrap(),
            "about.html"
        );
        assert_eq!(after_adding("host = 'netlify'", "/old", "old.html").unwrap(), "old.html");
        assert_eq!(
            after_adding("extra-root = ['public']", "/b.png", "public/b.png").unwrap(),
            "public/b.png"
        );
        assert_eq!(after_adding("", "/old", "_redirects"), None);
    }
}
