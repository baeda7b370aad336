//! Makes someone else's text safe to print in a terminal or a message.

/// Escapes every character that could break a line, move the cursor, reorder text or hide in it.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if is_deceptive(c) { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown
}

fn is_deceptive(c: char) -> bool {
    c.is_control()
        || matches!(c,
            '\u{ad}' | '\u{61c}' | '\u{180e}' | '\u{200b}' | '\u{200e}' | '\u{200f}'
            | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{feff}'
            | '\u{fff9}'..='\u{fffb}' | '\u{e0000}'..='\u{e007f}')
}

/// Someone else's text in quotes, cut to `limit` characters.
pub(crate) fn quoted_up_to(text: &str, limit: usize) -> String {
    match escaped_up_to(text, limit) {
        (shown, 0) => format!("\"{shown}\""),
        (shown, more) => format!("\"{shown}\" and {more} more characters"),
    }
}

/// The first `limit` characters of a text, and how many follow. They cannot close quotes around them, nor
/// pad themselves with blanks until the terminal wraps and the rest looks like a line of its own.
pub(crate) fn escaped_up_to(text: &str, limit: usize) -> (String, usize) {
    let (mut shown, mut chars, mut blanks) = (String::new(), text.chars(), 0);
    for c in chars.by_ref().take(limit) {
        let is_blank = c.is_whitespace() || matches!(c, '\u{2800}' | '\u{3164}' | '\u{ffa0}');
        blanks = if is_blank { blanks + 1 } else { 0 };
        match c {
            '"' | '\\' | '`' | '“' | '”' | '″' | 'ʺ' | '＂' => shown.extend(['\\', c]),
            c if is_deceptive(c) => shown.extend(c.escape_default()),
            _ if blanks > 2 => shown.push('·'),
            c => shown.push(c),
        }
    }
    (shown, chars.count())
}

/// Someone else's text, short enough for an error message.
pub(crate) fn quoted(text: &str) -> String {
    quoted_up_to(text, 200)
}

/// A path and a query as one text, with `<hidden>` for each hidden value.
pub(crate) fn target(path: &[Option<String>], query: &[(String, Option<String>)]) -> String {
    let shown = |value: &Option<String>| value.clone().unwrap_or_else(|| "<hidden>".into());
    let mut target = format!("/{}", path.iter().map(shown).collect::<Vec<_>>().join("/"));
    for (index, (name, value)) in query.iter().enumerate() {
        target += &format!("{}{name}={}", if index == 0 { '?' } else { '&' }, shown(value));
    }
    target
}
