//! Bundles: the attestations of several hosts as one proof, held together by their ties.
//!
//! The file is `jurat-bundle-1` and then each attestation after a `~`. It has no signature of its
//! own, so all that joins its parts is checked here.

use crate::file::without_bom;
use crate::{
    Attestation, Payload, Tie,
    error::{Error, Result, ensure},
    jws::MAX_TOKEN_LEN,
    text::quoted,
};

const NAME: &str = "jurat-bundle-";
const VERSION: &str = "1";
pub(crate) const MAX_PARTS: usize = 8;

/// The file that holds these attestations, one of each host.
pub fn bundle(attestations: &[String]) -> String {
    format!("{NAME}{VERSION}~{}", attestations.join("~"))
}

/// The tokens in a file: those of a bundle, or else the file itself.
pub(crate) fn tokens(file: &str) -> Result<Vec<&str>> {
    let text = without_bom(file).trim_ascii();
    let Some(rest) = text.strip_prefix('"').unwrap_or(text).strip_prefix(NAME) else {
        return Ok(vec![file]);
    };
    ensure!(
        file.len() <= MAX_TOKEN_LEN,
        "too_large",
        "The file is over 128 MiB, more than any bundle."
    );
    let mut parts = rest.splitn(MAX_PARTS + 2, '~');
    ensure!(
        parts.next().map(str::trim_ascii) == Some(VERSION),
        "unsupported_version",
        "This program reads only bundles of version {VERSION}. Update Jurat."
    );
    let tokens: Vec<_> = parts.collect();
    ensure!(
        (2..=MAX_PARTS).contains(&tokens.len()),
        "malformed",
        "A bundle holds from 2 to {MAX_PARTS} attestations. Ask for the whole file."
    );
    Ok(tokens)
}

/// Checks that the attestations of a bundle belong together (rule S22). Of a single attestation, it checks
/// only the ties.
pub(crate) fn check_unity(proof: &Attestation) -> Result<()> {
    let payloads: Vec<_> = proof.parts().map(Attestation::payload).collect();
    let first = payloads[0];
    for (index, part) in proof.parts().enumerate().filter(|_| payloads.len() > 1) {
        let Payload { iss, aud, nonce, site, .. } = &part.payload;
        let fault = if part.presented.is_some() || site.is_empty() {
            "one is a presentation, or hides its site"
        } else if (iss, aud, nonce) != (&first.iss, &first.aud, &first.nonce) {
            "they differ in their verifier, audience or nonce"
        } else if payloads[..index].iter().any(|earlier| earlier.site == *site) {
            "two are of the same host"
        } else {
            continue;
        };
        return Err(disjoint(fault));
    }
    let all = || payloads.iter().flat_map(|payload| ties(payload));
    // Each comparison is with every other, and the verifier attests far fewer.
    ensure!(all().count() <= 64 * MAX_PARTS, "malformed", "The proof has too many ties.");
    for tie in all() {
        let named = || all().filter(|other| other.name == tie.name);
        ensure!(
            named().nth(1).is_some(),
            "lone_tie",
            "The tie {} has only one value, so this is a part of a proof. Ask for the whole bundle.",
            quoted(&tie.name)
        );
        ensure!(
            !tie.digest.is_empty() && named().all(|other| other.digest == tie.digest),
            "false_tie",
            "The values that are tied as {} are not proven equal, so the answers may be about different people.",
            quoted(&tie.name)
        );
    }
    let names = payloads.iter().map(|payload| ties(payload).map(|tie| &*tie.name).collect());
    if are_connected(names.collect()) {
        Ok(())
    } else {
        Err(disjoint("no tie connects their hosts"))
    }
}

fn ties(payload: &Payload) -> impl Iterator<Item = &Tie> {
    payload.exchanges.iter().flat_map(|exchange| &exchange.ties)
}

fn disjoint(fault: &str) -> Error {
    let message =
        format!("The bundle's attestations are not one proof: {fault}. Ask for a new proof.");
    Error::new("disjoint_bundle", message)
}

/// Whether every host can be reached from any other. Each is given as the names of its ties.
pub(crate) fn are_connected(mut hosts: Vec<Vec<&str>>) -> bool {
    let mut reached = hosts.pop().unwrap_or_default();
    while let Some(next) = hosts.iter().position(|own| own.iter().any(|it| reached.contains(it))) {
        reached.extend(hosts.swap_remove(next));
    }
    hosts.is_empty()
}
