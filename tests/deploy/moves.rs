use crate::support::{Run, Sandbox};

/// Moves, and makes sure that the site is whole afterwards.
#[track_caller]
fn mv(site: &Sandbox, old: &str, new: &str) -> Run {
    let run = site.run(&["mv", old, new]).succeeds();
    assert_eq!(site.findings(&[]), [""; 0]);
    run
}

fn site(settings: &str, files: &str) -> Sandbox {
    Sandbox::new(&format!("//- /linkwright.toml\n{settings}\n{files}"))
}

#[test]
fn clean_urls_stay_clean() {
    let site = site(
        "host = 'netlify'",
        "//- /index.html
        <a href=/about#top></a><a href=about/></a><a href=about.html></a>
        //- /about.html
        <a href=contact></a><a href=/></a>
        //- /contact.html",
    );
    mv(&site, "about.html", "team/people.html");
    assert_eq!(
        site.read("index.html"),
        "<a href=/team/people#top></a><a href=team/people/></a><a href=team/people.html></a>"
    );
    assert_eq!(site.read("team/people.html"), "<a href=../contact></a><a href=/></a>");
    mv(&site, "team/people.html", "team/index.html");
    assert_eq!(
        site.read("index.html"),
        "<a href=/team/#top></a><a href=team/></a><a href=team/index.html></a>"
    );
}

#[test]
fn a_link_keeps_its_page_when_another_takes_over_its_url() {
    let site = site(
        "host = 'github-pages'",
        "//- /index.html\n<a href=/docs></a>\n//- /docs/index.html\n//- /a.html",
    );
    mv(&site, "a.html", "docs.html");
    assert_eq!(site.read("index.html"), "<a href=/docs/></a>");
}

#[test]
fn destinations_are_repaired_and_links_to_their_sources_stay() {
    let site = site(
        "host = 'netlify'",
        "//- /index.html
        <a href=/old></a><a href=/news/a></a><a href=/news/b></a><a href=/blog/former></a>
        //- /blog/index.html
        //- /blog/a.html
        <a href=former></a><a href=away></a>
        //- /blog/b.html
        //- /_redirects
        /old  /blog/a  301
        /blog/former /old
        /blog/away https://example.org/
        /news/*  /blog/:splat",
    );
    mv(&site, "blog", "posts");
    let rules = "/old  /posts/a  301\n/blog/former /old\n/blog/away https://example.org/\n/news/*  /posts/:splat";
    assert_eq!(site.read("_redirects"), rules);
    assert_eq!(site.read("posts/a.html"), "<a href=../blog/former></a><a href=../blog/away></a>");
    // No rule leads to this page any more, so the link goes straight there.
    mv(&site, "posts/b.html", "b.html");
    mv(&site, "posts/index.html", "posts/start.html");
    assert_eq!(site.read("_redirects"), rules);
    assert_eq!(
        site.read("index.html"),
        "<a href=/old></a><a href=/news/a></a><a href=/b></a><a href=/blog/former></a>"
    );
}

#[test]
fn what_cannot_be_repaired_is_named() {
    let site = site(
        "host = 'netlify'\nremap = ['^https://cdn.example.com/ /']",
        "//- /index.html
        <a href=https://cdn.example.com/a.html></a>
        //- /a.html
        //- /netlify.toml
        redirects = [{ from = '/old', to = '/a' }, { from = '/other', to = '/' }]",
    );
    site.run(&["mv", "a.html", "b.html"]).is_refused("index.html:1");
    let said = site.run(&["mv", "a.html", "b.html", "--force"]).succeeds().stderr;
    assert!(
        said.contains("index.html:1") && said.contains("netlify.toml") && said.contains("`/old`"),
        "{said}"
    );
    assert!(!said.contains("/other"));
    assert_eq!(site.read("index.html"), "<a href=https://cdn.example.com/a.html></a>");
}

#[test]
fn files_move_into_and_within_an_extra_root() {
    let site = site(
        "extra-root = ['public']",
        "//- /index.html\n<img src=/a.png><img src=img/b.png>\n//- /a.png\n//- /public/img/b.png",
    );
    mv(&site, "a.png", "public/a.png");
    mv(&site, "public/img", "public/pictures");
    assert_eq!(site.read("index.html"), "<img src=/a.png><img src=pictures/b.png>");
    site.run(&["mv", "public", "static"]).is_refused("extra root");
}

#[test]
fn nothing_outside_the_root_is_edited() {
    let site = site(
        "root = 'www'\nextra-root = ['more']",
        "//- /www/index.html\n//- /www/a.html\n//- /more/b.html\n<a href=/a.html></a><a href=/INDEX.html></a>",
    );
    let before = site.read("more/b.html");
    for command in [&["fix"][..], &["mv", "www/a.html", "www/c.html"]] {
        let run = site.run(command);
        assert!(run.stderr.contains("b.html"), "{run:?}");
        assert_eq!(site.read("more/b.html"), before);
    }
}

#[test]
fn a_site_map_has_the_urls_that_visitors_see() {
    let site = site(
        "host = 'cloudflare-pages'\nsite-url = 'https://example.com/'\nextra-root = ['public=/more']",
        "//- /index.html\n<a href=about></a><a href=more/page></a>\n//- /about.html\n//- /public/page.html",
    );
    let map = site.run(&["map", ".", "--format", "xml"]).succeeds().stdout;
    let mut urls: Vec<_> = map
        .split("<loc>https://example.com")
        .skip(1)
        .filter_map(|rest| rest.split('<').next())
        .collect();
    urls.sort_unstable();
    assert_eq!(urls, ["/", "/about", "/more/page"]);
}

#[test]
fn a_site_within_the_site_is_repaired_and_searched_too() {
    let site = |inner: &str| {
        Sandbox::new(&format!(
            "//- /linkwright.toml
            site-url = 'https://a.test/'
            site = [{{ root = 'www' }}, {{ root = 'www/docs'{inner} }}]
            //- /www/a.html
            //- /www/docs/index.html
            <a href=https://a.test/a.html></a>
            //- /www/docs/menu.js
            go('https://a.test/a.html')"
        ))
    };
    for site in [site(""), site(", site-url = 'https://docs.a.test/'")] {
        let run = site.run(&["mv", "www/a.html", "www/b.html"]).succeeds();
        assert_eq!(site.read("www/docs/index.html").trim(), "<a href=https://a.test/b.html></a>");
        assert!(run.stderr.contains("menu.js:1"), "{run:?}");
    }
}

#[test]
fn another_site_that_cannot_be_opened_is_named_and_stops_the_move() {
    let site = Sandbox::new(
        "//- /linkwright.toml
        site = [{ root = 'p', site-url = 'https://a.test/' }, { root = 'q', host = 'vercel' }]
        //- /p/a.html
        //- /q/vercel.json
        {",
    );
    site.run(&["mv", "p/a.html", "p/b.html"]).is_refused("the links in q cannot be repaired");
    site.run(&["mv", "p/a.html", "p/b.html", "--force"]).succeeds();
    assert!(site.path("p/b.html").exists());
}
