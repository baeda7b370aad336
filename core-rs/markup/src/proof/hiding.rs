//! The elements of HTML in which nothing matches: scripts, templates and inert elements.
//!
//! An inert element holds raw text in HTML, and markup in `svg`. It is tokenized as markup, while a
//! search for its end tag ignores the tokenizer's state. The proof fails unless both find the same end.

use jurat_circuits::stream::{Signal, Step, Symbol};

use super::faults;
use super::token::{Hiding, Token};
use crate::tree;

/// The registers that say that the previous byte lay in a script, or in an inert element.
pub(super) const SCRIPT: &str = "script";
pub(super) const INERT: &str = "inert";

/// The register that says that, were this `svg`, a CDATA section would be open in an inert element.
pub(super) const CDATA: &str = "inert cdata";

/// The kind of each of [`tree::INERT`]. Its top bit is set unless `svg` has such an element too.
const KINDS: [usize; 5] = [STYLE, 2, 4, 5, 6];
const KIND_BITS: usize = 3;
const STYLE: usize = 1;
const TEMPLATE_BITS: usize = 3;

/// Looks for names after every `<` and `</`, whatever state the tokenizer is in.
pub(super) struct Names<'a> {
    byte: Symbol<'a>,
    /// This byte directly follows `<` or `</`.
    start: Signal<'a>,
    /// The latest `<` was followed by a slash.
    is_end: Signal<'a>,
    ends_name: Signal<'a>,
}

impl<'a> Names<'a> {
    pub fn read(step: &'a Step, byte: &Symbol<'a>, ends_name: Signal<'a>) -> Self {
        let after_bracket = step.previous("any bracket", byte.is(b'<'));
        let slash = after_bracket & byte.is(b'/');
        step.flag("any end tag", slash, byte.is(b'<'));
        let start = after_bracket ^ step.previous("any slash", slash);
        Self { byte: byte.clone(), start, is_end: step.get("any end tag"), ends_name }
    }

