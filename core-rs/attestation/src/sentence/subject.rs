//! What a sentence calls a value. It says only what the selector and a proven caption vouch for.

use jurat_claims::selectors::{
    Aggregate, Caption, CaptionRole, Cut, Filter, Literal, Locator, PathStep, Selector, Total,
};

use super::{predicate::comparison, span::Line};

const UNLABELLED: &str = "An unlabelled value";

/// `is_placed` is false for version 1, whose prover chose among the places that fit a selector.
pub(super) fn write(line: &mut Line, selector: &str, caption: Option<&Caption>, is_placed: bool) {
    let Ok(parsed) = selector.parse() else {
        line.say(UNLABELLED);
        return;
    };
    match (&parsed, caption) {
        (_, Some(Caption { text, role: CaptionRole::Label | CaptionRole::Leader, .. })) => {
            line.quote(label(text))
        }
        (_, Some(Caption { text, role: CaptionRole::Column(row), .. })) => match row {
            Some(row) => line.quote(label(text)).say(" in the row ").quote(row),
            None => line.quote(label(text)).say(" in one row of a table"),
        },
        (Selector::Value(locator) | Selector::Optional(locator), _) => match locator.paths.last() {
            Some(path) => {
                let is_key =
                    matches!(path.0.last(), Some(PathStep::Name(_) | PathStep::Descendant(_)));
                let line = line.say(if is_key { "The entry " } else { "The value of " });
                in_json(line, locator, caption.map(|it| it.text), is_placed)
            }
            None if is_placed => in_text(line, locator),
            None => line.say(UNLABELLED),
        },
        (Selector::Total(total), _) => of_list(line, total),
        (Selector::Count(css), _) => line.say("The number of elements that match ").code(css),
        (Selector::Header(name) | Selector::Trailer(name), _) => line.say("The header ").code(name),
        (Selector::Body, _) => line.say("The whole answer"),
        _ => line.say("The prover's own ").code(selector),
    };
}

/// A caption without the colon that parts it from its value.
fn label(text: &str) -> &str {
    text.trim_end_matches([':', ' ', '\u{a0}'])
}

/// The sides of a pattern may be parts of longer phrases, so they are never given as the value's name.
fn in_text<'a>(line: &'a mut Line, locator: &Locator) -> &'a mut Line {
    if let Some(Cut::Between(left, right)) = &locator.cut {
        return match (left.trim(), right.trim()) {
            ("", "") => line.say(UNLABELLED),
            (left, "") => line.say("All the text after ").quote(left),
            ("", right) => line.say("All the text before ").quote(right),
            (left, right) => {
                line.say("All the text between ").quote(left).say(" and ").quote(right)
            }
        };
    }
    let is_name = |id: &&str| id.bytes().all(|b| b.is_ascii_alphanumeric() || b"-_".contains(&b));
    match locator.whole_element().and_then(|css| css.strip_prefix('#')).filter(is_name) {
        Some(id) => line.say("The element with the id ").code(id),
        None => line.say(UNLABELLED),
    }
}

/// Names every step, from the value outwards: `limit.balance` is not `balance`, and JSON in a string or
/// in a page may be a user's own. `name` is that of the innermost element of a list.
fn in_json<'a>(
    line: &'a mut Line,
    locator: &Locator,
    mut name: Option<&str>,
    is_placed: bool,
) -> &'a mut Line {
    for (index, path) in locator.paths.iter().enumerate().rev() {
        if path.0.is_empty() {
            line.say("all data");
        }
        let mut steps = &path.0[..];
        while let Some(last) = steps.last() {
            let keys = steps.iter().rev().take_while(|step| is_key(step)).count();
            let (rest, taken) = steps.split_at(steps.len() - keys.max(1));
            match keys {
                0 => item(line, last, name.take(), is_placed),
                _ => key(line, taken),
            }
            steps = rest;
            line.say(if steps.is_empty() { "" } else { " of " });
        }
        line.say(if index == 0 { "" } else { " in the text of " });
    }
    match (&locator.cut, &locator.element) {
        (Some(Cut::After(left)), _) => line.say(" in the data after ").code(left),
        (_, Some(_)) => line.say(" in one of the page's elements"),
        _ => line,
    }
}

fn is_key(step: &PathStep) -> bool {
    matches!(step, PathStep::Name(_) | PathStep::Descendant(_))
}

/// Keys as a path spells them, such as `owner.name`.
fn key(line: &mut Line, steps: &[PathStep]) {
    let path: String = steps.iter().map(ToString::to_string).collect();
    let bare = path.strip_prefix('.').filter(|rest| !rest.starts_with('.'));
    match bare.unwrap_or(&path) {
        "" => line.say("the value"),
        path => line.code(path),
    };
}

fn item(line: &mut Line, step: &PathStep, name: Option<&str>, is_placed: bool) {
    match step {
        PathStep::Index(index) => line.say(&format!("item {}", u64::from(*index) + 1)),
        PathStep::FromEnd(1) => line.say("the last item"),
        PathStep::FromEnd(index) => line.say(&format!("item {index} from the end")),
        PathStep::Filter(_) | PathStep::Any if is_placed => line.say("the item"),
        _ => line.say("one chosen item"),
    };
    if let Some(name) = name {
        line.say(" named ").quote(name);
    }
    if let PathStep::Filter(filter) = step {
        condition(line.say(" (where "), filter).say(")");
    }
}

fn of_list<'a>(line: &'a mut Line, total: &Total) -> &'a mut Line {
    line.say(match total.function {
        Aggregate::Count => "The number of",
        Aggregate::Sum => "The sum of",
        Aggregate::Min => "The minimum of",
        Aggregate::Max => "The maximum of",
    });
    if !total.key.is_empty() {
        key(line.say(" "), &total.key);
        line.say(" over");
    }
    line.say(" the items");
    if let Some(filter) = &total.filter {
        condition(line.say(" (where "), filter).say(")");
    }
    in_json(line.say(" of "), &total.list, None, true);
    line.say(if total.spans_requests { " in several answers together" } else { "" })
}

fn condition<'a>(line: &'a mut Line, filter: &Filter) -> &'a mut Line {
    let (parts, joint) = match filter {
        Filter::Compare(steps, operator, literal) => {
            key(line, steps);
            let is_text = matches!(literal, Literal::String(_));
            line.say(" is ").say(comparison(operator.as_str(), is_text.then_some("date")));
            return match literal {
                Literal::String(text) => line.quote(text),
                other => line.plain(&other.to_string()),
            };
        }
        Filter::Has(steps) => {
            key(line, steps);
            return line.say(" exists");
        }
        Filter::Not(inner) => return condition(line.say("it is false that ("), inner).say(")"),
        Filter::All(parts) => (parts, " and "),
        Filter::Any(parts) => (parts, " or "),
    };
    for (index, part) in parts.iter().enumerate() {
        line.say(if index == 0 { "" } else { joint });
        match part {
            Filter::All(_) | Filter::Any(_) => condition(line.say("("), part).say(")"),
            _ => condition(line, part),
        };
    }
    line
}
