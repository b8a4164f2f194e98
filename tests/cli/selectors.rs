//! A renamed id keeps its style.

use crate::support::Sandbox;

const RENAME: &[&str] = &["mv", "index.html#fab", "#1st"];

fn site(other_page: &str, style: &str) -> Sandbox {
    Sandbox::new(&format!(
        "//- /index.html\n<link rel=stylesheet href=a.css><style>{style}</style><p id=fab>
        //- /other.html\n<link rel=stylesheet href=a.css>{other_page}
        //- /a.css\n@import 'b.css';\n//- /b.css\n#fab {{ color: #fab }}"
    ))
}

#[test]
fn selectors_that_can_only_mean_the_id_follow() {
    let site = site("<p id=else>", "p:not(#fab), #fab-2 { fill: #fab }");
    site.run(RENAME).succeeds();
    assert!(site.read("index.html").contains(r"p:not(#\000031 st), #fab-2 { fill: #fab }"));
    assert_eq!(site.read("b.css"), r"#\000031 st { color: #fab }");
}

#[test]
fn a_selector_that_may_mean_more_stops_the_rename() {
    for (other_page, style, place) in [
        ("<p id=fab>", "", "b.css:1"),
        ("<p id=1st>", "", "b.css:1"),
        ("", "[href='#fab'] { top: 0 }", "index.html:1"),
    ] {
        let site = site(other_page, style);
        let before = site.snapshot();
        site.run(RENAME).is_refused(place);
        assert_eq!(site.snapshot(), before);
    }
}