    /// Whether the bytes before this one are `<` or `</`, and `name`. Names share their common starts.
    fn follows(&self, step: &'a Step, name: &'static str) -> Signal<'a> {
        (1..=name.len()).fold(self.start, |reached, len| {
            let letter = self.byte.is_any_case(name.as_bytes()[len - 1]);
            step.part(("name", 0), || step.previous(&name[..len], reached & letter))
        })
    }

    /// Whether this byte ends the name of a script's end tag.
    pub fn leaves_script(&self, step: &'a Step, byte: &Symbol<'a>) -> Signal<'a> {
        let in_script = step.get(SCRIPT);
        let named = in_script & self.follows(step, "script") & self.ends_name;
        let leaves = named & self.is_end;

        // After `<!--` and `<script`, a browser passes over `</script`, until `-->`.
        let tests = [byte.is(b'!'), byte.is(b'-')];
        let opener = step.chain("script comment opener", step.get("any bracket"), tests)[2];
        let resets = (after_dashes(step, byte) & byte.is(b'>')) ^ leaves;
        let in_comment = step.seen("script comment", in_script & opener & byte.is(b'-'), resets);
        step.seen("inner script", in_comment & (named ^ leaves), resets);
        step.forbid(faults::SCRIPT_END, leaves & step.get("inner script"));
        leaves
    }

    /// Follows the tags that `token` finds into and out of the elements that hide things.
    pub fn hide(&self, step: &'a Step, token: &Token<'a>, leaves_script: Signal<'a>) -> Hiding<'a> {
        let (in_script, in_inert) = (step.get(SCRIPT), step.get(INERT));
        // In `<a<script>`, the name that is found does not start the tag.
        let is_tag = step.get("bracket of a tag");
        step.flag("bracket of a tag", token.starts_markup, self.byte.is(b'<'));
        let acts = self.ends_name & (is_tag & !in_inert);
        let opens = acts & !self.is_end;
        // No other element starts as `xmp`, `noembed`, `noframes` or `plaintext` do.
        let unsupported = ["xmp", "noe", "nofr", "plai"].map(|start| self.follows(step, start));
        step.forbid(faults::RAW_ELEMENT, step.one_of(unsupported) & (is_tag & !in_inert));
        let (ends_tag, self_closes) = (token.ends_tag, token.self_closes);

        let names: Vec<_> = tree::INERT.split(' ').map(|name| self.follows(step, name)).collect();
        let found: Vec<_> = (0..KIND_BITS)
            .map(|bit| {
                step.one_of(
                    (0..names.len()).filter(|at| KINDS[*at] >> bit & 1 == 1).map(|at| names[at]),
                )
            })
            .collect();
        let kind = step.get_word("inert kind", KIND_BITS);
        let is_own = step.all(kind.iter().zip(&found).map(|(&own, &found)| !(own ^ found)));
        let leaves_inert = in_inert & is_own & self.is_end & self.ends_name;
        step.forbid(faults::INERT_END, leaves_inert & !(is_tag & !step.get(CDATA)));
        let is_leaving = step.get("leaving") ^ leaves_inert ^ leaves_script;
        let leaves = is_leaving & ends_tag;
        step.set("leaving", is_leaving ^ leaves);

        let kind: Vec<_> =
            kind.iter().zip(&found).map(|(&own, &found)| own ^ (found & opens)).collect();
        let is_cancelled = self_closes & !in_inert;
        step.forbid(faults::SELF_CLOSED, is_cancelled & kind[2]);
        let kind: Vec<_> = kind.iter().map(|&bit| bit & !(leaves ^ is_cancelled)).collect();
        step.set(INERT, in_inert ^ (ends_tag & (in_inert ^ step.any(kind.iter().copied()))));
        step.set_word("inert kind", kind);

        // Each of these is set from the end of a tag's name to its `>`, and returned there.
        let at_end = |register, named: Signal<'a>| {
            let is_pending = step.get(register) ^ named;
            step.set(register, is_pending ^ (is_pending & ends_tag));
            is_pending & ends_tag
        };
        let enters_script = at_end("script tag", opens & self.follows(step, "script"));
        step.set(SCRIPT, in_script ^ enters_script ^ leaves_script);
        let template = at_end("template tag", acts & self.follows(step, "template"));
        // The slash closes these in `svg`, and not in HTML.
        step.forbid(faults::SELF_CLOSED, self_closes & (enters_script ^ template));

        let depth = step.get_word("templates", TEMPLATE_BITS);
        let is_shallow = !depth[1] & !depth[2];
        let (is_outside, is_in_one) = (is_shallow ^ (is_shallow & depth[0]), is_shallow & depth[0]);
        let leaves_template = template & token.is_end_tag;
        let changes = template ^ (leaves_template & is_outside);
        let (next, overflows) = step.count(&depth, changes, token.is_end_tag);
        step.forbid(faults::TEMPLATE_DEPTH, overflows);
        step.set_word("templates", next);

        let is_visible = is_outside & !in_inert & !(in_script ^ (step.get("leaving") & !in_inert));
        Hiding {
            is_visible,
            in_script: (in_script ^ leaves_script) & is_outside,
            ends: (leaves & is_outside) ^ (leaves_template & is_in_one),
            breaks_line: at_end("br tag", acts & self.follows(step, "br")) & is_visible,
        }
    }
}

/// Keeps the registers that a block of a script or a style cannot change. Returns whether the block lies
/// outside templates.
fn keep_nesting(step: &Step) -> Signal<'_> {
    step.get_word("inert kind", KIND_BITS);
    step.equals(&step.get_word("templates", TEMPLATE_BITS), 0)
}

/// A block inside a script needs only the search for its end.
pub(super) fn in_script_block<'a>(step: &'a Step, byte: &Symbol<'a>) -> Hiding<'a> {
    let ends_name = byte.is_in(crate::entities::BLANKS) ^ byte.is(b'/') ^ byte.is(b'>');
    let leaves = Names::read(step, byte, ends_name).leaves_script(step, byte);
    step.forbid(faults::BLOCK_KIND, !step.get(SCRIPT) ^ leaves);
    let no = step.constant(false);
    Hiding { is_visible: no, in_script: keep_nesting(step), ..Hiding::nothing(step) }
}

/// A block inside a style changes no state, if it has no `<`.
pub(super) fn in_style_block<'a>(step: &'a Step, byte: &Symbol<'a>) -> Hiding<'a> {
    keep_nesting(step);
    step.get(CDATA);
    let is_style = step.equals(&step.get_word("inert kind", KIND_BITS), STYLE);
    step.forbid(faults::BLOCK_KIND, !(step.get(INERT) & is_style));
    step.forbid(faults::BLOCK_KIND, step.equals(&byte.bits, b'<'.into()));
    Hiding { is_visible: step.constant(false), ..Hiding::nothing(step) }
}

/// Whether the two bytes before this one are dashes.
pub(super) fn after_dashes<'a>(step: &'a Step, byte: &Symbol<'a>) -> Signal<'a> {
    step.chain("dashes", step.constant(true), [byte.is(b'-'); 2])[2]
}
