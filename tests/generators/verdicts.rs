//! Projects as people set them up. A line with the word `bad` has an error, and no other has.

use crate::support::Sandbox;

#[track_caller]
fn assert_verdicts(files: &str) -> Sandbox {
    let site = Sandbox::new(&format!("{files}\n//- /.git/HEAD"));
    let mut expected = Vec::new();
    for file in files.split("//- /").skip(1) {
        let mut lines = file.lines();
        let name = lines.next().unwrap();
        let bad = lines.enumerate().filter(|(_, line)| line.contains("bad"));
        expected.extend(bad.map(|(index, _)| format!("{name}:{}", index + 1)));
    }
    expected.sort();
    assert_eq!(errors(&site, &[]), expected, "{}", site.run(&["check"]).stdout);
    site
}

fn errors(site: &Sandbox, arguments: &[&str]) -> Vec<String> {
    let report = site.run(&[&["check", "--format", "json"], arguments].concat()).json();
    let all = report["findings"].as_array().unwrap().iter();
    let mut errors: Vec<_> = all
        .filter(|finding| finding["severity"] == "error")
        .map(|finding| format!("{}:{}", finding["file"].as_str().unwrap(), finding["line"]))
        .collect();
    errors.sort();
    errors
}

#[test]
fn the_folder_of_pages_can_be_named_and_has_a_home_page() {
    let site = assert_verdicts(
        "//- /mkdocs.yml
        nav: [index.md, listed.md]
        //- /docs/index.md
        [bad](gone.md)
        //- /docs/listed.md
        //- /docs/orphan.md",
    );
    assert_eq!(errors(&site, &["docs"]), ["docs/index.md:1"]);
    assert_eq!(site.findings(&["--select", "orphan-page"]), ["docs/orphan.md:1 orphan-page"]);
}

#[test]
fn settings_that_do_not_parse_are_the_only_error() {
    assert_verdicts(
        "//- /mkdocs.yml
        docs_dir: manual
        nav: bad: :
        //- /manual/index.md
        [a](../a/)",
    );
}

#[test]
fn a_computed_base_path_names_the_key_that_supplies_it() {
    let site = assert_verdicts(
        r#"//- /.vitepress/config.js
        export default { base: process.env.BASE }
        //- /index.md
        <a href="/project/a.html">a</a>
        [bad](gone.md)
        //- /a.md"#,
    );
    assert!(
        site.run(&["check"]).stdout.contains("`base` is computed; give the address as `site-url`")
    );
    assert_eq!(errors(&site, &["--site-url", "https://example.com/project/"]), ["index.md:2"]);
}

#[test]
fn the_blog_of_material_moves_posts_and_their_files() {
    assert_verdicts(
        r#"//- /mkdocs.yml
        site_url: https://example.com/
        plugins: [blog]
        nav: [blog/index.md]
        extra_css: [bad.css]
        //- /docs/index.md
        [a](blog/2024/03/05/first/) [b](blog/archive/2024/) <img src="blog/a.png">
        <img alt="bad" src="blog/posts/a.png">

        [bad](blog/posts/later.md)
        ![bad](no such.png)
        \(E[X](t)\)
        //- /docs/blog/posts/a.png
        //- /docs/blog/posts/a.md
        ---
        date: 2024-03-05
        ---
        # First
        //- /docs/blog/posts/later.md
        ---
        date: 2024-03-06
        draft: true
        ---
        [a](gone.md)"#,
    );
}

#[test]
fn jekyll_takes_patterns_with_a_slash_and_doubts_a_time_of_day() {
    assert_verdicts(
        "//- /_config.yml
        url: https://example.com
        include: [_pages/]
        exclude: [internal/, '*.sh']
        //- /index.md
        [a](/about/) [b](/2020/01/02/late.html) [c]({% post_url 2020-1-5-short %})
        [bad](/internal/a.txt)
        [bad](/tools/run.sh)
        //- /internal/a.txt
        //- /tools/run.sh
        //- /_pages/about.md
        ---
        permalink: /about/
        ---
        //- /_posts/2020-1-5-short.md
        //- /_posts/2020-01-01-late.md
        ---
        date: 2020-01-01 22:00:00 -0800
        ---",
    );
}

#[test]
fn hugo_places_sections_dated_names_and_the_arguments_of_shortcodes() {
    assert_verdicts(
        r#"//- /hugo.toml
        baseURL = "https://example.com/"
        frontmatter.date = [":filename"]
        //- /layouts/shortcodes/picture.html
        <img src="{{ .Get "src" }}">
        //- /content/_index.md
        [a](/care/) [b](/news/img/a.png) [c](/care/hello/) {{< picture src="/news/img/a.png" >}}
        [bad](/other/)
        {{< picture src="/bad.png" >}}
        //- /content/care/_index.md
        ---
        slug: other
        ---
        //- /content/care/2020-01-02-hello.md
        //- /content/posts/img/a.png
        //- /content/posts/_index.md
        ---
        url: /news/
        ---"#,
    );
}

