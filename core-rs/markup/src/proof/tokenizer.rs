//! The standard's tokenizer as an automaton on hidden bytes. Each state is one bit, and with none set
//! it reads text. No name is opened.

use jurat_circuits::stream::{Signal, Step, Symbol};

use super::faults;
use super::hiding::{self, after_dashes};
use super::token::{Hiding, Token};
use crate::announcement::BlockKind;
use crate::charset::Language;
use crate::entities::{BLANKS, LITERAL_AMPERSAND};

impl<'a> Token<'a> {
    /// Reads one byte of a block of this `kind`.
    pub fn read(step: &'a Step, byte: &Symbol<'a>, language: Language, kind: BlockKind) -> Self {
        // In ISO-2022-JP, which an escape byte starts, a kanji can spell a tag. UTF-16 is full of NULs.
        // A style's block tests so few bytes that decoding the nibbles would not pay.
        let is = |value: u8| {
            if kind == BlockKind::Style {
                step.equals(&byte.bits, value.into())
            } else {
                byte.is(value)
            }
        };
        step.forbid(faults::CHARSET, is(0) ^ is(0x1b));
        let mut token = Self::text(step, byte, language);
        step.part(("tokenizer", 0), || match (language, kind) {
            (Language::Other, _) => {}
            (Language::Html, BlockKind::Script) => {
                token.is_text = step.constant(false);
                token.hiding = hiding::in_script_block(step, byte);
            }
            (Language::Html, BlockKind::Style) => {
                let is_in_markup = step.one_of(STATES.map(|state| step.get(state)));
                step.forbid(faults::BLOCK_KIND, is_in_markup);
                token.hiding = hiding::in_style_block(step, byte);
            }
            _ => token.read_markup(step),
        });
        token
    }

    /// The byte as a value's source has it: an `&` of a CDATA section is told from one that starts an entity.
    pub fn text_bits(&self, step: &'a Step) -> [Signal<'a>; 8] {
        let (is_literal, changes) = (self.in_cdata & self.byte.is(b'&'), b'&' ^ LITERAL_AMPERSAND);
        std::array::from_fn(|at| {
            self.byte.bits[at] ^ (is_literal & step.constant(changes >> at & 1 == 1))
        })
    }

    /// A byte of a body that has no markup.
    fn text(step: &'a Step, byte: &Symbol<'a>, language: Language) -> Self {
        let no = step.constant(false);
        Self {
            byte: byte.clone(),
            is_html: language == Language::Html,
            starts_tag: no,
            in_name: no,
            ends_name: no,
            starts_attribute: no,
            ends_attribute_name: no,
            starts_value: no,
            in_value: no,
            ends_value: no,
            ends_tag: no,
            is_end_tag: no,
            self_closes: no,
            starts_markup: no,
            follows_bare_bracket: no,
            starts_comment: no,
            is_text: !no,
            in_cdata: no,
            follows_dropped_bracket: no,
            hiding: Hiding::nothing(step),
        }
    }

