//! The same schedule for a prover that holds the shared secret.

use jurat_tls::tls12::{KeyBlock, MASTER_SECRET_LEN, prf, verify_data};
use jurat_tls::tls13::{HandshakeSecret, traffic_key};
use jurat_tls::{RecordKey, Secret, Version};

use super::{Seeds, Transcript};
use crate::failure::Result;
use crate::{Profile, seam};

pub(crate) struct ClearKeys {
    /// The witness in `proxy`.
    pub root: Secret,
    /// As in [`Derived`](super::Derived).
    pub finished: Secret,
    pub client: RecordKey,
    pub site: RecordKey,
}

pub(crate) async fn derive(
    shared_secret: &[u8],
    transcript: &mut impl Transcript,
) -> Result<ClearKeys> {
    let cipher = transcript.profile().cipher;
    let keys = match transcript.seeds() {
        Seeds::Tls13 { hello_hash } => {
            let secret = HandshakeSecret::new(cipher, shared_secret);
            let handshake = secret.traffic(&hello_hash);
            let traffic = secret.master().traffic(&transcript.flight_hash(&handshake.site).await?);
            let traffic = seam("prover's traffic secrets", traffic);
            ClearKeys {
                root: secret.as_bytes().to_vec().into(),
                finished: handshake.client,
                client: traffic_key(cipher, &traffic.client)?,
                site: traffic_key(cipher, &traffic.site)?,
            }
        }
        Seeds::Tls12 { master, key_block, client_finished } => {
            let root = prf(cipher, shared_secret, &master, MASTER_SECRET_LEN);
            let block = KeyBlock::new(cipher, &root, &key_block);
            ClearKeys {
                finished: verify_data(cipher, &root, &client_finished).to_vec().into(),
                client: RecordKey::new(Version::Tls12, &block.client_key, &block.client_iv)?,
                site: RecordKey::new(Version::Tls12, &block.site_key, &block.site_iv)?,
                root,
            }
        }
    };
    Ok(seam("prover's keys", keys))
}

/// The client's key, from what `split` opens to the prover.
pub(crate) fn client_key(profile: Profile, client_secret: &[u8]) -> Result<RecordKey> {
    Ok(match profile.version {
        Version::Tls13 => traffic_key(profile.cipher, client_secret)?,
        Version::Tls12 => {
            let (key, iv) = client_secret.split_at(profile.cipher.key_len());
            RecordKey::new(Version::Tls12, key, iv)?
        }
    })
}
