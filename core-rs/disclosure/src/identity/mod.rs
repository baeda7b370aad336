//! Pseudonyms and ties: hidden values that are compared with others, and never shown.
//!
//! Each is read as an identifier: its decoded UTF-8, padded with zeros. So a JSON string, a number, a
//! page's text and a part of a URL have one spelling each, and the prover has no choice of it.

mod check;
mod circuits;
mod declare;

use std::collections::BTreeMap;

use jurat_attestation::Exchange;
use jurat_circuits::Proof;
use jurat_claims::Encoding;
use serde::{Deserialize, Serialize};

pub(crate) use self::check::{attest, check_pseudonym_conflicts, tie_request};
pub(crate) use self::circuits::{in_response, in_url};
pub use self::declare::TiedValues;
pub(crate) use self::declare::{add_request_ties, read, validate};

/// The bytes of an identifier, with its padding.
pub const IDENTIFIER_LEN: usize = 256;

/// How all but a JSON number and a part of a URL is decoded.
pub(crate) const AS_TEXT: Encoding = Encoding::Text { width: IDENTIFIER_LEN as u16 };

/// What an identifier is read for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum IdentifierUse {
    Pseudonym,
    /// With the tie's name.
    Tie(String),
}

/// Where an identifier is attested: the index of its exchange, and its index in the list there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum IdentifierPlace {
    Pseudonym(usize, usize),
    Tie(usize, usize),
}

/// The identifiers of a statement, as wires of its proof. Each has [`IDENTIFIER_LEN`] bytes.
pub struct Identifiers<W> {
    /// In the attestation's order.
    pub pseudonyms: Vec<Vec<W>>,
    /// The one value of all ties of each name.
    pub ties: BTreeMap<String, Vec<W>>,
}

/// Sorts what was read by its role, and requires that all ties of one name are equal (rule S21). That
/// takes no AND gate.
pub(crate) fn gather<P: Proof>(
    proof: &mut P,
    exchanges: &[Exchange],
    read: impl Iterator<Item = (IdentifierPlace, Vec<P::Wire>)>,
) -> Identifiers<P::Wire> {
    let mut all = Identifiers { pseudonyms: Vec::new(), ties: BTreeMap::new() };
    let mut in_order = BTreeMap::new();
    in_order.extend(read);
    for (place, wires) in in_order {
        let IdentifierPlace::Tie(exchange, index) = place else {
            all.pseudonyms.push(wires);
            continue;
        };
        let name = exchanges[exchange].ties[index].name.clone();
        let first = all.ties.entry(name).or_insert_with(|| wires.clone());
        let difference: Vec<_> = first.iter().zip(wires).map(|(&a, b)| a ^ b).collect();
        proof.require_bytes("the equality of tied values", &difference, &[0; IDENTIFIER_LEN]);
    }
    all
}
