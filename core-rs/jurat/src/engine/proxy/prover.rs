//! The prover as an ordinary TLS client.

use async_trait::async_trait;
use jurat_mpc::e2f::Opening;
use jurat_mpc::garble::GateCounter;
use jurat_tls::{Ephemeral, Group, RecordKey, Secret, Version};

use super::{OwnShare, Proxy};
use crate::connection::handshake::{Finished, Greeted};
use crate::connection::offer;
use crate::context::ProverSession;
use crate::engine::prover::{ClientKey, Engine, KeyShare, Keyed, Opened, Prepared, Secrets};
use crate::failure::{Failure, Result};
use crate::params::SessionParams;
use crate::schedule::clear::{self, ClearKeys};
use crate::statement::KeySource;
use crate::{Transfer, tamper_point};

#[async_trait(?Send)]
impl Engine for Proxy {
    fn transfer(&self, _: &SessionParams, _: &GateCounter) -> Transfer {
        Transfer::default()
    }

    async fn prepare<'e>(
        self: Box<Self>,
        session: &mut ProverSession<'_>,
    ) -> Result<Box<dyn Prepared + 'e>> {
        let group = offer(session.offer)?.share_group().unwrap_or(Group::X25519);
        Ok(Box::new(Ephemeral::new(group, &mut session.prg)))
    }
}

#[async_trait(?Send)]
impl Prepared for Ephemeral {
    fn key_share(&self) -> KeyShare {
        KeyShare { point: self.share(), is_joint: false }
    }

    async fn derive_keys<'a>(
        self: Box<Self>,
        session: &mut ProverSession<'_>,
        greeted: Greeted<'a>,
    ) -> Result<Keyed<'a>> {
        let key = match greeted.profile.version {
            Version::Tls13 => *self,
            Version::Tls12 => Ephemeral::new(greeted.profile.group, &mut session.prg),
        };
        let share = key.share();
        session.lane.send(&OwnShare(share.clone())).await?;
        let shared_secret = tamper_point("prover's shared secret", key.agree(&greeted.site_share)?);
        let (ClearKeys { root, finished, client, site }, handshake) =
            clear::derive(&shared_secret, greeted.answer(share)?).await?;
        let secrets = Box::new(OwnSecrets { root, site });
        Ok(Keyed { handshake, finished, client_key: ClientKey::Own(client), secrets })
    }
}

struct OwnSecrets {
    root: Secret,
    site: RecordKey,
}

#[async_trait(?Send)]
impl Secrets for OwnSecrets {
    fn site_key(&self) -> Option<&RecordKey> {
        Some(&self.site)
    }

    async fn open(self: Box<Self>, opening: Option<Opening>, _: &Finished) -> Result<Opened> {
        if opening.is_some() {
            return Err(Failure::malformed("Frozen"));
        }
        Ok(Opened { site_key: self.site, key_source: KeySource::Committed, to_commit: self.root })
    }
}
