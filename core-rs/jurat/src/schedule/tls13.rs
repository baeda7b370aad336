//! RFC 8446, section 7.1. With SHA-256, `mpc` garbles 17 compressions and `split` 13.

use jurat_channel::Error;
use jurat_circuits::{Wire, hmac};
use jurat_mpc::garble::{Joint, Output};
use jurat_tls::tls13::{handshake_salt, hkdf_label};
use jurat_tls::{Cipher, Secret, Version};

use super::hmac::{Hmac, Pads};
use super::{Completed, Derived, Key, Transcript, hash};
use crate::{Mode, failure, tamper_point_in};

pub(super) struct Rest<W> {
    cipher: Cipher,
    master: Hmac<W>,
    flight_hash: Vec<u8>,
    client_handshake: Vec<W>,
    site_handshake: Vec<W>,
    client_traffic: Vec<W>,
}

pub(super) async fn derive<M: Joint, T: Transcript>(
    m: &mut M,
    cipher: Cipher,
    mode: Mode,
    secret: &[M::Wire],
    hello_hash: &[u8],
    transcript: T,
) -> failure::Result<(Derived<M::Wire>, T::Checked)> {
    let (hash, len) = (hash(cipher), cipher.hash_len());
    let handshake_secret = match mode {
        Mode::Proxy => secret.to_vec(),
        _ => {
            m.run(&hmac::of_secret(hash, &handshake_salt(cipher), secret.len() / 8), secret).await?
        }
    };
    let handshake = Hmac::new(m, hash, &handshake_secret).await?;
    let labels = [
        label("c hs traffic", hello_hash, len),
        label("s hs traffic", hello_hash, len),
        label("derived", &cipher.hash(&[]), len),
    ];
    let [client_handshake, site_handshake, derived] =
        handshake.of(m, labels.each_ref().map(Vec::as_slice), len).await?;
    let pads = Pads::of(m, hash, &derived).await?;
    let for_prover = Output::ToProver(if mode == Mode::Proxy { &[] } else { &client_handshake });
    let for_readers = if transcript.inputs().hidden { Output::ToProver } else { Output::ToBoth };
    let [finished, site_secret, inner] =
        m.open([for_prover, for_readers(&site_handshake), pads.inner()]).await?;

    // Step 7, rule P1: nothing goes on until this party has checked the site's certificate.
    let (flight_hash, checked) = transcript.check(&Secret::new(site_secret)).await?;

    let [master_secret] = pads.opened(inner).of(m, [&vec![0; len]], len).await?;
    let master = Hmac::new(m, hash, &master_secret).await?;
    let name = tamper_point_in(m, "client's traffic label", "c ap traffic");
    let [client_traffic] = master.of(m, [&label(name, &flight_hash, len)], len).await?;
    let ([client_secret], client_key) = match mode {
        Mode::Split => (m.open([Output::ToProver(&client_traffic)]).await?, None),
        _ => ([vec![]], Some(traffic_key(m, cipher, &client_traffic).await?)),
    };
    let derived = Derived {
        finished: finished.into(),
        client_secret: client_secret.into(),
        client_key,
        rest: super::Rest::Tls13(Rest {
            cipher,
            master,
            flight_hash,
            client_handshake,
            site_handshake,
            client_traffic,
        }),
    };
    Ok((derived, checked))
}

impl<W: Wire> Rest<W> {
    pub async fn complete<M: Joint<Wire = W>>(
        self,
        m: &mut M,
        client_key: Option<Key<W>>,
    ) -> Result<Completed<W>, Error> {
        let client = match client_key {
            Some(key) => key,
            None => traffic_key(m, self.cipher, &self.client_traffic).await?,
        };
        let len = self.cipher.hash_len();
        let [site_traffic] =
            self.master.of(m, [&label("s ap traffic", &self.flight_hash, len)], len).await?;
        let site = traffic_key(m, self.cipher, &site_traffic).await?;
        // It protects only the client's Finished, which the verifier has to rebuild (rule S12).
        let [client_handshake] = m.open([Output::ToBoth(&self.client_handshake)]).await?;
        let site_handshake = self.site_handshake;
        let (client_finished, site_finished) = Default::default();
        Ok(Completed {
            client,
            site,
            client_handshake,
            site_handshake,
            client_finished,
            site_finished,
        })
    }
}

async fn traffic_key<M: Joint>(
    m: &mut M,
    cipher: Cipher,
    secret: &[M::Wire],
) -> Result<Key<M::Wire>, Error> {
    let (key_len, iv_len) = (cipher.key_len(), Version::Tls13.iv_len());
    let hmac = Hmac::new(m, hash(cipher), secret).await?;
    let [key, mut iv] =
        hmac.of(m, [&label("key", &[], key_len), &label("iv", &[], iv_len)], key_len).await?;
    iv.truncate(8 * iv_len);
    Ok(Key { key, iv })
}

/// The message of HKDF-Expand-Label's only block.
fn label(label: &str, context: &[u8], len: usize) -> Vec<u8> {
    [hkdf_label(label, context, len), vec![1]].concat()
}
