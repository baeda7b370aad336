//! Each way in which the proof of a page can fail: the words that a refusal quotes, and what an honest
//! prover tells its user.

macro_rules! faults {
    ($($name:ident = $what:literal => $advice:literal;)*) => {
        $(pub(crate) const $name: &str = $what;)*

        /// Why a page broke the requirement `what`, and what to try.
        pub(crate) fn advice(what: &str) -> &'static str {
            match what {
                $($name => $advice,)*
                _ => "the proof would read the page in another way than a browser. Try another \
                      selector, or reveal the whole `body`",
            }
        }
    };
}

// Where a page has two readings.
faults! {
    CHARSET = "the absence of NUL and ESC in a page" =>
        "the body holds a NUL or an escape byte, so its charset is in doubt. Reveal the whole `body`";
    SCRIPT_END = "the end of a script" =>
        "a script before the value holds `<!--` and then `<script`, so its end is in doubt. Select a \
         value that comes before that script, or a JSON source";
    INERT_END = "the end of an inert element" =>
        "the end tag of a style, title, textarea, iframe or noscript stands inside a tag, a comment or CDATA, \
         so that element's end is in doubt. Select a value that comes before it, or a JSON source";
    RAW_ELEMENT = "the absence of obsolete raw text" =>
        "the page has an `xmp`, `noembed`, `noframes` or `plaintext` element before the value, which a \
         proof cannot read. Select a value that comes before it, or a JSON source";
    CDATA = "the absence of CDATA in HTML" =>
        "the page has `<![CDATA[`, which is text in `svg` and a comment elsewhere. Select a value that \
         comes before it, or a JSON source";
    COMMENT_END = "the end of a comment" =>
        "a comment before the value holds `--!>`, or in XML starts with `>`, so its end is in doubt. Select a value that comes \
         before it, or a JSON source";
    SELF_CLOSED = "the start of a script, a template or an inert element" =>
        "a script, template, textarea, iframe or noscript before the value is written with `/>`, which closes it only in `svg`. \
         Select a value that comes before it, or a JSON source";
    TEMPLATE_DEPTH = "the depth of templates" =>
        "templates are nested 8 deep before the value. Select a value that comes before them";
    DOCTYPE = "the doctype of an XML document" =>
        "the document declares entities or elements of its own. Use `text:`, which reads its bytes";
    ESCAPED_ATTRIBUTE = "the spelling of a tested attribute" =>
        "an attribute that the selector tests is written with an entity, which a proof does not \
         decode. Test another attribute, or use `>` steps with `:nth-child()`";
    BARE_BRACKET = "the absence of a bare `<` in a value" =>
        "the value holds a `<` or a `]` that is not escaped, or markup in an element for raw text. \
         Select a part of it, as in `css:#a text:{} items`";
    SPLIT_NUMBER = "the absence of tags between digits" =>
        "a tag stands between two digits of the value, as in `10<sup>99</sup>`, so they may not be one \
         number. If they are cents, say so, as in `as 1,234.56 with raised cents`, or select each part by \
         itself";
    SPLIT_ENTITY = "the absence of tags inside entities" =>
        "a tag or a comment stands inside an entity of the value. Select each part by itself";
    JSON_IN_CDATA = "the spelling of the JSON in an element" =>
        "`after:` cannot read JSON inside a CDATA section. Use a path on the whole element, or `text:`";
    SIGN_FOLLOWS = "the absence of a sign after an amount" =>
        "a minus, DR or CR follows the pattern's right side. Let `{}` take in the whole amount, or name \
         its element with `css:`";
    NUMBER_GOES_ON = "the end of a number" =>
        "the number goes on after the pattern's right side. End the pattern with a word, or name the \
         element with `css:`";
}

// Where an announcement is false.
pub(crate) const BLOCK_KIND: &str = "the kind of a block of a page";
pub(crate) const BYTE_ORDER_MARK: &str = "the byte-order mark of a page";
pub(crate) const ANCHOR: &str = "the first element that a selector starts at";
pub(crate) const TAGS: &str = "the announced tags of a page";
pub(crate) const LEFT_SIDE: &str = "the one place of a left side";
pub(crate) const VALUE: &str = "the text of a value in a page";
pub(crate) const JSON_START: &str = "the start of the JSON in a page";
