use super::{Check, Context, Findings, Rule};
use crate::config::Severity;
use crate::site::{Form, Target, spelling};

pub static RULE: Rule = Rule {
    name: "directory-slash",
    default: Severity::Hint,
    manual: "The link names a folder without its final slash.

It works, but costs each visitor a redirect. A file without an extension is never flagged. On the web,
a folder is a URL whose server redirects it to itself with a slash.

Safe fix, when the rule is selected: adding the slash.",
    check: Check::Page(check),
    fixes: |context, finding| context.respelled(finding, spelling::slashed_directory),
};

fn check(context: &Context, findings: &mut Findings) {
    let has_answers = !context.site.answers.is_empty();
    let may_lack_it =
        |target| has_answers || matches!(target, Target::File(_, Form::FolderWithoutSlash));
    for (index, ..) in context.document.links().filter(|&(.., target)| may_lack_it(target)) {
        if spelling::slashed_directory(context.document, index).is_some() {
            findings.at_link(index, "this folder lacks its final slash, which costs a redirect");
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_folder_gains_a_slash_and_before_its_query() {
        let site = "//- /index.html
            <a href='docs?a#top'>a</a><a href=docs/>b</a><a href=LICENSE>c</a><a href=.>d</a>
            //- /docs/index.html
            //- /LICENSE";
        let fixed = "safe: <a href='docs/?a#top'>a</a><a href=docs/>b</a><a href=LICENSE>c</a><a href=.>d</a>";
        crate::fixture::check_fixes(site, &[fixed]);
    }
}
