//! Templates that name several hosts. Each host has a connection and an attestation of its own.

use super::{INVALID, MISMATCH, RequestTemplate, Template, TemplateFile};
use crate::{
    Attestation,
    bundle::{MAX_PARTS, are_connected},
    error::{Result, ensure},
};

impl TemplateFile {
    /// The requests of each host.
    fn by_host(&self) -> impl Iterator<Item = &[RequestTemplate]> {
        self.requests.chunk_by(|one, next| one.site == next.site)
    }

    pub(super) fn validate_hosts(&self) -> Result<()> {
        let hosts: Vec<_> = self.by_host().collect();
        for (index, own) in hosts.iter().enumerate() {
            ensure!(
                own.iter().all(|request| request.port == own[0].port)
                    && hosts[..index].iter().all(|earlier| earlier[0].site != own[0].site),
                INVALID,
                "The requests to {} share one connection, so they must stand together and have the same port.",
                own[0].site
            );
        }
        if hosts.len() == 1 {
            return Ok(());
        }
        ensure!(
            hosts.len() <= MAX_PARTS && !self.commits_or_hides_site(),
            INVALID,
            "A template with several hosts has at most {MAX_PARTS}, and neither commitments nor allow.hidden_among."
        );
        let ties = hosts.iter().map(|own| own.iter().flat_map(RequestTemplate::tied));
        ensure!(
            are_connected(ties.map(|ties| ties.map(|(name, _)| name).collect()).collect()),
            INVALID,
            "The template names several hosts, so ties must connect each to the others. Otherwise the answers to two people could pass as one proof."
        );
        Ok(())
    }
}

impl Template {
    /// The hosts, in order. A proof of several is a bundle.
    ///
    /// Private to Jurat.
    #[doc(hidden)]
    pub fn hosts(&self) -> Vec<&str> {
        self.0.by_host().map(|own| own[0].site()).collect()
    }

    /// What the attestation of each host must pass. A tie may stand alone in one, so it is no
    /// template to store or to check a whole proof with.
    ///
    /// Private to Jurat.
    #[doc(hidden)]
    pub fn parts(&self) -> Vec<Self> {
        let part = |own: &[_]| {
            Self(TemplateFile { requests: own.to_vec(), is_part: true, ..self.0.clone() })
        };
        self.0.by_host().map(part).collect()
    }

    /// Holds each of a proof's attestations against the requests of its host. Returns all
    /// requests, with the relative dates under which they pass.
    ///
    /// Private to Jurat.
    #[doc(hidden)]
    pub fn check_parts(&self, proof: &Attestation) -> Result<Vec<RequestTemplate>> {
        let (wanted, found) = (self.parts(), proof.parts().count());
        ensure!(
            wanted.len() == found,
            MISMATCH,
            "The proof has attestations of {found} host(s), and the template names {}.",
            self.hosts().join(", ")
        );
        let mut requests = Vec::new();
        for (wanted, part) in wanted.iter().zip(proof.parts()) {
            let fitted = wanted.fitted_to(&part.payload, part.presented.is_some())?;
            requests.extend_from_slice(fitted.requests());
        }
        Ok(requests)
    }
}
