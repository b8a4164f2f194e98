//! Passwords that a URL parser takes for something else.

use crate::support::Sandbox;

#[test]
fn no_output_shows_a_password_whatever_it_holds() {
    let logins = ["Zq7/xW9", "Zq7?xW9", "Zq7#xW9", "Zq7 xW9", "Zq7@xW9/Zq7", "77/xW9", "/Zq7"];
    let urls = logins.map(|password| format!("https://deploy:{password}@a.test/b"));
    let mut page = String::from(
        "<a href=htp://deploy:Zq7@a.test/>a</a>\n<a href=https://deploy:Zq7 xW9@a.test/>b</a>\n",
    );
    for url in urls {
        page += &format!("<a href=\"{url}\">{url}</a> <a href=gone.html>See {url}</a>\n");
    }
    page += "<a href=http:/deploy:Zq7@a.test/>c</a><a href=https:/deploy:Zq7@a.test/>d</a>";
    let site = Sandbox::new("");
    site.write("index.html", page);

    let formats = ["text", "concise", "json", "markdown", "github", "sarif", "junit"];
    let checks = formats.map(|format| format!("check --hints --format={format}"));
    let others = [
        "links",
        "links --absolute --site-url=https://b.test/ --format=csv",
        "map --format=json",
        "report --sections=status,map,links",
        "refs --from index.html --format=json",
        "index --db=../a.db",
        "check --baseline=../a.json --update-baseline",
    ];
    let is_shown = |text: &str| text.contains("Zq7") || text.contains("xW9");
    for job in checks.iter().map(String::as_str).chain(others) {
        let run = site.run(&job.split(' ').collect::<Vec<_>>());
        assert!(
            run.status < 2 && !is_shown(&run.stdout) && !is_shown(&run.stderr),
            "{job}: {run:?}"
        );
    }
    for file in ["../a.db", "../a.json"] {
        assert!(
            !is_shown(&String::from_utf8_lossy(&std::fs::read(site.path(file)).unwrap())),
            "{file}"
        );
    }
}
