//! Proves the text of one value, or where the JSON that holds it starts.
//!
//! An automaton marks the bytes between the `left` and `right` sides of the source, and absorbs them into a
//! [`Fold`]. That must equal the fold of the shown or committed text, followed by one of [`Reader::tails`].

use std::ops::Range;

use jurat_circuits::stream::{Fold, Part, Signal, Step};

use super::list::Position;
use super::token::Token;
use super::{faults, matcher};
use crate::entities::BLANKS;
use crate::numbers::is_one_separator;

/// What is proven of one value.
pub(crate) struct Reader {
    pub source: Source,
    /// The blocks in which it runs. They hold all of the source.
    pub blocks: Range<usize>,
    /// What must occur once in the source. If it is empty, the value starts with the source.
    pub left: Vec<u8>,
    pub goal: Goal,
    /// The decimal separator that is folded for a tag between two digits. With none, such a tag fails.
    pub raised_point: Option<u8>,
    /// Whether the right side ends at an amount's currency, so that no sign may follow it.
    pub watches_sign: bool,
}

/// The bytes that a reader looks at.
pub(crate) enum Source {
    /// All such bytes of the body.
    Body(Content),
    /// Those between two tags of a list. With no `end`, the element lasts as long as the page.
    Element { list: usize, start: usize, end: Option<usize>, content: Content },
    /// The value of an attribute of a tag of a list.
    Attribute { list: usize, tag: usize, name: Vec<u8> },
}

