//! Requests with credentials never end their own session.

use crate::server::Server;
use crate::support::Sandbox;

const NOTE: &str = "a sign-out link, which is never requested with credentials";

fn members_area() -> Server {
    let home = "<a href=/users/sign_out>Bye</a> <a href=/leave><img src=/door.txt alt=''></a>\
        <a href=/leave>Log out</a> <a href=/quit title='Sign out'></a> <a href=/hop>Hop</a> <a href=/a>A</a>";
    let mut pages = vec![("/", home), ("/hop", "302 /?action=logout"), ("/a", "/leave")];
    pages.extend(
        ["/users/sign_out", "/leave", "/quit", "/?action=logout", "/door.txt"]
            .map(|path| (path, "")),
    );
    Server::site(&pages)
}

#[test]
fn a_crawl_with_credentials_leaves_sign_out_links_alone_and_says_so() {
    let server = members_area();
    let plain = server.url("/");
    let with_password = plain.replace("//", "//ann:secret@");
    for source in [&[&*plain, "-HCookie: id=1"][..], &[&with_password]] {
        for job in [
            "check",
            "check --external",
            "links --slash-directory",
            "pack -o a.epub",
            "index --db=a.db --external",
        ] {
            let arguments: Vec<_> = job.split(' ').chain(source.iter().copied()).collect();
            let run = Sandbox::new("").run(&arguments).succeeds();
            assert!(format!("{run:?}").contains(NOTE), "{job}: {run:?}");
            assert_eq!(server.take_paths(), ["/", "/a", "/door.txt", "/hop"], "{job}");
        }
    }
}

#[test]
fn they_are_checked_without_credentials_or_when_named() {
    let server = members_area();
    let sandbox = Sandbox::new("");
    sandbox.run(&["check", &server.url("/")]).succeeds();
    assert_eq!(server.take_paths().len(), 8);
    sandbox.run(&["check", &server.url("/users/sign_out"), "-HCookie: id=1"]).succeeds();
    assert_eq!(server.take_paths(), ["/users/sign_out"]);
}

#[test]
fn another_hosts_headers_do_not_reach_them_either() {
    let other = members_area();
    let [by_url, by_text, by_redirect] =
        ["/users/sign_out", "/leave", "/hop"].map(|path| other.url(path));
    let page =
        format!("<a href={by_url}>a</a><a href={by_text}>Log off</a><a href={by_redirect}>b</a>");
    let crawled = Server::site(&[("/", &page)]);
    let site = Sandbox::new("");
    site.write("index.html", page);
    site.write("linkwright.toml", format!("[host-headers.'{}']\nCookie = 'id=1'", other.url("")));
    for source in [".", &crawled.url("/")] {
        let run = site.run(&[
            "check",
            source,
            "--external",
            "--allow-private",
            "--config=linkwright.toml",
        ]);
        assert!(run.succeeds().stdout.contains(&format!("3 URLs not checked: {NOTE}")));
        assert_eq!(other.take_paths(), ["/hop"]);
    }
}
