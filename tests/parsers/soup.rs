//! Holds the tokenizer to html5ever's, whose tree builder decides where raw text starts.

use std::cell::RefCell;

use html5ever::tokenizer::{self as reference, BufferQueue, TagKind, TokenSink, TokenSinkResult};
use html5ever::tree_builder::{TreeBuilder, TreeBuilderOpts};
use linkwright::language::html::{Dialect, TokenKind, Tokenizer, value};
use markup5ever_rcdom::{Handle, RcDom};

type StartTag = (String, Vec<(String, String)>);

const TAGS: [&str; 25] = [
    "a", "A", "p", "div", "b", "img", "br", "table", "td", "li", "script", "SCRIPT", "style",
    "title", "textarea", "xmp", "iframe", "noembed", "noframes", "noscript", "template", "base",
    "x-y", "scripts", "font",
];
const SCRAPS: [&str; 44] = [
    "<",
    ">",
    "</",
    "/>",
    "/",
    "=",
    "\"",
    "'",
    " ",
    "\n",
    "\r\n",
    "\r",
    "\t",
    "\x0c",
    "\0",
    "é",
    "text",
    "<!--",
    "-->",
    "--!>",
    "--",
    "-",
    "<!",
    "<!-",
    "<!>",
    "<!-->",
    "<?",
    "<!doctype ",
    "<![CDATA[",
    "]]>",
    "&amp;",
    "&amp",
    "&#x41",
    "&copy=",
    "&notit;",
    "&",
    " href=",
    " HREF='a'",
    " id=\"b\"",
    " src=c",
    "{{",
    "`",
    "<script ",
    "</script ",
];
/// Each is well nested: misnested foreign content is a documented exception.
const ISLANDS: [&str; 6] = [
    "<svg><style><a href=in-style></a></style><title><b>x</b></title><use href=u /></svg>",
    "<svg><![CDATA[ > <a href=no> ]]><script href=s /><g/></svg>",
    "<svg><foreignObject><textarea><a href=no></textarea></foreignObject></svg>",
    "<math><mi><style><a href=no></style></mi><style><mn>1</mn></style></math>",
    "<math><annotation-xml encoding=text/html><xmp><a></xmp></annotation-xml></math>",
    "<svg/><title><a href=no></title>",
];

#[test]
fn start_tags_and_attributes_are_html5evers() {
    let mut tags = 0;
    for seed in 0..crate::rounds() {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut piece = || match random.u8(..10) {
            0 | 1 => format!("<{}>", random.choice(TAGS).unwrap()),
            2 => format!("<{}", random.choice(TAGS).unwrap()),
            3 | 4 => format!("</{}>", random.choice(TAGS).unwrap()),
            _ => random.choice(SCRAPS).unwrap().to_owned(),
        };
        let soup: String = (0..seed % 80).map(|_| piece()).collect();
        let island = ISLANDS.get(seed as usize % 12).unwrap_or(&"");
        let text = format!("{island}{soup}");
        let expected = by_html5ever(&text);
        assert_eq!(by_tokenizer(&text), expected, "{text:?}");
        tags += expected.len() as u64;
    }
    assert!(tags > crate::rounds() * 2);
}

/// The scanner passes over plain tags by a shorter way, which must end where the long one does.
#[test]
fn the_scanner_finds_every_id_that_the_tokenizer_does() {
    let pieces = "<b>|</b>|<b class=\"|<a class=\"c\">|\">|\"|<p id=a>|<p id=b |>|<|</|<script>|</script>|<style class=\"c\">|</style>|\
        <title>|</title>|<svg>|</svg>|<xmp>|</xmp>|<![CDATA[|]]>|<{a>|<~ |</b c=\"|<!--|-->|some text";
    let pieces: Vec<_> = pieces.split('|').collect();
    for seed in 0..crate::rounds() {
        let mut random = fastrand::Rng::with_seed(seed);
        let text: String = (0..40).map(|_| *random.choice(&pieces).unwrap()).collect();
        let ids = by_tokenizer(&text)
            .into_iter()
            .flat_map(|(_, attributes)| attributes)
            .filter(|(name, _)| name == "id");
        let anchors = linkwright::language::html::scan(&text, Dialect::Html).anchors;
        assert!(
            anchors
                .iter()
                .map(|anchor| &*anchor.name)
                .eq(ids.map(|(_, id)| id).collect::<Vec<_>>()),
            "{text:?}"
        );
    }
}

fn by_tokenizer(text: &str) -> Vec<StartTag> {
    let name = |written: &str| written.to_ascii_lowercase().replace('\0', "\u{fffd}");
    let (mut tokenizer, mut tags) = (Tokenizer::new(text, Dialect::Html), Vec::new());
    while let Some(token) = tokenizer.next() {
        if token.kind == TokenKind::StartTag {
            let mut attributes: Vec<(String, String)> = Vec::new();
            for attribute in &tokenizer.tag.attributes {
                let key = name(&text[attribute.name_span]);
                if attributes.iter().all(|(earlier, _)| *earlier != key) {
                    attributes.push((key, value::decode(&text[attribute.value]).into_owned()));
                }
            }
            let written = text[token.span.start + 1..]
                .split(|c: char| c.is_ascii_whitespace() || "/>".contains(c))
                .next();
            tags.push((name(written.unwrap()), attributes));
        }
    }
    tags
}

fn by_html5ever(text: &str) -> Vec<StartTag> {
    // Links in `<noscript>` count, as they do for a visitor without scripts.
    let options = TreeBuilderOpts { scripting_enabled: false, ..TreeBuilderOpts::default() };
    let recorder = Recorder(TreeBuilder::new(RcDom::default(), options), RefCell::default());
    let (tokenizer, input) =
        (reference::Tokenizer::new(recorder, Default::default()), BufferQueue::default());
    input.push_back(text.into());
    while !matches!(tokenizer.feed(&input), html5ever::TokenizerResult::Done) {}
    tokenizer.end();
    tokenizer.sink.1.take()
}

struct Recorder(TreeBuilder<Handle, RcDom>, RefCell<Vec<StartTag>>);

impl TokenSink for Recorder {
    type Handle = Handle;

    fn process_token(&self, token: reference::Token, line: u64) -> TokenSinkResult<Handle> {
        if let reference::Token::TagToken(tag) = &token
            && tag.kind == TagKind::StartTag
        {
            let attributes =
                tag.attrs.iter().map(|a| (a.name.local.to_string(), a.value.to_string()));
            self.1.borrow_mut().push((tag.name.to_string(), attributes.collect()));
        }
        self.0.process_token(token, line)
    }

    fn adjusted_current_node_present_but_not_in_html_namespace(&self) -> bool {
        self.0.adjusted_current_node_present_but_not_in_html_namespace()
    }
}
