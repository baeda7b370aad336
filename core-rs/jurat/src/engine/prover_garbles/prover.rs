//! The prover garbles and uploads the program, and feeds it labels on the live connection.

use async_trait::async_trait;
use jurat_channel::Lane;
use jurat_mpc::garble::{Garbled, Garbler, GateCounter, LiveGarbler, NoWire, opening};
use jurat_primitives::{Block, Prg};
use zeroize::Zeroizing;

use super::{ProverGarbles, Tags, count, program};
use crate::connection::handshake::Greeted;
use crate::context::ProverSession;
use crate::engine::joint::prover::{HalfKey, own_key};
use crate::engine::prover::{ClientKey, Engine, KeyShare, Keyed, Prepared, Sealer};
use crate::failure::{Failure, Result};
use crate::params::SessionParams;
use crate::records::{Keystream, RecordSizes, SealedRequests};
use crate::{Transfer, tamper_point};

/// What the prover keeps of the garbled program. A wire is its label for zero.
struct Circuit {
    garbled: Garbled,
    prover_share: Zeroizing<Vec<Block>>,
    verifier_share: Zeroizing<Vec<Block>>,
    keystream: Option<Keystream<Block>>,
}

#[async_trait(?Send)]
impl Engine for ProverGarbles {
    fn transfer(&self, params: &SessionParams, _: &GateCounter) -> Transfer {
        let counts = count(params);
        let labels = 16 * counts.public_bits + 64 * counts.opened_bits;
        HalfKey::transfer(params) + Transfer::new(counts.table_bytes() + labels, 0)
    }

    async fn prepare<'e>(
        self: Box<Self>,
        session: &mut ProverSession<'_>,
    ) -> Result<Box<dyn Prepared + 'e>> {
        let params = session.params;
        let garble = async |lane: &mut Lane, prg: &mut Prg| {
            let mut garbler = Garbler::new(lane, prg);
            let [prover_share, verifier_share] =
                [(); 2].map(|()| Zeroizing::new(garbler.input(params.curve().field_bits())));
            let shares = [&prover_share[..], &verifier_share];
            let keystream =
                program(&params, &mut garbler, shares, &params.blank()).await?.keystream;
            Ok(Circuit {
                garbled: garbler.finish().await?,
                prover_share,
                verifier_share,
                keystream,
            })
        };
        let (key, circuit) = HalfKey::prepare(session, garble).await?;
        Ok(Box::new(Uploaded { key, circuit }))
    }
}

struct Uploaded {
    key: HalfKey,
    circuit: Circuit,
}

#[async_trait(?Send)]
impl Prepared for Uploaded {
    fn key_share(&self) -> KeyShare {
        self.key.key_share()
    }

    async fn derive_keys<'a>(
        self: Box<Self>,
        session: &mut ProverSession<'_>,
        greeted: Greeted<'a>,
    ) -> Result<Keyed<'a>> {
        let (Self { key, mut circuit }, params) = (*self, session.params);
        let label_pairs = circuit.garbled.label_pairs(&circuit.verifier_share);
        let (mut share, handshake) = key.share_secret(session, greeted, &label_pairs).await?;

        let masks = tamper_point("prover's masks", share.live.masks.clone());
        let mut garbler = LiveGarbler::new(session.lane, &mut circuit.garbled, &masks);
        garbler.input(&circuit.prover_share, &share.bits).await?;
        let no_wires = vec![NoWire; share.bits.len()];
        let run = program(&params, &mut garbler, [&no_wires, &no_wires], handshake).await?;
        share.live.opened = garbler.into_opened();

        let client_key = match circuit.keystream {
            Some(keystream) => {
                ClientKey::Joint(Box::new(Labels { garbled: circuit.garbled, keystream }))
            }
            None => own_key(params.profile, run.derived.client_secret)?,
        };
        share.into_keyed(session, run.handshake, run.derived.finished, client_key)
    }
}

/// The zero labels of the keystream and of the hash key's powers.
struct Labels {
    garbled: Garbled,
    keystream: Keystream<Block>,
}

#[async_trait(?Send)]
impl Sealer for Labels {
    async fn seal(
        self: Box<Self>,
        lane: &mut Lane,
        sizes: RecordSizes,
        plaintext: &[u8],
    ) -> Result<SealedRequests> {
        let ciphertext =
            self.garbled.encrypt(lane, &self.keystream.bits(&sizes), plaintext).await?;
        // Rule P3: only now, for a ciphertext that the prover has checked, can tags be decoded.
        let tag_wires = self.keystream.into_tags(&sizes, &ciphertext);
        opening::send_decoding(lane, &tag_wires).await?;
        let Tags(tags) = lane.recv().await?;
        if 8 * tags.len() != tag_wires.len() {
            return Err(Failure::malformed("Tags"));
        }
        Ok(SealedRequests::new(sizes, ciphertext, tags))
    }
}
