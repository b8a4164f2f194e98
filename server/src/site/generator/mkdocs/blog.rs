//! Material's blog.

use crate::language::data::Data;
use crate::language::markdown::slug;
use crate::site::generator::build::{Build, SourceText};
use crate::site::generator::paths;
use crate::site::generator::settings::date;

/// Paths are from the folder of pages.
pub(super) struct Blog<'a> {
    options: &'a Data,
    pub folder: &'a str,
    /// With its slash.
    posts: String,
}

impl<'a> Blog<'a> {
    pub fn new(build: &mut Build, options: &'a Data) -> Self {
        let folder = options["blog_dir"].text().unwrap_or("blog");
        let posts = options["post_dir"].text().unwrap_or("{blog}/posts").replace("{blog}", folder);
        build.make(folder);
        for list in ["archive/", "category/", "page/", "author/"] {
            build.may_make_below(&paths::join(&[folder, list]));
        }
        Self { options, folder, posts: paths::join(&[&posts, "/"]) }
    }

    /// The path that a file among the posts is copied to.
    pub fn asset_path(&self, path: &str) -> Option<String> {
        Some(paths::join(&[self.folder, path.strip_prefix(&self.posts)?]))
    }

    /// The path that a post is built as.
    pub fn post_path(&self, page: &SourceText) -> Option<String> {
        let file = page.path.strip_prefix(&self.posts)?;
        let front = &page.front_matter;
        let [year, month, day] = date(front["date"].text().or(front["date"]["created"].text())?)?;
        let heading = || page.text.lines().find_map(|line| line.strip_prefix("# "));
        let title = front["title"].text().or_else(heading).unwrap_or(paths::stem(file));
        let name = front["slug"].text().map_or_else(|| slug(title.trim()), str::to_owned);
        let day_format = self.options["post_url_date_format"].text().unwrap_or("yyyy/MM/dd");
        let path = self.options["post_url_format"]
            .text()
            .unwrap_or("{date}/{slug}")
            .replace(
                "{date}",
                &day_format.replace("yyyy", year).replace("MM", month).replace("dd", day),
            )
            .replace("{slug}", &name)
            .replace("{file}", paths::stem(file))
            .replace(
                "{categories}",
                &front["categories"].texts().next().map(slug).unwrap_or_default(),
            );
        Some(paths::join(&[self.folder, &format!("{path}.md")]))
    }
}
