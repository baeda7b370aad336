//! The same schedule for a prover that holds the shared secret.

use jurat_tls::tls12::{KeyBlock, MASTER_SECRET_LEN, prf, verify_data};
use jurat_tls::tls13::{HandshakeSecret, traffic_key};
use jurat_tls::{RecordKey, Secret, Version};

use super::{Seeds, Transcript};
use crate::failure::Result;
use crate::{Profile, tamper_point};

pub(crate) struct ClearKeys {
    /// The secret from which `proxy` proves the schedule.
    pub root: Secret,
    /// As in [`Derived`](super::Derived).
    pub finished: Secret,
    pub client: RecordKey,
    pub site: RecordKey,
}

/// Derives all keys, and checks the site on the way.
pub(crate) async fn derive<T: Transcript>(
    shared_secret: &[u8],
    transcript: T,
) -> Result<(ClearKeys, T::Checked)> {
    let cipher = transcript.inputs().profile.cipher;
    let (flight_hash, checked);
    let keys = match transcript.inputs().seeds.clone() {
        Seeds::Tls13 { hello_hash } => {
            let secret = HandshakeSecret::new(cipher, shared_secret);
            let handshake = secret.traffic(&hello_hash);
            (flight_hash, checked) = transcript.check(&handshake.site).await?;
            let traffic = secret.master().traffic(&flight_hash);
            let traffic = tamper_point("prover's traffic secrets", traffic);
            ClearKeys {
                root: secret.as_bytes().to_vec().into(),
                finished: handshake.client,
                client: traffic_key(cipher, &traffic.client)?,
                site: traffic_key(cipher, &traffic.site)?,
            }
        }
        Seeds::Tls12 { master, key_block, client_finished } => {
            (_, checked) = transcript.check(&[]).await?;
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
    Ok((tamper_point("prover's keys", keys), checked))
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
