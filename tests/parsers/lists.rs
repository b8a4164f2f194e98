//! A list of sources gives entries or an error, and the same however it was saved.

use linkwright::progress::Progress;
use linkwright::source::crawl::list;
use linkwright::source::net::Client;
use url::Url;

use crate::{Shown, random, rounds};

/// No piece makes an index of sitemaps, so nothing is requested.
const PIECES: &str = "use |USE\t|show |\n|\n|\n|\nuse |\nshow |#| |\"|http://a.test/|https://b.test:80|www.c.test|\
    file:///x|//|/|../|\\|:|@|[|%|?|é|😀|\0|\u{a0}|\u{2028}|a.html|javascript:|<|>|<a href=|<a href=a>|<base href=|<!--|\
    <urlset>|<url><loc>|</loc></url>|</urlset>|<![CDATA[|]]>|&amp;|&";

#[test]
fn no_list_panics_leaves_the_web_or_depends_on_its_line_ends() {
    let (client, progress) = (Client::new(&Default::default()).unwrap(), Progress::default());
    let mut entries = 0;
    for seed in 0..rounds() {
        let mut random = fastrand::Rng::with_seed(seed);
        let text = random::text(&mut random, PIECES, 16);
        let own: Url =
            random.choice(["file:///lists/a.txt", "http://a.test/list"]).unwrap().parse().unwrap();
        let _shown_on_panic = Shown(&text);
        let read = |bytes: &[u8]| list::read(bytes, None, &own, &client, &progress).ok();
        let clean = read(text.as_bytes());
        for entry in clean.iter().flatten() {
            assert!(["http", "https", own.scheme()].contains(&entry.url.scheme()));
            entries += 1;
        }
        // A NUL near the start marks a file as binary, by its place.
        if !text.contains('\0') {
            for saved in
                [format!("\u{feff}{text}"), text.replace('\n', "\r\n"), text.replace('\n', "\r")]
            {
                assert_eq!(read(saved.as_bytes()), clean, "{saved:?}");
            }
        }
        read(&text.as_bytes()[..random.usize(..=text.len())]);
    }
    assert!(entries > rounds() / 4);
}
