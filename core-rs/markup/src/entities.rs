//! From a page's source to the text that a browser shows.

use std::cell::RefCell;

use html5ever::tokenizer::states::{RawKind, State};
use html5ever::tokenizer::{
    BufferQueue, Token, TokenSink, TokenSinkResult, Tokenizer, TokenizerOpts,
};

/// HTML's white space.
pub(crate) const BLANKS: [u8; 5] = *b" \t\n\x0c\r";

/// Stands in a value for an `&` of a CDATA section, which starts no entity. No page may hold it.
pub(crate) const LITERAL_AMPERSAND: u8 = 0x1b;

/// Decodes the entities of text.
pub(crate) fn unescape_text(source: &str) -> String {
    tokenize(source, State::RawData(RawKind::Rcdata)).replace(char::from(LITERAL_AMPERSAND), "&")
}

/// Decodes the entities of an attribute's value, in which `&copy=2` is none.
pub(crate) fn unescape_attribute(source: &str) -> String {
    tokenize(&format!("<a b=\"{}\">", source.replace('"', "&quot;")), State::Data)
}

/// Makes each run of white space one space, and trims.
pub(crate) fn collapse(text: &str) -> String {
    text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}

fn tokenize(source: &str, state: State) -> String {
    let options =
        TokenizerOpts { initial_state: Some(state), discard_bom: false, ..Default::default() };
    let (tokenizer, input) =
        (Tokenizer::new(Collector::default(), options), BufferQueue::default());
    input.push_back(source.into());
    let _ = tokenizer.feed(&input);
    tokenizer.end();
    tokenizer.sink.0.take()
}

/// Keeps all text, and the values of all attributes.
#[derive(Default)]
struct Collector(RefCell<String>);

impl TokenSink for Collector {
    type Handle = ();

    fn process_token(&self, token: Token, _: u64) -> TokenSinkResult<()> {
        match token {
            Token::CharacterTokens(text) => self.0.borrow_mut().push_str(&text),
            Token::TagToken(tag) => {
                self.0.borrow_mut().extend(tag.attrs.iter().map(|it| &*it.value))
            }
            _ => {}
        }
        TokenSinkResult::Continue
    }
}