#[test]
fn only_a_component_that_computes_ids_makes_anchors_unknown() {
    assert_verdicts(
        "//- /docusaurus.config.js
        export default {url: 'https://example.com', baseUrl: '/', presets: ['classic']};
        //- /src/Plain.jsx
        export default () => <p id='fixed' />;
        //- /src/List.jsx
        export default ({name}) => <p id={name} />;
        //- /docs/list.mdx
        import List from '@site/src/List';

        [a](#any)
        //- /docs/plain.mdx
        import Plain from '@site/src/Plain';

        [a](#fixed) [b](#wrapped)
        [bad](#any)

        ```mdx-code-block
        ## Wrapped
        ```",
    );
}

#[test]
fn eleventy_is_set_up_by_its_modules_and_data_files_too() {
    assert_verdicts(
        "//- /eleventy.config.js
        import setUp from './set-up.js';
        export default function (config) { setUp(config); return {templateFormats: ['md', 'png']}; }
        //- /set-up.js
        export default (config) => config.addPassthroughCopy('files');
        //- /index.md
        [a](/files/a.txt) ![b](/b.png) [c](/moved/)
        [bad](/other/)
        //- /files/a.txt
        //- /b.png
        //- /other.md
        //- /other.json
        {\"permalink\": \"/moved/\"}",
    );
}

#[test]
fn a_target_keeps_vitepress_from_adding_the_base_path() {
    assert_verdicts(
        r#"//- /.vitepress/config.js
        export default { base: '/p/' }
        //- /index.md
        [a](/p/demo/){target="_self"}
        [bad](/demo/){target="_self"}
        //- /public/demo/index.html"#,
    );
}

#[test]
fn a_book_of_unknown_address_may_link_to_its_neighbours() {
    assert_verdicts(
        "//- /src/SUMMARY.md
        [A](a.md)
        //- /src/a.md
        [a](../std/index.html)
        [bad](std/index.html)",
    );
}

#[test]
fn no_fix_breaks_a_summary_or_a_readme_that_github_shows_too() {
    let site = assert_verdicts(
        "//- /book.toml
        build.create-missing = false
        //- /README.md
        [bad](src/a.md)
        //- /src/SUMMARY.md
        - [A](a.md)
        - [bad](gone.md)
        //- /src/a.md
        {{#include ../README.md}}",
    );
    let before = site.snapshot();
    site.run(&["fix", "--prune"]);
    assert_eq!(site.snapshot(), before);
}

#[cfg(unix)]
#[test]
fn a_symbolic_link_is_judged_where_it_lies() {
    let site =
        Sandbox::new("//- /mkdocs.yml\n//- /README.md\n[a](a.md)\n[b](docs/a.md)\n//- /docs/a.md");
    std::os::unix::fs::symlink("../README.md", site.path("docs/index.md")).unwrap();
    assert_eq!(errors(&site, &[]), ["README.md:2"]);
}

#[test]
fn a_bundlers_variable_is_no_path() {
    assert_verdicts("//- /index.html\n<img src='%PUBLIC_URL%/a.png'>\n<img src='%C3%A4bad.png'>");
}

#[test]
fn a_site_that_vite_only_serves_is_plain_and_several_entries_have_no_router() {
    assert_verdicts(
        "//- /vite.config.js
        export default {}
        //- /index.html
        <a href=about.html>a</a> <a href=cv.pdf>b</a>
        <a href=bad.html>c</a>
        //- /about.html
        //- /cv.pdf",
    );
    assert_verdicts(
        "//- /vite.config.js
        export default {build: {rollupOptions: {input: ['index.html', 'about.html']}}}
        //- /index.html
        <a href=about.html>a</a>
        <a href=/bad/>c</a>
        //- /about.html
        <!doctype html>
        //- /partials/head.html
        <img src=./logo.svg>",
    );
}

#[test]
fn a_move_warns_of_imports_and_routes_that_have_no_extension() {
    let site = Sandbox::new(
        "//- /next.config.js
        export default {}
        //- /app/about/page.tsx
        //- /app/page.tsx
        import Button from '../parts/Button';
        //- /parts/Button.tsx
        //- /lib/menu.ts
        export const menu = [{href: '/about'}];",
    );
    let warnings = |old, new| site.run(&["mv", old, new, "--force"]).stderr;
    assert!(warnings("parts/Button.tsx", "parts/Knob.tsx").contains("app/page.tsx:1: `Button`"));
    assert!(warnings("app/about", "app/team").contains("lib/menu.ts:1: `about`"));
}
