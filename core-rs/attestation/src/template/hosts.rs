//! Templates that name several hosts. Each host has a connection and an attestation of its own.

use super::common::INVALID;
use super::model::TemplateFile;
use super::{RequestTemplate, Template};
use crate::{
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
    #[doc(hidden)]
    pub fn hosts(&self) -> Vec<&str> {
        self.0.by_host().map(|own| own[0].site()).collect()
    }

    /// Splits the template into one for each host. A part may hold one end of a tie, so it must not be
    /// stored, or used to check a whole proof.
    #[doc(hidden)]
    pub fn parts(&self) -> Vec<Self> {
        let part = |own: &[_]| {
            Self(TemplateFile { requests: own.to_vec(), is_part: true, ..self.0.clone() })
        };
        self.0.by_host().map(part).collect()
    }
}
