//! TLS 1.3's key schedule as two circuits, each from the shares. Each takes the verifier's share,
//! the prover's share and a transcript hash; all labels are constants, so the prover cannot ask
//! for the site's application secret.

use std::sync::{Arc, Mutex, PoisonError};

use jurat_batch::Function;
use jurat_circuits::hmac::Key;
use jurat_circuits::{Bit, Builder, Circuit, modular};
use jurat_tls::tls13::{handshake_salt, hkdf_label};

use crate::Profile;
use crate::schedule::{curve, hash, in_tls_order};

pub(super) struct Stages {
    share_bits: usize,
    circuits: [Circuit; 2],
}

impl Stages {
    /// They take tens of MB, so a process builds them once for each of the six profiles.
    pub fn of(profile: Profile) -> Arc<Self> {
        static BUILT: Mutex<Vec<(Profile, Arc<Stages>)>> = Mutex::new(Vec::new());
        let mut built = BUILT.lock().unwrap_or_else(PoisonError::into_inner);
        let known = built.iter().position(|(known, _)| *known == profile).unwrap_or_else(|| {
            built.push((profile, Arc::new(Self::new(profile))));
            built.len() - 1
        });
        built[known].1.clone()
    }

    fn new(profile: Profile) -> Self {
        let circuits = [handshake_secrets, client_secret].map(|stage| {
            let mut b = Builder::new();
            let (handshake, transcript) = start(&mut b, profile);
            let outputs = stage(&mut b, profile, &handshake, &transcript);
            b.finish(&outputs)
        });
        Self { share_bits: curve(profile.group).field_bits(), circuits }
    }

    pub fn functions(&self) -> [Function<'_>; 2] {
        self.circuits.each_ref().map(|circuit| Function { circuit, garbler_bits: self.share_bits })
    }
}

/// Four compressions. Returns the handshake secret as a key, and the transcript hash.
fn start(b: &mut Builder, profile: Profile) -> (Key, Vec<Bit>) {
    let (curve, hash) = (curve(profile.group), hash(profile.cipher));
    let [verifier, prover] = [(); 2].map(|()| b.inputs(curve.field_bits()));
    let transcript = b.inputs(8 * hash.digest_len());
    let sum = modular::sum(b, curve.modulus(), &prover, &verifier);
    let salt = Key::new(b, hash, &Bit::bytes(&handshake_salt(profile.cipher)));
    let secret = salt.of(b, &in_tls_order(profile.group, sum, Bit::ZERO));
    (Key::new(b, hash, &secret), transcript)
}

/// The client's handshake secret, then the site's: four more compressions.
fn handshake_secrets(b: &mut Builder, _: Profile, handshake: &Key, hellos: &[Bit]) -> Vec<Bit> {
    ["c hs traffic", "s hs traffic"].map(|label| derive(b, handshake, label, hellos)).concat()
}

/// The client's application secret: ten more compressions.
fn client_secret(b: &mut Builder, profile: Profile, handshake: &Key, flight: &[Bit]) -> Vec<Bit> {
    let hash = hash(profile.cipher);
    let derived = derive(b, handshake, "derived", &Bit::bytes(&profile.cipher.hash(&[])));
    let master = Key::new(b, hash, &derived).of(b, &vec![Bit::ZERO; derived.len()]);
    let master = Key::new(b, hash, &master);
    derive(b, &master, "c ap traffic", flight)
}

/// Derive-Secret of RFC 8446, section 7.1.
fn derive(b: &mut Builder, key: &Key, label: &str, context: &[Bit]) -> Vec<Bit> {
    let length = context.len() / 8;
    let info = hkdf_label(label, &vec![0; length], length);
    key.of(b, &[&Bit::bytes(&info[..info.len() - length]), context, &Bit::bytes(&[1])].concat())
}

#[cfg(test)]
mod tests {
    use jurat_circuits::bits;
    use jurat_tls::tls13::HandshakeSecret;
    use jurat_tls::{Cipher, Group};

    use super::*;
    use crate::schedule::share_bits;

    #[test]
    fn both_stages_agree_with_the_key_schedule_in_the_clear() {
        for (cipher, group) in [(Cipher::Aes128, Group::X25519), (Cipher::Aes256, Group::P384)] {
            let length = curve(group).field_len();
            let share = |factor: u8| (0..length as u8).map(|i| i * factor).collect::<Vec<_>>();
            let mut secret = share(3);
            if group == Group::X25519 {
                secret.reverse();
            }
            let (secret, transcript) = (HandshakeSecret::new(cipher, &secret), cipher.hash(b"a"));
            let [verifier, prover] = [1, 2].map(|factor| share_bits(group, &share(factor)));
            let inputs = [&verifier[..], &prover, &bits::from_bytes(&transcript)].concat();
            let [first, second] = Stages::new(Profile::tls13(cipher, group))
                .circuits
                .map(|circuit| bits::to_bytes(&circuit.evaluate(&inputs)));

            let handshake = secret.traffic(&transcript);
            assert_eq!(first, [&handshake.client[..], &handshake.site].concat());
            assert_eq!(second, *secret.master().traffic(&transcript).client);
        }
    }

    #[test]
    fn the_ands_are_those_of_8_and_14_compressions() {
        let stages = Stages::new(Profile::tls13(Cipher::Aes128, Group::X25519));
        assert_eq!(stages.circuits.map(|circuit| circuit.and_count()), [173_852, 292_235]);
    }
}
