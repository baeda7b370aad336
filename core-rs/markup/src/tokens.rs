//! Tags with their source offsets, on top of html5gum's tokenizer.

use std::ops::Range;

use html5gum::{
    Span, State, Tokenizer,
    emitters::callback::{CallbackEmitter, CallbackEvent},
};

pub(crate) enum Kind {
    Start {
        name: String,
        self_closing: bool,
    },
    End {
        name: String,
    },
    /// A comment, a doctype or a processing instruction.
    Aside,
}

/// A piece of markup. Whatever lies between two tokens is text.
pub(crate) struct Token {
    pub kind: Kind,
    pub span: Range<usize>,
}

/// Whether an element's content is text in which `&` means nothing.
pub(crate) fn is_raw_text(name: &str) -> bool {
    matches!(name, "script" | "style" | "iframe" | "xmp" | "noembed" | "noframes" | "noscript")
}

/// Calls `visit` on each token. It returns whether the token opened an element.
pub(crate) fn scan(source: &[u8], mut visit: impl FnMut(Token) -> bool) {
    let mut open = (String::new(), 0);
    let mut hear = |event: CallbackEvent<'_>, span: Span<usize>| {
        let (kind, start) = match event {
            CallbackEvent::OpenStartTag { name } => {
                open = (lossy(name), span.start);
                return None;
            }
            CallbackEvent::CloseStartTag { self_closing } => {
                (Kind::Start { name: std::mem::take(&mut open.0), self_closing }, open.1)
            }
            CallbackEvent::EndTag { name } => (Kind::End { name: lossy(name) }, span.start),
            CallbackEvent::Comment { .. }
            | CallbackEvent::Doctype { .. }
            | CallbackEvent::ProcessingInstruction { .. } => (Kind::Aside, span.start),
            _ => return None,
        };
        Some(Token { kind, span: start..span.end.min(source.len()) })
    };
    tokenize(source, State::Data, &mut hear, &mut |token| {
        let content = match &token.kind {
            Kind::Start { name, .. } => content_state(name),
            _ => None,
        };
        visit(token).then_some(content).flatten()
    });
}

/// `hear` makes tokens of events, and `visit` may name the state in which to go on. They are not
/// generic, because each copy of the tokenizer is 200 KB of WebAssembly.
fn tokenize(
    source: &[u8],
    state: State,
    hear: &mut dyn FnMut(CallbackEvent<'_>, Span<usize>) -> Option<Token>,
    visit: &mut dyn FnMut(Token) -> Option<State>,
) {
    let mut tokenizer = Tokenizer::new_with_emitter(source, CallbackEmitter::new(hear));
    tokenizer.set_state(state);
    while let Some(Ok(token)) = tokenizer.next() {
        if let Some(state) = visit(token) {
            tokenizer.set_state(state);
        }
    }
}

fn content_state(name: &str) -> Option<State> {
    match name {
        "script" => Some(State::ScriptData),
        "title" | "textarea" => Some(State::RcData),
        "plaintext" => Some(State::PlainText),
        _ => is_raw_text(name).then_some(State::RawText),
    }
}

/// The attributes of one start tag, in order.
pub(crate) struct Attributes(Vec<(String, String)>);

impl Attributes {
    pub fn of(tag: &str) -> Self {
        let mut attributes: Vec<(String, String)> = Vec::new();
        listen(tag, State::Data, |event| match (event, attributes.last_mut()) {
            (CallbackEvent::AttributeName { name }, _) => {
                attributes.push((lossy(name), String::new()))
            }
            (CallbackEvent::AttributeValue { value }, Some(last)) => last.1 = lossy(value),
            _ => {}
        });
        Self(attributes)
    }

    /// Of repeated attributes, the first counts.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|attribute| attribute.0 == name).map(|attribute| attribute.1.as_str())
    }
}

/// Text with its entities decoded and its line ends normalised, as a browser reads it.
pub(crate) fn unescape(source: &str) -> String {
    let mut text = Vec::new();
    listen(source, State::RcData, |event| {
        if let CallbackEvent::String { value } = event {
            text.extend_from_slice(value);
        }
    });
    lossy(&text)
}

fn listen(source: &str, state: State, mut hear: impl FnMut(CallbackEvent<'_>)) {
    let mut hear = |event: CallbackEvent<'_>, _: Span<usize>| {
        hear(event);
        None
    };
    tokenize(source.as_bytes(), state, &mut hear, &mut |_| None);
}

fn lossy(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
