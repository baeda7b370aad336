//! Finds a hidden site's name in what the verifier would read.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::Preview;

/// More would tell the user nothing new.
const MAX_MENTIONS: usize = 64;
/// The bytes that are quoted on either side of a name.
const AROUND: usize = 24;
/// Hosts that any site may have. A number may follow, as in `www2` and `v1`.
const COMMON_HOSTS: [&str; 14] = [
    "www", "v", "api", "app", "apps", "m", "my", "web", "online", "secure", "login", "portal",
    "bank", "banking",
];
/// They stand before a country's code, as in `co.uk`. One that is missing here counts as a name,
/// which can only cause a needless question.
const SECOND_LEVELS: [&str; 13] =
    ["ac", "co", "com", "edu", "go", "gob", "gouv", "gov", "gv", "ne", "net", "or", "org"];

/// Each place where the name of `site` stands, with the text around it.
pub fn mentions(preview: &Preview, site: &str, ring: &[String]) -> Vec<String> {
    let (names, mut found) = (names_of(site, ring), BTreeSet::new());
    // Going through JSON reaches every text, also those that a later release adds.
    let all = serde_json::json!([preview.exchanges, preview.exposure]);
    let mut values = vec![&all];
    while let Some(value) = values.pop() {
        match value {
            Value::Array(items) => values.extend(items),
            Value::Object(members) => values.extend(members.values()),
            Value::String(text) => {
                for quote in names.iter().flat_map(|name| quotes(text, name)) {
                    if found.len() == MAX_MENTIONS {
                        break;
                    }
                    found.insert(quote);
                }
            }
            _ => {}
        }
    }
    found.into_iter().map(String::from).collect()
}

/// The labels before a site's public suffix, from the owner's on, and the domain of that owner.
fn split(site: &str) -> (Vec<&str>, &str) {
    let labels: Vec<&str> = site.rsplit('.').collect();
    let suffix = match labels[..] {
        [country, level, _, ..] if country.len() == 2 && SECOND_LEVELS.contains(&level) => 2,
        [_] => 0,
        _ => 1,
    };
    let domain_len = labels[..=suffix].join(".").len();
    (labels[suffix..].to_vec(), &site[site.len() - domain_len..])
}

/// What sets a site apart in its ring: `northbank` for `api.northbank.example`, and `alpha` for
/// `alpha.platform.example` beside `bravo.platform.example`. Beside `northbank.com`, it is all of
/// `northbank.de`. If nothing else does, its whole name does.
fn names_of<'a>(site: &'a str, ring: &[String]) -> Vec<&'a str> {
    let (labels, domain) = split(site);
    let is_shared = |label: &str| ring.iter().all(|other| other.split('.').any(|own| own == label));
    let is_common = |label: &str| {
        let stem = label.trim_end_matches(|c: char| c.is_ascii_digit());
        COMMON_HOSTS.contains(&label) || matches!(stem, "www" | "v")
    };
    let hosts = labels[1..].iter().filter(|label| !is_common(label));
    let mut names: Vec<&str> =
        labels[..1].iter().chain(hosts).copied().filter(|label| !is_shared(label)).collect();
    if is_shared(labels[0]) && ring.iter().any(|other| split(other).1 != domain) {
        names.push(domain);
    }
    if names.is_empty() { vec![site] } else { names }
}

fn quotes<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = &'a str> {
    text.char_indices().filter_map(move |(start, _)| {
        let end = end_of_name(text, start, name)?;
        let from = text.floor_char_boundary(start.saturating_sub(AROUND));
        Some(&text[from..text.ceil_char_boundary(end + AROUND)])
    })
}

/// Where `name` ends, if it stands at `start`. A short name, such as `ing`, is part of too many
/// words, so it counts only by itself. A long one may be written apart, as `North Bank`.
fn end_of_name(text: &str, start: usize, name: &str) -> Option<usize> {
    if name.len() < 5 {
        let (bytes, end) = (text.as_bytes(), start + name.len());
        let is_letter = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_alphabetic);
        let is_word = !is_letter(start.wrapping_sub(1)) && !is_letter(end);
        return (is_word && bytes.get(start..end)?.eq_ignore_ascii_case(name.as_bytes()))
            .then_some(end);
    }
    let mut rest = &text[start..];
    for (index, letter) in name.chars().filter(char::is_ascii_alphanumeric).enumerate() {
        if index > 0 {
            rest = rest.strip_prefix(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(rest);
        }
        rest = rest.strip_prefix(|c: char| c.eq_ignore_ascii_case(&letter))?;
    }
    Some(text.len() - rest.len())
}