    fn read_markup(&mut self, step: &'a Step) {
        let (byte, no) = (self.byte.clone(), step.constant(false));
        let (opens, closes, slash) = (byte.is(b'<'), byte.is(b'>'), byte.is(b'/'));
        let (bang, question) = (byte.is(b'!'), byte.is(b'?'));
        let starts_name = byte.is_in((0..=u8::MAX).filter(|&it| starts_name(it, self.is_html)));
        let [bracket, bracket_slash, name, ..] = STATES.map(|state| step.get(state));
        let in_script = if self.is_html { step.get(hiding::SCRIPT) } else { no };
        let in_xml_section =
            if self.is_html { no } else { step.one_of(XML_STATES.map(|it| step.get(it))) };
        let in_text =
            !(step.one_of(STATES.map(|state| step.get(state))) ^ in_script ^ in_xml_section);

        let starts_end_tag = bracket_slash & starts_name;
        self.starts_tag = (bracket ^ bracket_slash) & starts_name;
        let (to_bang, to_question, to_slash) =
            (bracket & bang, bracket & question, bracket & slash);
        self.starts_comment = to_bang ^ to_question;
        self.follows_bare_bracket =
            bracket ^ self.starts_tag ^ starts_end_tag ^ self.starts_comment ^ to_slash;
        self.starts_markup = (in_text ^ self.follows_bare_bracket) & opens;
        self.is_text = in_text ^ self.follows_bare_bracket ^ self.starts_markup;
        step.set("bracket", self.starts_markup);
        step.set("bracket slash", to_slash);

        let ends_name = byte.is_in(BLANKS) ^ slash ^ closes;
        let names = self.is_html.then(|| hiding::Names::read(step, &byte, ends_name));
        // A script's end tag is known only when its name is over, and joins the other tags there.
        let leaves_script = names.as_ref().map_or(no, |names| names.leaves_script(step, &byte));
        self.ends_name = (name & ends_name) ^ leaves_script;
        self.in_name = self.starts_tag ^ name ^ (name & ends_name);
        step.set("name", self.in_name);
        self.read_attributes(step);
        self.is_end_tag = step.get("end tag") ^ starts_end_tag ^ leaves_script;
        step.set("end tag", self.is_end_tag & !self.ends_tag);

        let after_slash = bracket_slash ^ starts_end_tag;
        self.starts_comment = self.starts_comment ^ after_slash;
        self.read_comments(step, to_bang, to_question, after_slash);
        if let Some(names) = names {
            self.hiding = names.hide(step, self, leaves_script);
        }
    }

    fn read_attributes(&mut self, step: &'a Step) {
        let byte = &self.byte;
        let (blank, closes, slash, equals) =
            (byte.is_in(BLANKS), byte.is(b'>'), byte.is(b'/'), byte.is(b'='));
        let [_, _, _, between, name, after_name, before_value, double, single, unquoted, ..] =
            STATES.map(|state| step.get(state));

        let ends_quoted =
            [(double, b'"'), (single, b'\'')].map(|(state, quote)| state & byte.is(quote));
        let opens_quoted = [b'"', b'\''].map(|quote| before_value & byte.is(quote));
        step.set("double quoted", double ^ ends_quoted[0] ^ opens_quoted[0]);
        step.set("single quoted", single ^ ends_quoted[1] ^ opens_quoted[1]);
        let (ends_quoted, opens_quoted) = (step.one_of(ends_quoted), step.one_of(opens_quoted));
        let ends_unquoted = unquoted & (blank ^ closes);
        let starts_unquoted = (before_value & !(blank ^ closes)) ^ opens_quoted;
        step.set("unquoted", unquoted ^ ends_unquoted ^ starts_unquoted);
        self.starts_value = starts_unquoted ^ step.previous("opened quote", opens_quoted);
        self.ends_value = ends_quoted ^ ends_unquoted;
        self.in_value = double ^ single ^ unquoted ^ self.ends_value ^ starts_unquoted;

        let (named, separates) = (name ^ after_name, blank ^ slash ^ closes);
        let to_value = named & equals;
        self.ends_attribute_name = name & (separates ^ equals);
        self.starts_attribute = (between & !separates) ^ (after_name & !(separates ^ equals));
        step.set("attribute name", name ^ self.ends_attribute_name ^ self.starts_attribute);
        step.set("after attribute name", named & blank);
        step.set("before value", to_value ^ (before_value & blank));

        let may_close = self.ends_name ^ between ^ named ^ before_value ^ unquoted;
        self.ends_tag = may_close & closes;
        let to_slash = (self.ends_name ^ between ^ named) & slash;
        let to_blank = (self.ends_name ^ between ^ unquoted) & blank;
        step.set("between attributes", to_slash ^ to_blank ^ ends_quoted);
        self.self_closes = step.previous("slash", to_slash) & closes;
    }

