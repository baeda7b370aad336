//! Compares both hellos with templates from byte 0. Every length field is then fixed, so the key
//! shares lie where the site read and wrote them, and not in a random or a session id.

use jurat_circuits::{Proof, bits};
use jurat_tls::tls13::server_hellos;
use jurat_tls::{HELLO_RANDOM, HELLO_SESSION_ID};

use super::{PublicHandshake, combine, require_equal};
use crate::{Ring, checks};

/// Requires that the transcript starts with the two hellos, and returns their length in bytes.
pub(super) fn prove<P: Proof>(
    proof: &mut P,
    ring: &Ring,
    handshake: &PublicHandshake,
    chosen: &[P::Wire],
    transcript: &[P::Wire],
) -> usize {
    let PublicHandshake { profile, client_share, site_share, .. } = handshake;
    let [random, session_id] = [HELLO_RANDOM, HELLO_SESSION_ID].map(|at| 8 * at.start..8 * at.end);

    let hello = |name| ring.client_hello(name, [0; 32], [0; 32], *profile, client_share);
    let hellos = ring.members().iter().map(|member| hello(&member.name));
    let hellos: Vec<_> = hellos.collect::<Result<_, _>>().expect("names and shares were checked");
    let mut expected =
        combine(chosen, hellos.iter().map(|hello| bits::from_bytes(hello.message())));
    let (client, rest) = transcript.split_at(expected.len());
    for free in [&random, &session_id] {
        expected[free.clone()].copy_from_slice(&client[free.clone()]);
    }
    let share_end = 8 * hellos[0].share_end();
    require_equal(proof, checks::CLIENT_SHARE, &client[..share_end], &expected[..share_end]);
    require_equal(proof, checks::SERVER_NAME, &client[share_end..], &expected[share_end..]);

    // The first bit in which the two orders of the extensions differ says which one this is.
    let [first, second] = server_hellos(*profile, site_share).map(|hello| bits::from_bytes(&hello));
    let server = &rest[..first.len()];
    let at = bits::xor(&first, &second).iter().position(|&differs| differs).expect("two orders");
    let is_second = server[at] ^ proof.constant(first[at]);
    let mut expected = combine(&[is_second ^ proof.one(), is_second], [first, second]);
    expected[random.clone()].copy_from_slice(&server[random]);
    expected[session_id.clone()].copy_from_slice(&client[session_id]);
    require_equal(proof, checks::SERVER_HELLO, server, &expected);
    (client.len() + server.len()) / 8
}
