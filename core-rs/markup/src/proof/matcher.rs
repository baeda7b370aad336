//! A compound's test as an automaton, which gives one bit at the end of each start tag.

use std::cell::Cell;

use jurat_circuits::stream::{Part, Signal, Step};

use super::faults;
use super::token::Token;
use crate::css::{AttributeTest, Operator, Test};
use crate::entities::BLANKS;

/// More than the tests that fit in one selector.
const PARTS_A_TEST: usize = 4096;

/// Whether the tag passes test number `id`. It means something only at the tag's `>`, and only if this
/// ran from the tag's start.
pub(super) fn passes<'a>(step: &'a Step, token: &Token<'a>, test: &Test, id: usize) -> Signal<'a> {
    evaluate(step, token, test, &Cell::new(id * PARTS_A_TEST))
}

fn evaluate<'a>(step: &'a Step, token: &Token<'a>, test: &Test, parts: &Cell<usize>) -> Signal<'a> {
    let part: Part = ("test", parts.replace(parts.get() + 1));
    match test {
        Test::Name { name, in_any_namespace } => {
            step.part(part, || has_name(step, token, name, *in_any_namespace))
        }
        Test::Attribute(test) => step.part(part, || has_attribute(step, token, test)),
        Test::Not(inner) => !evaluate(step, token, inner, parts),
        Test::All(all) => step.all(all.iter().map(|test| evaluate(step, token, test, parts))),
        Test::Any(any) => step.any(any.iter().map(|test| evaluate(step, token, test, parts))),
    }
}

/// Whether the bytes before this one spell `name`, from a byte at which `start` was set.
fn follows_name<'a>(
    step: &'a Step,
    token: &Token<'a>,
    start: Signal<'a>,
    name: &[u8],
) -> Signal<'a> {
    let test =
        |&byte: &u8| if token.is_html { token.byte.is_any_case(byte) } else { token.byte.is(byte) };
    step.chain("name", start, name.iter().map(test))[name.len()]
}

/// Whether the tag has this name. It is false of a tag whose start this has not seen.
pub(super) fn has_name<'a>(
    step: &'a Step,
    token: &Token<'a>,
    name: &[u8],
    in_any_namespace: bool,
) -> Signal<'a> {
    let mut start = token.starts_tag;
    if in_any_namespace {
        start = start ^ step.previous("colon", token.in_name & token.byte.is(b':'));
    }
    step.flag(
        "has name",
        follows_name(step, token, start, name) & token.ends_name,
        token.starts_tag,
    )
}

/// Where a tag has an attribute with a certain name. Of several, the first counts.
pub(super) struct Named<'a> {
    /// The tag has had it so far.
    pub is_present: Signal<'a>,
    /// If this byte belongs to a value or ends one, that value is the attribute's.
    pub is_current: Signal<'a>,
}

pub(super) fn attribute<'a>(step: &'a Step, token: &Token<'a>, name: &[u8]) -> Named<'a> {
    let is_named =
        follows_name(step, token, token.starts_attribute, name) & token.ends_attribute_name;
    let is_first = is_named & !step.get("present");
    step.flag("current", is_first, token.starts_attribute);
    Named {
        is_present: step.flag("present", is_first, token.starts_tag),
        is_current: step.get("current"),
    }
}

fn has_attribute<'a>(step: &'a Step, token: &Token<'a>, test: &AttributeTest) -> Signal<'a> {
    let Named { is_present, is_current } = attribute(step, token, &test.name);
    if test.operator == Operator::Present {
        return is_present;
    }
    let (byte, in_value) = (&token.byte, token.in_value & is_current);
    let blank = token.in_value & byte.is_in(BLANKS);
    let start = match test.operator {
        Operator::Equals | Operator::StartsWith => token.starts_value & is_current,
        Operator::HasWord => (token.starts_value ^ step.previous("blank", blank)) & is_current,
        _ => in_value,
    };
    let tests = test.value.iter().map(|&wanted| {
        let is_wanted = if test.ignores_case { byte.is_any_case(wanted) } else { byte.is(wanted) };
        // Only these bytes can end a value, so a run of others stays inside it.
        if BLANKS.contains(&wanted) || b"\"'>".contains(&wanted) {
            is_wanted & in_value
        } else {
            is_wanted
        }
    });
    let reached = step.chain("value", start, tests.collect::<Vec<_>>());
    forbid_entities(step, token, test, &reached, in_value);
    if test.value.is_empty() {
        return is_present & !step.seen("has text", in_value, token.starts_tag);
    }
    let is_at_end = match test.operator {
        Operator::Equals | Operator::EndsWith => token.ends_value,
        Operator::HasWord => token.ends_value ^ blank,
        _ => step.constant(true),
    };
    step.seen("passes", reached[test.value.len()] & is_at_end, token.starts_tag)
}

/// Values are compared as they are written, so the proof fails where an entity could change the result.
fn forbid_entities<'a>(
    step: &'a Step,
    token: &Token<'a>,
    test: &AttributeTest,
    reached: &[Signal<'a>],
    in_value: Signal<'a>,
) {
    let byte = &token.byte;
    let could_match = match test.operator {
        Operator::Equals | Operator::StartsWith => step.one_of(reached.iter().copied()),
        _ => in_value,
    };
    let ampersand = could_match & byte.is(b'&') & token.hiding.is_visible;
    let has_a_name = |byte: &u8| !byte.is_ascii() || b"&<>\"'".contains(byte);
    if test.value.iter().any(has_a_name) {
        return step.forbid(faults::ESCAPED_ATTRIBUTE, ampersand);
    }
    // All punctuation but these has a name too, such as `&lowbar;`.
    let is_punctuation = |byte: &u8| byte.is_ascii_punctuation() && !b"-~".contains(byte);
    let due = reached.iter().zip(&test.value).filter(|(_, byte)| is_punctuation(byte));
    step.forbid(faults::ESCAPED_ATTRIBUTE, ampersand & step.any(due.map(|(&reached, _)| reached)));
    let numbered = step.previous("ampersand", ampersand) & byte.is(b'#');
    // React writes each apostrophe of a class as `&#x27;`, which can match no test that gets here.
    let tests = b"x27;".map(|wanted| byte.is(wanted));
    let reached = step.chain("apostrophe", step.previous("numbered", numbered), tests);
    let departs = reached.iter().zip(tests).map(|(&reached, test)| reached ^ (reached & test));
    step.forbid(faults::ESCAPED_ATTRIBUTE, step.one_of(departs));
}
