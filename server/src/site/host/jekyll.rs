//! What Jekyll keeps from visitors when GitHub Pages publishes a branch with no `.nojekyll`.

use crate::language::data::front_matter;
use crate::site::{Document, FileId, Form, ROOT, Target};

/// The extensions that Jekyll renders as Markdown.
pub(super) const JEKYLL_MARKDOWN: [&str; 5] = ["md", "markdown", "mkdown", "mkdn", "mkd"];

impl Document<'_> {
    /// The file or folder that Jekyll would leave out for its name, if a link leads there.
    pub fn hidden_by_jekyll(&self, target: Target) -> Option<FileId> {
        let site = self.site;
        let file = target.file()?;
        let web_root = site.web_root(file);
        let way = std::iter::once(file).chain(site.ancestors(file));
        way.take_while(|&entry| entry != web_root)
            .filter(|&entry| matches!(site.file_name(entry), [b'_' | b'.', ..]))
            .filter(|&entry| !site.is_extra_root(entry))
            .last()
    }

    /// The Markdown file that a link names, if Jekyll would publish only the page made from it.
    pub fn rendered_by_jekyll(&self, target: Target) -> Option<FileId> {
        let site = self.site;
        let Target::File(file, Form::Named) = target else { return None };
        // GitHub Pages points Markdown's own links at the rendered pages.
        if self.language.is_source() {
            return None;
        }
        if !JEKYLL_MARKDOWN.contains(&site.path(file).extension()?.to_str()?) {
            return None;
        }
        let text = super::read_text(site.files(), &site.absolute_path(file)).ok()?;
        front_matter(&text).map(|_| file)
    }

    /// Ask this before the others. A project that is recognised as Jekyll's is judged by its own settings.
    pub fn may_pass_through_jekyll(&self) -> bool {
        self.site.hosting.conventions.renders_markdown
            && !self.base.is_in_repository()
            && self.site.publications_in(ROOT).is_empty()
    }
}
