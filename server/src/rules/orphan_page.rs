use super::{Check, Checker, Rule, no_fixes};
use crate::config::Severity;
use crate::language::is_paperwork;
use crate::site::FileId;

pub static RULE: Rule = Rule {
    name: "orphan-page",
    default: Severity::Off,
    manual: "No chain of links leads to the page from the entry pages.

The entry pages are `entry`, else the root's index page, and also `404.html` and the README. Pages that only link to each
other are orphans too. A page that merely redirects is labelled as such, since it is usually kept for
links from outside. To keep a page, put `<!-- linkwright-ignore orphan-page -->` before its first tag.",
    check: Check::Reachability(judge),
    fixes: no_fixes,
};

fn judge(checker: &Checker, file: FileId) -> Option<String> {
    let is_reached = checker.overview.read().reached.as_ref()?.contains_key(&file);
    let site = checker.site();
    if is_reached || !site.is_page(file) || is_paperwork(site.path(file)) {
        return None;
    }
    let is_stub = checker.site().outline(file)?.redirect.is_some();
    let noun = if is_stub { "redirect stub" } else { "page" };
    Some(format!("no chain of links leads to this {noun} from the entry pages"))
}

#[cfg(test)]
mod tests {
    use crate::fixture::{check_findings, check_messages};

    #[test]
    fn pages_that_only_reach_each_other_are_orphans() {
        check_findings(
            "orphan-page",
            "//- /start.html
            <a href=docs/>a</a>
            //- /docs/index.html
            //- /404.html
            //- /a.html
            «»<a href=b.html>b</a>
            //- /b.html
            «»<a href=a.html>a</a>
            //- /kept.html
            <!-- linkwright-ignore orphan-page --><html>
            //- /linkwright.toml
            entry = ['start.html']",
        );
    }

    #[test]
    fn a_redirect_stub_is_labelled() {
        let site = "//- /index.html
            //- /old.html
            <meta http-equiv=refresh content=0;url=/>
            //- /linkwright.toml
            select = ['orphan-page']";
        check_messages(
            site,
            &["no chain of links leads to this redirect stub from the entry pages"],
        );
    }
}