    /// `after_slash` is set where `</` is followed by no name.
    fn read_comments(
        &mut self,
        step: &'a Step,
        to_bang: Signal<'a>,
        to_question: Signal<'a>,
        after_slash: Signal<'a>,
    ) {
        let byte = self.byte.clone();
        let (dash, closes) = (byte.is(b'-'), byte.is(b'>'));
        let [.., bang, bang_dash, comment, bogus] = STATES.map(|state| step.get(state));
        step.set("bang", to_bang);
        step.set("bang dash", bang & dash);
        // The dashes of `<!--` count towards `-->`, as in a browser.
        let after_dashes = after_dashes(step, &byte);
        step.set("comment", (bang_dash & dash) ^ (comment & !(after_dashes & closes)));
        // Whether `--!>` ends a comment depends on which dashes those are.
        let after_bang = step.previous("dashes and bang", comment & after_dashes & byte.is(b'!'));
        step.forbid(faults::COMMENT_END, after_bang & closes);

        let opens_section = bang & byte.is(b'[');
        let mut to_bogus = bogus ^ after_slash ^ ((bang ^ bang_dash) & !dash);
        if self.is_html {
            to_bogus = to_bogus ^ to_question;
            let starts_cdata = step.previous("section", opens_section) & byte.is(b'C');
            let is_inert = starts_cdata & step.get(hiding::INERT);
            step.forbid(faults::CDATA, starts_cdata ^ is_inert);
            let ends_cdata =
                step.chain("brackets", step.get(hiding::CDATA), [byte.is(b']'); 2])[2] & closes;
            step.seen(hiding::CDATA, is_inert, ends_cdata);
        } else {
            // In XML the dashes of `<!--` do not count.
            let just_opened = step.previous("comment opened", bang_dash & dash);
            let is_early = just_opened ^ step.previous("third dash", just_opened & dash);
            step.forbid(faults::COMMENT_END, is_early & closes);
            to_bogus = to_bogus ^ opens_section;
            // A doctype's own declarations can define entities, and hold what looks like tags.
            step.forbid(faults::DOCTYPE, bogus & byte.is(b'['));
            self.read_xml_sections(step, to_question, opens_section);
        }
        step.set("bogus comment", to_bogus & !closes);
    }

    fn read_xml_sections(
        &mut self,
        step: &'a Step,
        to_question: Signal<'a>,
        opens_section: Signal<'a>,
    ) {
        let byte = &self.byte;
        let (closes, bracket) = (byte.is(b'>'), byte.is(b']'));
        let [instruction, keyword, cdata] = XML_STATES.map(|state| step.get(state));
        let after_question = step.previous("question", instruction & byte.is(b'?'));
        step.set("instruction", to_question ^ instruction ^ (after_question & closes));

        let enters = keyword & byte.is(b'[');
        step.set("cdata keyword", opens_section ^ keyword ^ enters);
        let [_, one, two] = step.chain("brackets", cdata, [bracket, bracket])[..] else {
            unreachable!("a chain of two tests has three entries")
        };
        let leaves = two & closes;
        step.set("cdata", enters ^ cdata ^ leaves);
        // Whether a `]` is text shows only later, so none is taken as text.
        self.is_text = self.is_text ^ (cdata & !bracket) ^ leaves;
        self.follows_dropped_bracket = (one & !bracket) ^ leaves ^ (two & bracket);
        self.in_cdata = cdata;
    }
}

/// At most one is set, of these, those of XML and the one for scripts.
const STATES: [&str; 14] = [
    "bracket",
    "bracket slash",
    "name",
    "between attributes",
    "attribute name",
    "after attribute name",
    "before value",
    "double quoted",
    "single quoted",
    "unquoted",
    "bang",
    "bang dash",
    "comment",
    "bogus comment",
];
const XML_STATES: [&str; 3] = ["instruction", "cdata keyword", "cdata"];

/// Whether a `<` before this byte starts a tag.
pub(crate) fn starts_name(byte: u8, is_html: bool) -> bool {
    byte.is_ascii_alphabetic() || (!is_html && (byte == b'_' || byte == b':' || !byte.is_ascii()))
}
