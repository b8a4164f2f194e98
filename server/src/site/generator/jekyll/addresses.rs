//! The address that Jekyll's permalinks give a page.

use std::sync::LazyLock;

use regex::Regex;

use super::Jekyll;
use crate::language::markdown::SlugStyle;
use crate::site::generator::build::SourceText;
use crate::site::generator::paths;
use crate::site::generator::settings::{date, fill_pattern};
use crate::text::regex;

impl Jekyll<'_> {
    pub(super) fn address(&self, page: &SourceText) -> Option<String> {
        let style = self.settings["permalink"].text().unwrap_or("date");
        let suffix = match style {
            "date" | "ordinal" | "none" => ":output_ext",
            _ if style == "pretty" || style.ends_with('/') => "/",
            _ if style.ends_with(":output_ext") => ":output_ext",
            _ => "",
        };
        let collection = self.collection(&page.path);
        let stated =
            collection.and_then(|(name, _)| self.settings["collections"][name]["permalink"].text());
        let pattern = match (self.value(page, "permalink").text().or(stated), collection) {
            (Some(pattern), _) => pattern.to_owned(),
            (_, Some(("posts", _))) => match style {
                "date" => "/:categories/:year/:month/:day/:title:output_ext",
                "pretty" => "/:categories/:year/:month/:day/:title/",
                "ordinal" => "/:categories/:year/:y_day/:title:output_ext",
                "none" => "/:categories/:title:output_ext",
                pattern => pattern,
            }
            .to_owned(),
            (_, Some(_)) => format!("/:collection/:path{suffix}"),
            _ if output_extension(&page.path) != ".html" => {
                "/:path/:basename:output_ext".to_owned()
            }
            _ if paths::stem(&page.path) == "index" => "/:path/".to_owned(),
            _ => format!("/:path/:basename{suffix}"),
        };
        fill_pattern(&pattern, |token| self.token(page, token))
    }

    fn token(&self, page: &SourceText, token: &str) -> Option<String> {
        let collection = self.collection(&page.path);
        static SHORT: LazyLock<Regex> = LazyLock::new(|| regex(r"^(\d{4})-0?(\d\d?)-0?(\d\d?)-"));
        let padded =
            |day: &regex::Captures| format!("{}-{:0>2}-{:0>2}-", &day[1], &day[2], &day[3]);
        let stem = paths::stem(&page.path);
        let stem = &*if collection.is_some() { SHORT.replace(stem, padded) } else { stem.into() };
        let undated = if collection.is_some() && date(stem).is_some() {
            stem.get("2000-01-01-".len()..)?
        } else {
            stem
        };
        let title = page.front_matter["slug"].text().unwrap_or(undated);
        let day = || page.front_matter["date"].text().and_then(date).or(date(stem));
        let slugified = |name| SlugStyle::Blackfriday.slug(name);
        Some(match token {
            "path" => collection
                .map_or(paths::split(&page.path).0, |(_, inside)| paths::split_extension(inside).0)
                .to_owned(),
            "basename" => stem.to_owned(),
            "output_ext" => output_extension(&page.path),
            "collection" => collection?.0.to_owned(),
            "name" => slugified(stem),
            "slug" => slugified(title),
            "title" => {
                let words =
                    title.split(|c: char| !c.is_alphanumeric() && !"._~!$&'()+,;=@".contains(c));
                words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
            }
            "year" => day()?[0].to_owned(),
            "short_year" => day()?[0][2..].to_owned(),
            "month" => day()?[1].to_owned(),
            "day" => day()?[2].to_owned(),
            "i_month" => day()?[1].trim_start_matches('0').to_owned(),
            "i_day" => day()?[2].trim_start_matches('0').to_owned(),
            "categories" | "slugified_categories" => {
                let above = page.path.split_once("_posts/").map_or("", |(above, _)| above);
                let above = above.strip_prefix(&self.collections_folder).unwrap_or(above);
                let listed = self.value(page, "categories");
                let words = listed.text().map_or_else(
                    || listed.texts().collect(),
                    |text| Vec::from_iter(text.split_whitespace()),
                );
                let mut all = Vec::new();
                for name in
                    above.split('/').chain(self.value(page, "category").texts()).chain(words)
                {
                    let name =
                        if token == "categories" { name.to_lowercase() } else { slugified(name) };
                    all.extend((!all.contains(&name)).then_some(name));
                }
                all.join("/")
            }
            _ => return None,
        })
    }
}

fn output_extension(path: &str) -> String {
    match paths::split_extension(path).1 {
        _ if paths::is_markdown(path) => ".html".to_owned(),
        "scss" | "sass" => ".css".to_owned(),
        "coffee" => ".js".to_owned(),
        own => format!(".{own}"),
    }
}
