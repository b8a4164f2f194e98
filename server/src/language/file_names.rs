//! What a file's name says about a language that is not read.

/// Whether a file is the source of pages, by its extension. Only a move reads these unasked.
pub fn is_template_name(file_name: &[u8]) -> bool {
    const EXTENSIONS: &str = "asp aspx astro cshtml ejs erb gohtml handlebars hbs j2 jinja jinja2 jsp \
        liquid mustache njk php phtml svelte tmpl tpl twig vue";
    has_extension_in(file_name, EXTENSIONS)
}

/// The language of a page that people write and linkwright does not read, by its extension.
pub fn unread_language(file_name: &[u8]) -> Option<&'static str> {
    const LANGUAGES: [(&str, &str); 10] = [
        ("Markdown", "md markdown mdown mkd"),
        ("MDX", "mdx"),
        ("Markdoc", "mdoc"),
        ("Quarto or R Markdown", "qmd rmd"),
        ("reStructuredText", "rst"),
        ("AsciiDoc", "adoc asciidoc"),
        ("Org", "org"),
        ("Textile", "textile"),
        ("Pug", "pug jade"),
        ("Haml", "haml slim"),
    ];
    let found = LANGUAGES.iter().find(|(_, extensions)| has_extension_in(file_name, extensions));
    found.map(|&(language, _)| language)
}

pub(super) fn has_extension_in(file_name: &[u8], extensions: &str) -> bool {
    extension(file_name).is_some_and(|extension| {
        extensions.split(' ').any(|known| extension.eq_ignore_ascii_case(known.as_bytes()))
    })
}

fn extension(file_name: &[u8]) -> Option<&[u8]> {
    Some(&file_name[memchr::memrchr(b'.', file_name)? + 1..])
}
