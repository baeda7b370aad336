//! What a prover may ask for beyond a mode. Options go by name on the wire, so that a verifier can
//! tell which one it lacks.

use jurat_mpc::zk::System;
use jurat_tls::Version;
use serde::{Deserialize, Serialize};

use crate::failure::{Failure, Result};
use crate::{Error, Fault, Profile};

const HIDDEN_SITE: &str = "hidden-site";
const GARBLED_PROOF: &str = "garbled-proof";
const BATCH: &str = "batch";

/// The protocol's options that this release knows, as attestations name them.
pub const OPTIONS: &[&str] = &[HIDDEN_SITE, GARBLED_PROOF, BATCH];

/// What QuickSilver pays a correlation for costs at most 64 bytes of rows. It refuses early, by an
/// estimate; the proof itself stops at 4 GiB.
const MAX_GARBLED_CORRELATIONS: usize = 1 << 26;

/// Each option's name, and its encoded terms.
type Listed = Vec<(String, Vec<u8>)>;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "Listed", into = "Listed")]
pub(crate) struct Options {
    /// The names in the ring, if the site is hidden.
    pub sites: Vec<String>,
    pub garbled_proof: bool,
    /// The number of proofs.
    pub batch: Option<usize>,
    /// One that this release cannot read.
    pub unknown: Option<String>,
}

/// Refuses a site without TLS 1.3. `what` names the option that needs it, and starts a sentence.
pub(crate) fn require_tls13(what: &str, profile: Profile) -> Result<Profile> {
    if profile.version == Version::Tls13 {
        return Ok(profile);
    }
    let message =
        format!("{what} needs TLS 1.3, which this site does not speak. Prove it without.");
    Err(Failure::site("needs_tls13", message))
}

impl Options {
    pub fn hides_site(&self) -> bool {
        !self.sites.is_empty()
    }

    pub fn system(&self) -> System {
        if self.garbled_proof { System::Garbled } else { System::QuickSilver }
    }

    /// Refuses a statement whose garbled proof would send the prover too much.
    pub fn check_size(&self, correlations: usize) -> Result<()> {
        if !self.garbled_proof || correlations <= MAX_GARBLED_CORRELATIONS {
            return Ok(());
        }
        let message = "A garbled proof may touch about 500 KB, and this one touches more. Select \
                       less, or use the default proof.";
        Err(Error::new("disclosure_too_large", Fault::User, message).into())
    }

    pub fn names(&self) -> Vec<&'static str> {
        self.terms().map(|(name, _)| name).collect()
    }

    fn terms(&self) -> impl Iterator<Item = (&'static str, Vec<u8>)> {
        let all = [
            (HIDDEN_SITE, self.hides_site().then(|| postcard::to_allocvec(&self.sites))),
            (GARBLED_PROOF, self.garbled_proof.then_some(Ok(vec![]))),
            (BATCH, self.batch.as_ref().map(postcard::to_allocvec)),
        ];
        all.into_iter().filter_map(|(name, terms)| Some((name, terms?.ok()?)))
    }

    fn read(&mut self, name: &str, terms: &[u8]) -> Option<()> {
        let rest = match name {
            HIDDEN_SITE => {
                let (sites, rest) = postcard::take_from_bytes(terms).ok()?;
                self.sites = sites;
                rest
            }
            GARBLED_PROOF => {
                self.garbled_proof = true;
                terms
            }
            BATCH => {
                let (count, rest) = postcard::take_from_bytes(terms).ok()?;
                self.batch = Some(count);
                rest
            }
            _ => return None,
        };
        rest.is_empty().then_some(())
    }
}

impl From<Options> for Listed {
    fn from(options: Options) -> Self {
        let known = options.terms().map(|(name, terms)| (name.into(), terms));
        known.chain(options.unknown.clone().map(|name| (name, vec![]))).collect()
    }
}

impl From<Listed> for Options {
    fn from(listed: Listed) -> Self {
        let mut options = Self::default();
        for (name, terms) in listed {
            if options.read(&name, &terms).is_none() {
                options.unknown = Some(name);
            }
        }
        options
    }
}
