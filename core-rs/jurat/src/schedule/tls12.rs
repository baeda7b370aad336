//! RFC 5246, sections 5, 6.3 and 8.1. With SHA-256, 14 compressions are garbled.

use jurat_channel::Error;
use jurat_circuits::Wire;
use jurat_mpc::garble::{Joint, Output};
use jurat_tls::tls12::{MASTER_SECRET_LEN, VERIFY_DATA_LEN};
use jurat_tls::{Cipher, Version};

use super::hmac::Hmac;
use super::{Completed, Derived, Key, hash};
use crate::{Mode, tamper_point_in};

pub(super) struct Rest<W> {
    master: Hmac<W>,
    client: Key<W>,
    site: Key<W>,
}

pub(super) async fn derive<M: Joint>(
    m: &mut M,
    cipher: Cipher,
    mode: Mode,
    secret: &[M::Wire],
    [master_seed, key_block_seed, finished_seed]: [&[u8]; 3],
) -> Result<Derived<M::Wire>, Error> {
    let master_secret = match mode {
        Mode::Proxy => secret.to_vec(),
        _ => {
            let premaster = Hmac::new(m, hash(cipher), secret).await?;
            prf(m, &premaster, master_seed, MASTER_SECRET_LEN).await?
        }
    };
    let master = Hmac::new(m, hash(cipher), &master_secret).await?;

    let (key_len, iv_len) = (cipher.key_len(), Version::Tls12.iv_len());
    let block = prf(m, &master, key_block_seed, 2 * (key_len + iv_len)).await?;
    let block = tamper_point_in(m, "key block", block);
    let (keys, ivs) = block.split_at(16 * key_len);
    let [client, site] = [0, 1].map(|side| Key {
        key: keys[8 * key_len * side..][..8 * key_len].to_vec(),
        iv: ivs[8 * iv_len * side..][..8 * iv_len].to_vec(),
    });

    let verify_data = prf(m, &master, finished_seed, VERIFY_DATA_LEN).await?;
    let for_prover =
        if mode == Mode::Split { [&client.key[..], &client.iv].concat() } else { vec![] };
    let [finished, client_secret] =
        m.open([Output::ToBoth(&verify_data), Output::ToProver(&for_prover)]).await?;
    Ok(Derived {
        finished: finished.into(),
        client_secret: client_secret.into(),
        client_key: Some(client.clone()),
        rest: super::Rest::Tls12(Rest { master, client, site }),
    })
}

impl<W: Wire> Rest<W> {
    pub async fn complete<M: Joint<Wire = W>>(
        self,
        m: &mut M,
        client_finished: &[u8],
        seed: &[u8],
    ) -> Result<Completed<W>, Error> {
        let site_finished = prf(m, &self.master, seed, VERIFY_DATA_LEN).await?;
        Ok(Completed {
            client: self.client,
            site: self.site,
            client_handshake: vec![],
            site_handshake: vec![],
            client_finished: client_finished.into(),
            site_finished,
        })
    }
}

/// Each A(i) is opened, so that every message of the HMAC is public. The output is not.
async fn prf<M: Joint>(
    m: &mut M,
    hmac: &Hmac<M::Wire>,
    seed: &[u8],
    len: usize,
) -> Result<Vec<M::Wire>, Error> {
    let step = hmac.hash().digest_len();
    let (mut chained, mut output) = (seed.to_vec(), Vec::new());
    while output.len() < 8 * len {
        let [next] = hmac.of(m, [&chained], step).await?;
        [chained] = m.open([Output::ToBoth(&next)]).await?;
        let [block] = hmac.of(m, [&[&chained, seed].concat()], step).await?;
        output.extend(block);
    }
    output.truncate(8 * len);
    Ok(output)
}
