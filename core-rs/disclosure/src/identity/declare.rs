//! The honest prover's pseudonyms and ties.

use std::collections::BTreeMap;

use jurat_claims::{Notation, Value};
use jurat_content::SentRequest;
use percent_encoding::percent_decode;
use subtle::ConstantTimeEq;
use zeroize::Zeroizing;

use super::check::{check_pseudonym_conflicts, part_of_url};
use super::circuits::NUMBER_LEN;
use super::{AS_TEXT, IdentifierUse};
use crate::layout::{Item, Purpose};
use crate::proof::Class;
use crate::selection::{Intent, ParsedSelection};
use crate::{Error, Result};

type Identifier = Zeroizing<Vec<u8>>;

/// The decoded value of each tie's name. It is a secret.
#[derive(Clone, Default)]
pub struct TiedValues(BTreeMap<String, Identifier>);

impl TiedValues {
    /// The value of the ties that are called `name`.
    pub fn get(&self, name: &str) -> Option<&[u8]> {
        self.0.get(name).map(|value| value.as_slice())
    }

    /// Takes in the values of another proof. A name that both have must have one value.
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        other.0.iter().try_for_each(|(name, value)| self.insert(name, value.clone()))
    }

    fn insert(&mut self, name: &str, value: Identifier) -> Result<()> {
        let known = self.0.entry(name.into()).or_insert_with(|| value.clone());
        if bool::from(known.ct_eq(&value)) {
            return Ok(());
        }
        Err(Error::user(
            "false_tie",
            format!("the values that are tied as `{name}` differ, so nothing is attested"),
        ))
    }
}

/// Refuses what can be refused before the site has answered.
pub fn validate(
    sent: &[u8],
    requests: &[SentRequest],
    choices: &[ParsedSelection],
    hides_site: bool,
) -> Result<()> {
    let intents = || choices.iter().flat_map(|choices| &choices.intents).map(|(_, intent)| intent);
    check_pseudonym_conflicts(
        intents().any(|intent| *intent == Intent::Identify(IdentifierUse::Pseudonym)),
        intents().any(|intent| matches!(intent, Intent::Commit(_))),
        hides_site,
    )?;
    add_request_ties(sent, requests, choices, &mut Vec::new(), &mut TiedValues::default())
}

/// Adds an item for each tie on a part of a request.
pub fn add_request_ties(
    sent: &[u8],
    requests: &[SentRequest],
    choices: &[ParsedSelection],
    items: &mut Vec<Item>,
    tied: &mut TiedValues,
) -> Result<()> {
    for (exchange, (request, choices)) in requests.iter().zip(choices).enumerate() {
        for (name, selector) in &choices.request_ties {
            let (range, _) = part_of_url(request, selector)?;
            tied.insert(name, from_url(&sent[range]).map_err(|error| error.about(selector))?)?;
            let purpose = Purpose::Identify(IdentifierUse::Tie(name.clone()));
            let (selector, trails, hint) = (selector.clone(), Vec::new(), Default::default());
            items.push(Item { exchange, selector, purpose, trails, hint });
        }
    }
    Ok(())
}

fn from_url(source: &[u8]) -> Result<Identifier> {
    let mut value = Zeroizing::new(Vec::with_capacity(source.len()));
    value.extend(percent_decode(source));
    let escapes = source.iter().filter(|&&byte| byte == b'%').count();
    if source.contains(&b'+') || value.contains(&0) || value.len() + 2 * escapes != source.len() {
        return Err(unreadable(
            "a tied part of a URL holds no `+`, no `%00` and no `%` that starts no escape. \
             Write a space as %20, and a plus as %2B",
        ));
    }
    Ok(value)
}

/// Reads a value of a response as the circuit will, and notes it if it is tied.
pub fn read(
    role: &IdentifierUse,
    notation: &Notation,
    source: &[u8],
    tied: &mut TiedValues,
) -> Result<()> {
    let value: Identifier = if *notation == Notation::Json && !source.starts_with(b"\"") {
        if source.len() > NUMBER_LEN || !source.iter().all(|&byte| Class::Numeric.contains(byte)) {
            return Err(unreadable(
                "a pseudonym or a tie needs a string, or a number of at most 48 bytes",
            ));
        }
        source.to_vec().into()
    } else {
        match AS_TEXT.read(notation, source)? {
            Value::Text(text) if !text.is_empty() => text.into_bytes().into(),
            _ => return Err(unreadable("the value is empty, so it identifies nobody")),
        }
    };
    match role {
        IdentifierUse::Pseudonym => Ok(()),
        IdentifierUse::Tie(name) => tied.insert(name, value),
    }
}

fn unreadable(reason: &str) -> Error {
    Error::user("not_an_identifier", reason)
}
