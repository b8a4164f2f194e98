//! Tag and attribute names as integers, so that matching one needs no lower-case copy.

/// The last 16 bytes of a name, in lower case. A name of up to 15 bytes equals no other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Name(u128);

impl Name {
    pub const fn new(name: &str) -> Self {
        let mut packed = Self(0);
        let mut at = 0;
        while at < name.len() {
            packed = packed.pushed(name.as_bytes()[at].to_ascii_lowercase());
            at += 1;
        }
        packed
    }

    /// The name that `bytes` start with and its length, if it is a few lower-case letters. Most
    /// are, and this takes them in one step. It lets `{` pass for a letter, as no known name has one.
    #[inline(always)]
    pub(super) fn short(bytes: &[u8; 8]) -> Option<(Self, usize)> {
        let word = u64::from_be_bytes(*bytes);
        let others = (word & 0xe0e0_e0e0_e0e0_e0e0) ^ 0x6060_6060_6060_6060;
        let length = others.leading_zeros() as usize / 8;
        (1..8).contains(&length).then(|| (Self(u128::from(word >> (64 - 8 * length))), length))
    }

    pub(super) const fn pushed(self, lower_case: u8) -> Self {
        Self(self.0 << 8 | lower_case as u128)
    }

    /// An element that has no content and no end tag.
    pub fn is_void(self) -> bool {
        matches!(
            self,
            AREA | BASE
                | BASEFONT
                | BGSOUND
                | BR
                | COL
                | EMBED
                | FRAME
                | HR
                | IMAGE
                | IMG
                | INPUT
                | KEYGEN
                | LINK
                | META
                | PARAM
                | SOURCE
                | TRACK
                | WBR
        )
    }

    pub fn is_heading(self) -> bool {
        matches!(self, H1 | H2 | H3 | H4 | H5 | H6)
    }

    /// An element whose start ends a paragraph.
    pub fn is_block(self) -> bool {
        self.is_heading()
            || matches!(
                self,
                ADDRESS
                    | ARTICLE
                    | ASIDE
                    | BLOCKQUOTE
                    | CENTER
                    | DD
                    | DETAILS
                    | DIALOG
                    | DIR
                    | DIV
                    | DL
                    | DT
                    | FIELDSET
                    | FIGCAPTION
                    | FIGURE
                    | FOOTER
                    | FORM
                    | HEADER
                    | HGROUP
                    | HR
                    | LI
                    | LISTING
                    | MAIN
                    | MENU
                    | NAV
                    | OL
                    | P
                    | PRE
                    | SEARCH
                    | SECTION
                    | SUMMARY
                    | TABLE
                    | UL
                    | XMP
            )
    }

    pub fn is_table_part(self) -> bool {
        matches!(self, TABLE | CAPTION | THEAD | TBODY | TFOOT | TR | TD | TH)
    }

    /// An element whose content is text, however much it looks like markup.
    #[inline]
    pub fn holds_raw_text(self) -> bool {
        matches!(
            self,
            IFRAME | NOEMBED | NOFRAMES | PLAINTEXT | SCRIPT | STYLE | TEXTAREA | TITLE | XMP
        )
    }
}

macro_rules! names {
    ($($name:ident)*) => { $(pub const $name: Name = Name::new(stringify!($name));)* };
}

names! {
    A ADDRESS AREA ARTICLE ASIDE AUDIO B BASE BASEFONT BGSOUND BIG BLOCKQUOTE BODY BR BUTTON CAPTION
    CENTER CODE COL DATALIST DD DEL DESC DETAILS DIALOG DIR DIV DL DT EM EMBED FEIMAGE FIELDSET FIGCAPTION
    FIGURE FONT FOOTER FOREIGNOBJECT FORM FRAME H1 H2 H3 H4 H5 H6 HEAD HEADER HGROUP HR HTML I
    IFRAME IMAGE IMG INPUT INS KBD KEYGEN LABEL LI LINK LISTING MAIN MALIGNMARK MATH MENU META MGLYPH MI
    MN MO MS MTEXT NAV NOBR NOEMBED NOFRAMES NOSCRIPT OBJECT OL OPTION P PARAM PICTURE PLAINTEXT PRE Q RUBY S
    SAMP SCRIPT SEARCH SECTION SELECT SMALL SOURCE SPAN STRIKE STRONG STYLE SUB SUMMARY SUP SVG TABLE TBODY TD
    TEMPLATE TEXTAREA TFOOT TH THEAD TITLE TR TRACK TT U UL VAR VIDEO WBR XMP
}

names! {
    ANIMATE ANIMATEMOTION ANIMATETRANSFORM FILTER LINEARGRADIENT MPATH PATTERN RADIALGRADIENT SET
    TEXTPATH USE
}

names! {
    ACTION ALT BACKGROUND CHARSET CITE COLOR CONTENT DATA ENCODING FACE FORMACTION HREF ID IMAGESRCSET
    DOWNLOAD HREFLANG NAME POSTER PROPERTY REL SHADOWROOTMODE SIZE SRC SRCDOC SRCSET TARGET TYPE
    CLASS FOR HEIGHT INTEGRITY LANG WIDTH
}

pub const ANNOTATION_XML: Name = Name::new("annotation-xml");
pub const ARIA_LABEL: Name = Name::new("aria-label");
pub const ARIA_LABELLEDBY: Name = Name::new("aria-labelledby");
pub const DATA_SRC: Name = Name::new("data-src");
pub const DATA_SRCSET: Name = Name::new("data-srcset");
pub const HTTP_EQUIV: Name = Name::new("http-equiv");
pub const XLINK_HREF: Name = Name::new("xlink:href");
pub const LINKWRIGHT_IGNORE: Name = Name::new("data-linkwright-ignore");
pub const PROOFER_IGNORE: Name = Name::new("data-proofer-ignore");