impl Source {
    /// Whether tags may stand in it, which its text leaves out.
    pub fn may_hold_tags(&self) -> bool {
        match *self {
            Self::Body(content) => content == Content::Text,
            Self::Element { start, end, content, .. } => {
                content == Content::Text && end != Some(start + 1)
            }
            Self::Attribute { .. } => false,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Content {
    /// Every byte.
    Bytes,
    /// Text outside scripts, templates and inert elements.
    Text,
    /// The text of the inert element that is the source.
    Inert,
    /// The text of scripts, each with `</script`: that this starts the end tag shows only afterwards.
    Script,
}

pub(crate) enum Goal {
    /// The bytes up to the first `right`, or if that is empty to the source's end, fold to the value.
    Text { right: Vec<u8>, blocks: Range<usize>, value: Value },
    /// The byte at this offset is the last of `left` or of the start tag, or the first of the attribute.
    Mark(usize),
}

pub(crate) enum Value {
    Shown(Vec<u8>),
    /// It lies in this range of the committed bytes, padded with zeros, and holds none of these bytes.
    Committed(Range<usize>, &'static [u8]),
}

pub(super) fn part(index: usize) -> Part {
    ("reader", index)
}

/// The source at one byte, with each run of blanks made one space and none at the start.
pub(super) struct Text<'a> {
    /// The byte belongs to the source, and may be a blank that is left out.
    is_read: Signal<'a>,
    pub is_solid: Signal<'a>,
    pub is_kept: Signal<'a>,
}

impl Reader {
    /// What may follow the value in its fold. Whether a blank stood there stays hidden.
    pub(super) fn tails(&self, right: &[u8]) -> Vec<Vec<u8>> {
        let ends: Vec<&[u8]> = match self.source {
            Source::Attribute { .. } => return vec![Vec::new()],
            Source::Element { content: Content::Script, .. } if right.is_empty() => {
                vec![b"</script", b"</SCRIPT"]
            }
            _ => vec![right.trim_ascii_start()],
        };
        ends.into_iter().flat_map(|end| [end.to_vec(), [b" ", end].concat()]).collect()
    }

    /// Whether the value is folded in this block.
    pub(super) fn folds_in(&self, block: usize) -> bool {
        matches!(&self.goal, Goal::Text { blocks, .. } if blocks.contains(&block))
    }

    /// Reads one byte. It raises the register `done` when the source has ended, and `folded` when the
    /// value has. The register `mark` is set from outside, for one byte.
    pub(super) fn read<'a>(
        &self,
        step: &'a Step,
        token: &Token<'a>,
        lists: &[Option<Position<'a>>],
        fold: Option<&Fold>,
    ) {
        let position =
            |list: usize| lists[list].as_ref().expect("a reader lies in its list's blocks");
        let (no, mark) = (step.constant(false), step.previous("mark", step.constant(false)));
        let (opens, closes, is_inside, content) = match self.source {
            Source::Attribute { list, tag, ref name } => {
                return self.read_attribute(
                    step,
                    token,
                    name,
                    position(list).ends(step, tag),
                    mark,
                    fold,
                );
            }
            Source::Body(content) => (no, no, !no, content),
            Source::Element { list, start, end, content } => {
                let opens = position(list).ends(step, start);
                if self.left.is_empty() && matches!(self.goal, Goal::Mark(_)) {
                    return step.forbid(faults::JSON_START, opens ^ mark);
                }
                let closes = end.map_or(no, |end| position(list).ends(step, end));
                step.set("inside", step.get("inside") ^ opens ^ closes);
                // If the reader starts too late, it sees the element close and never open.
                step.forbid(faults::VALUE, closes & !step.get("inside"));
                step.set("done", step.get("done") ^ if end.is_some() { closes } else { opens });
                (opens, closes, step.get("inside"), content)
            }
        };
        let text = Text::read(step, token, content, is_inside);
        let mut starts = opens;
        if !self.left.is_empty() {
            starts = text.ends_with(step, token, "left", !no, &self.left);
            step.forbid(faults::LEFT_SIDE, starts & step.get("found"));
            step.set("found", step.get("found") ^ starts);
        }
        let Goal::Text { right, value, .. } = &self.goal else {
            step.forbid(faults::JSON_IN_CDATA, mark & token.in_cdata);
            return step.forbid(faults::LEFT_SIDE, starts ^ mark);
        };
        let mut ends_at_right = no;
        if let Some(fold) = fold {
            let in_value = step.get("in value");
            if !right.is_empty() {
                ends_at_right = text.ends_with(step, token, "right", in_value, right);
            }
            let ends = in_value & if right.is_empty() { closes } else { ends_at_right };
            step.set("in value", in_value ^ starts ^ ends);
            let has_no_end =
                right.is_empty() && matches!(self.source, Source::Element { end: None, .. });
            step.set("folded", step.get("folded") ^ if has_no_end { starts } else { ends });
            let is_split = forbid_two_readings(
                step,
                token,
                &text,
                content,
                in_value & is_inside,
                no,
                matches!(value, Value::Shown(_)),
            );
            if self.raised_point.is_none() && content == Content::Text {
                step.forbid(faults::SPLIT_NUMBER, is_split);
            }
            text.fold(step, token, in_value, self.raised_point.map(|it| (it, is_split)), fold);
        }
        if self.watches_sign {
            forbid_sign(step, token, &text, ends_at_right);
        }
        if is_one_separator(right) {
            let digit = text.is_solid & token.byte.is_in(b'0'..=b'9');
            step.when(text.is_kept, || {
                let may_go_on = ends_at_right & step.previous("kept digit", digit);
                step.forbid(faults::NUMBER_GOES_ON, step.previous("may go on", may_go_on) & digit);
            });
        }
    }

    /// Which tag is the one shows only at its end, so the value of each tag is read until then.
    fn read_attribute<'a>(
        &self,
        step: &'a Step,
        token: &Token<'a>,
        name: &[u8],
        ends_own_tag: Signal<'a>,
        mark: Signal<'a>,
        fold: Option<&Fold>,
    ) {
        let (attribute, is_waiting) = (matcher::attribute(step, token, name), !step.get("done"));
        let restarts = token.starts_tag & is_waiting;
        let is_whole = step.seen("whole tag", token.starts_tag, step.constant(false));
        step.forbid(faults::VALUE, ends_own_tag & !(is_whole & attribute.is_present));
        step.set("done", step.get("done") ^ ends_own_tag);
        let in_value = token.in_value & attribute.is_current;
        if let Some(fold) = fold {
            step.set("folded", step.get("done") ^ ends_own_tag);
            fold.absorb(step, "fold", &token.byte.bits, in_value & is_waiting, restarts);
        } else {
            let is_marked =
                step.flag("marked", mark & in_value & token.starts_value, token.starts_tag);
            step.forbid(faults::JSON_START, ends_own_tag & !is_marked);
        }
    }
}

impl<'a> Text<'a> {
    pub fn read(
        step: &'a Step,
        token: &Token<'a>,
        content: Content,
        is_inside: Signal<'a>,
    ) -> Self {
        let (hiding, no) = (&token.hiding, step.constant(false));
        let (is_content, breaks_line) = match content {
            Content::Bytes => (!no, no),
            Content::Text => (token.is_text & hiding.is_visible, hiding.breaks_line),
            Content::Inert => (token.is_text, no),
            Content::Script => (hiding.in_script, no),
        };
        let is_read = is_content & is_inside;
        let is_solid = is_read & !token.byte.is_in(BLANKS);
        let is_blank = is_read ^ is_solid ^ (breaks_line & is_inside);
        let is_first_blank = is_blank & step.get("after solid");
        step.set("after solid", (step.get("after solid") ^ is_first_blank) | is_solid);
        Self { is_read, is_solid, is_kept: is_solid ^ is_first_blank }
    }

    /// Whether this byte is the last of `side`, whose first came while `may_start` was set.
    fn ends_with(
        &self,
        step: &'a Step,
        token: &Token<'a>,
        register: &'static str,
        may_start: Signal<'a>,
        side: &[u8],
    ) -> Signal<'a> {
        let test = |&byte: &u8| match byte {
            b' ' => !self.is_solid,
            // The blank of a `br` comes with that tag's `>`.
            b'>' => token.byte.is(byte) & self.is_solid,
            _ => token.byte.is(byte),
        };
        let (last, others) = side.split_last().expect("the side is not empty");
        let reached =
            step.when(self.is_kept, || step.chain(register, may_start, others.iter().map(test)));
        reached[others.len()] & test(last) & self.is_kept
    }

    /// `point` is a byte to put before this one, and whether to.
    fn fold(
        &self,
        step: &'a Step,
        token: &Token<'a>,
        in_value: Signal<'a>,
        point: Option<(u8, Signal<'a>)>,
        fold: &Fold,
    ) {
        let has_begun = step.seen("begun", in_value & self.is_solid, step.constant(false));
        let symbol = token.text_bits(step).into_iter().enumerate();
        let symbol =
            symbol.map(|(at, bit)| self.is_solid.select(bit, step.constant(b' ' >> at & 1 == 1)));
        let marked = self.is_kept & in_value & has_begun;
        let (symbol, no) = (symbol.collect::<Vec<_>>(), step.constant(false));
        let Some((point, is_due)) = point else {
            return fold.absorb(step, "fold", &symbol, marked, no);
        };
        let point: Vec<_> = (0..8).map(|at| step.constant(point >> at & 1 == 1)).collect();
        fold.absorb_each(step, "fold", &[(&point, is_due), (&symbol, marked)], no);
    }
}

/// Fails if a minus, `DR` or `CR` is the next thing after `ends`, and no letter or digit follows that.
/// The register `sign` holds while that next byte is still to come.
fn forbid_sign<'a>(step: &'a Step, token: &Token<'a>, text: &Text<'a>, ends: Signal<'a>) {
    // The bytes of a no-break space, and all but the last of U+2212.
    const SKIPPED: &[u8] = b"&nbsp;\xC2\xA0\xE2\x88";
    let (byte, is_next) = (&token.byte, step.get("after right"));
    let moves_on = text.is_solid & !byte.is_in(SKIPPED.iter().copied());
    step.seen("after right", ends, moves_on);
    let follows = step.when(text.is_kept, || {
        step.previous("sign letter", is_next & text.is_solid & byte.is_in(*b"CDcd"))
    });
    let is_sign = (text.is_solid & is_next & byte.is_in([b'-', 0x92]))
        | (text.is_solid & follows & byte.is_in(*b"Rr"))
        | text.ends_with(step, token, "minus", is_next, b"&minus;");
    let goes_on = byte.is_in((0..0x80).filter(u8::is_ascii_alphanumeric));
    step.forbid(faults::SIGN_FOLLOWS, step.previous("sign", is_sign) & !goes_on);
}

/// Fails where leaving out a value's markup could change what the value says. After `restarts` comes
/// another value. One case is the caller's to judge, and is returned: that a tag parts this digit from
/// the one before.
#[must_use]
pub(super) fn forbid_two_readings<'a>(
    step: &'a Step,
    token: &Token<'a>,
    text: &Text<'a>,
    content: Content,
    in_value: Signal<'a>,
    restarts: Signal<'a>,
    is_shown: bool,
) -> Signal<'a> {
    let (byte, hiding) = (&token.byte, &token.hiding);
    if content == Content::Inert {
        let is_markup =
            token.follows_bare_bracket ^ token.starts_comment ^ token.ends_tag ^ hiding.ends;
        step.forbid(faults::BARE_BRACKET, in_value & is_markup);
    }
    if content != Content::Text {
        return step.constant(false);
    }
    let is_bare = (token.follows_bare_bracket & hiding.is_visible) ^ token.follows_dropped_bracket;
    step.forbid(faults::BARE_BRACKET, in_value & is_bare);

    // A reader sees the space that a `br` becomes. A number's format could take it for a separator.
    let separates = (text.is_read ^ (hiding.breaks_line & step.constant(is_shown))) | restarts;
    let digit = text.is_read & in_value & byte.is_in(b'0'..=b'9');
    let after_digit = step.flag("digit", digit, separates);
    step.seen("digit and tag", after_digit & token.ends_tag, separates);

    let continues =
        byte.is_in((0..0x80).filter(|it: &u8| it.is_ascii_alphanumeric() || *it == b'#'));
    let stays = step.get("entity") & continues;
    let starts = byte.is(b'&') & !token.in_cdata;
    let moves_on = text.is_read ^ restarts;
    let in_entity = step.flag("entity", text.is_read & in_value & (starts ^ stays), moves_on);
    step.seen("entity and markup", in_entity & token.starts_markup, moves_on);
    step.forbid(
        faults::SPLIT_ENTITY,
        step.get("entity and markup") & text.is_read & (continues ^ byte.is(b';')),
    );
    step.get("digit and tag") & digit
}
