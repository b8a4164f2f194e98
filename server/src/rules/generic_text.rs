use super::{Check, Context, Findings, Rule};
use crate::config::Severity;
use crate::language::page::without_passwords;
use crate::text::quoted;

pub static RULE: Rule = Rule {
    name: "generic-text",
    default: Severity::Hint,
    manual: "The link's text says nothing of its target: \"click here\", \"more\", a bare address.

The phrases are `generic` under `[words]`. A link with an `aria-label` or `aria-labelledby` is fine.

Suggestion: the target's heading or title as the text.",
    check: Check::Page(check),
    fixes: |context, finding| Vec::from_iter(context.retitle(finding)),
};

fn check(context: &Context, findings: &mut Findings) {
    for label in context.document.labels().iter() {
        let link = &context.document.page.links[label.link];
        // In Markdown, that is how an address is shown.
        let shows_itself = context.document.language.is_source()
            && link.url.contains(label.text)
            && label.text.contains('.');
        if context.checker.rules.wording.is_generic(label.text)
            && !shows_itself
            && !context.markup.as_ref().is_some_and(|markup| markup.has_accessible_name(link))
        {
            let text = quoted(&without_passwords(label.text));
            let message = format!("the text {text} does not say what the link leads to");
            findings.at_link(label.link, message);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::{check_findings, check_fixes};

    #[test]
    fn only_a_whole_phrase_is_generic() {
        check_findings(
            "generic-text",
            "//- /index.html
            <a href=«#»>Click&nbsp;<b>HERE</b> &raquo;</a> <a href=«/»>https://example.com/a</a>
            <a href=#>More cheese</a> <a href=# aria-label='More on cheese'>more</a>",
        );
    }

    #[test]
    fn configured_phrases_replace_the_english_ones() {
        check_findings(
            "generic-text",
            "//- /index.html
            <a href=«#»>CLIQUEZ LÀ</a> <a href=#>here</a>
            //- /linkwright.toml
            words.generic = ['Cliquez là']",
        );
    }

    #[test]
    fn the_title_stays_text() {
        let site = "//- /index.html
            <a href=a.html>here</a>
            //- /a.html
            <title>Q&amp;A <b></title>";
        check_fixes(site, &["<a href=a.html>Q&amp;A &lt;b&gt;</a>"]);
    }
}
