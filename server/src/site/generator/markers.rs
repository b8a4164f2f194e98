//! The files that show a folder to hold a site generator's sources, whose Markdown is not GitHub's.

/// Each is followed by the extension of a script or of a file of settings.
const STEMS: [&str; 15] = [
    ".eleventy",
    ".gitbook",
    "_config",
    "_quarto",
    "astro.config",
    "docfx",
    "docusaurus.config",
    "eleventy.config",
    "gatsby-config",
    "hugo",
    "mkdocs",
    "next.config",
    "nuxt.config",
    "svelte.config",
    "zensical",
];
const EXTENSIONS: [&str; 9] = ["cjs", "js", "json", "mjs", "mts", "toml", "ts", "yaml", "yml"];
const NAMES: [&str; 6] =
    [".vitepress", ".vuepress", "_sidebar.md", "book.toml", "conf.py", "mint.json"];

/// The markers that name one folder of sources: how each starts, its key, and the default.
const WITH_OWN_FOLDER: [(&str, &str, &str); 3] =
    [("mkdocs.", "docs_dir", "docs"), ("zensical.", "docs_dir", "docs"), ("book.", "src", "src")];

/// These build applications too, whose other Markdown is only about their code.
const FRAMEWORKS: [&str; 5] = ["astro.", "gatsby-", "next.", "nuxt.", "svelte."];
const FOLDERS_OF_FRAMEWORKS: [&str; 9] =
    ["_posts", "app", "blog", "content", "data", "pages", "posts", "public", "src"];

pub(in crate::site) fn is_marker(name: &str) -> bool {
    let (stem, extension) = name.rsplit_once('.').unwrap_or_default();
    NAMES.contains(&name) || (STEMS.contains(&stem) && EXTENSIONS.contains(&extension))
}

/// The folders of sources, from a folder with entries of these `names`. `read` gives a file there.
pub(in crate::site) fn source_folders(
    names: &[&str],
    read: impl Fn(&str) -> Option<String>,
) -> Vec<String> {
    let has = |name| names.contains(&name);
    let is_hugo_or_zola = has("content")
        && ["config.toml", "config.yaml", "archetypes", "layouts"].into_iter().any(has);
    let is_github_pages = has("CNAME") && !has(".nojekyll");
    let mut folders = Vec::from_iter((is_hugo_or_zola || is_github_pages).then(String::new));
    for &marker in names.iter().filter(|name| is_marker(name)) {
        if let Some((_, key, usual)) =
            WITH_OWN_FOLDER.iter().find(|(start, ..)| marker.starts_with(start))
        {
            folders
                .push(value_of(key, &read(marker).unwrap_or_default()).unwrap_or(usual).to_owned());
        } else if FRAMEWORKS.iter().any(|start| marker.starts_with(start)) {
            folders.extend(FOLDERS_OF_FRAMEWORKS.map(String::from));
        } else if marker != "conf.py" || has("index.rst") || has("index.md") {
            folders.push(String::new());
        }
    }

    folders
}

/// The path in a line `key: path` or `key = "path"`.
fn value_of<'a>(key: &str, settings: &'a str) -> Option<&'a str> {
    let rest = settings
        .lines()
        .find_map(|line| line.strip_prefix(key)?.trim_start().strip_prefix([':', '=']))?;
    Some(rest.split('#').next()?.trim().trim_matches(['"', '\'']))
}
