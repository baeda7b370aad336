//! The things that are proven of a stretch of bytes.

use std::ops::Range;

use jurat_circuits::{Bit, Builder, Circuit, bits};
use jurat_claims::{Encoding, Notation, Predicate, circuits};
use jurat_content::json::Layer;
use jurat_markup::PageCheck;

use super::Class;
use super::automaton::{Automaton, DEPTH_BITS};
use super::search::{Search, escaped_len, unwrap_window};
use crate::identity::{self, IDENTIFIER_LEN, IdentifierPlace};

/// Something to prove of `span`. Either all of it is chunk framing, or its first and last bytes are not,
/// and framing between them is passed over.
pub struct Task {
    pub span: Range<usize>,
    pub work: Work,
}

pub enum Work {
    Scan(Scan),
    Window(Box<Window>),
    Search(Box<Search>),
    Page(Box<PageCheck>),
    /// All spans of the credential with this number hold the same bytes. They have one length.
    Same(usize),
}

/// An automaton must get from one public state to another.
pub struct Scan {
    /// Named if it does not.
    pub what: &'static str,
    pub automaton: Automaton,
    pub start: Vec<bool>,
    pub end: Vec<bool>,
    pub commas: Option<CommaCount>,
}

/// An array's count of commas, which runs on from one of its gaps to the next.
#[derive(Clone, Copy)]
pub struct CommaCount {
    /// Tells the arrays of a statement apart.
    pub array: usize,
    /// The count at the gap's end.
    pub expected: u32,
}

impl Scan {
    fn new(what: &'static str, automaton: Automaton, start: Vec<bool>, end: Vec<bool>) -> Self {
        Self { what, automaton, start, end, commas: None }
    }

    /// Every byte is in the class.
    pub fn all(what: &'static str, class: Class) -> Self {
        Self::new(what, Automaton::All(class), vec![true], vec![true])
    }

    /// Some byte is not in the class.
    pub fn not_all(what: &'static str, class: Class) -> Self {
        Self::new(what, Automaton::All(class), vec![true], vec![false])
    }

    /// From outside strings, `depth` levels inside a container, the bytes never leave that container, and
    /// end at its level outside strings.
    pub fn nesting(depth: u8, commas: Option<CommaCount>, is_strict: bool) -> Self {
        let automaton = Automaton::Nesting { counts: commas.is_some(), is_strict };
        let start = [vec![false; 3], bits::from_bytes(&[depth])].concat();
        let what = "the nesting of the JSON before a field (at most 255 levels)";
        Self { commas, ..Self::new(what, automaton, start, vec![false; 3 + DEPTH_BITS]) }
    }

    /// The bytes end in a comma and whitespace, or, just after an opener, may be whitespace alone.
    pub fn separator(follows_opener: bool) -> Self {
        let what = "the comma before a JSON field (at most 1023 bytes before it)";
        Self::new(what, Automaton::Separator, vec![follows_opener], vec![true])
    }

    /// The bytes stay inside one JSON string.
    pub fn string_content() -> Self {
        Self::new(
            "a hidden string of the request's body",
            Automaton::StringContent,
            vec![false; 6],
            vec![false; 6],
        )
    }
}

/// A hidden value is read from the first bytes of a window, whose width does not depend on the value.
pub struct Window {
    pub notation: Notation,
    pub goal: Goal,
    /// The bytes in the span, without chunk framing.
    pub len: usize,
    /// Public bytes that stand in for the rest of the window.
    pub suffix: &'static [u8],
    /// The escapes that are taken off first, from the outermost.
    pub layers: Vec<Layer>,
}

#[derive(Clone)]
pub enum Goal {
    Claim(Predicate),
    /// With the commitment's place in the attestation.
    Commit(Encoding, usize),
    /// The value of a pseudonym or a tie, in a response.
    Identifier(IdentifierPlace),
    /// The value of a tie, in a window that holds just one part of a URL.
    IdentifierInUrl(IdentifierPlace),
    /// The first byte is one that may follow a JSON value.
    Terminator,
}

impl Goal {
    /// How many bytes are read for it.
    pub fn width(&self, notation: &Notation, layers: &[Layer]) -> usize {
        let decoded = match self {
            Self::Claim(predicate) => predicate.window(notation),
            Self::Commit(encoding, _) => encoding.window(notation),
            Self::Identifier(_) => identity::AS_TEXT.window(notation),
            Self::IdentifierInUrl(_) => IDENTIFIER_LEN,
            Self::Terminator => 1,
        };
        escaped_len(decoded, layers)
    }
}

impl Window {
    /// Its first output must be 1. A commitment's limbs or an identifier follow.
    pub fn circuit(&self) -> Circuit {
        let mut builder = Builder::new();
        let input = [builder.inputs(8 * self.len), Bit::bytes(self.suffix)].concat();
        let mut bytes = input.as_chunks::<8>().0.to_vec();
        if !self.layers.is_empty() {
            bytes = unwrap_window(
                &mut builder,
                &bytes,
                &self.layers,
                self.goal.width(&self.notation, &[]),
            );
        }
        let bytes = &bytes[..];
        let outputs = match &self.goal {
            Goal::Terminator => vec![Class::Terminator.test(&mut builder, &bytes[0])],
            Goal::Identifier(_) => identity::in_response(&mut builder, &self.notation, bytes),
            Goal::IdentifierInUrl(_) => identity::in_url(&mut builder, bytes),
            Goal::Claim(predicate) => {
                vec![circuits::claim(&mut builder, predicate, &self.notation, bytes)]
            }
            Goal::Commit(encoding, _) => {
                let (is_valid, limbs) =
                    circuits::limbs(&mut builder, encoding, &self.notation, bytes);
                [vec![is_valid], limbs.concat()].concat()
            }
        };
        builder.finish(&outputs)
    }
}
