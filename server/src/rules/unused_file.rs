use super::{Check, Checker, Rule, no_fixes};
use crate::config::{FILE_NAME, Severity};
use crate::site::FileId;

pub static RULE: Rule = Rule {
    name: "unused-file",
    default: Severity::Off,
    manual: "No page or stylesheet that can be reached from the entry pages uses the file.

Scripts are not read for links, so what only they load is flagged too: look
before you delete. Hidden files, and those that servers and robots ask for by name (`robots.txt`,
`favicon.ico`, `sitemap.xml`, `CNAME` and the like), are never flagged. Leave others out with
`exclude-path`.",
    check: Check::Reachability(judge),
    fixes: no_fixes,
};

const ASKED_FOR_BY_NAME: [&str; 13] = [
    "robots.txt",
    "favicon.ico",
    "apple-touch-icon.png",
    "sitemap.xml",
    "sitemap.xml.gz",
    "humans.txt",
    "ads.txt",
    "CNAME",
    "_redirects",
    "_headers",
    "netlify.toml",
    "vercel.json",
    FILE_NAME,
];

fn judge(checker: &Checker, file: FileId) -> Option<String> {
    let site = checker.site();
    let is_used = checker.overview.read().reached.as_ref()?.contains_key(&file)
        || site.is_page(file)
        || site.path(file).iter().any(|name| name.as_encoded_bytes().starts_with(b"."))
        || ASKED_FOR_BY_NAME.iter().any(|name| name.as_bytes() == site.file_name(file));
    (!is_used).then(|| "nothing that can be reached from the entry pages uses this file".to_owned())
}

#[cfg(test)]
mod tests {
    #[test]
    fn use_is_followed_through_stylesheets_but_not_from_orphans() {
        crate::fixture::check_findings(
            "unused-file",
            "//- /index.html
            <link rel=stylesheet href=a.css>
            //- /a.css
            a { background: url(used.png) }
            //- /orphan.html
            <img src=lost.png>
            //- /used.png
            //- /robots.txt
            //- /.well-known/security.txt
            //- /lost.png
            «»",
        );
    }
}
