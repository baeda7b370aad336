use jurat_channel::{Error, Lane};
use jurat_circuits::{Circuit, Machine, bits};
use jurat_primitives::Block;
use zeroize::Zeroizing;

use super::counter::no_outputs;
use super::{Garbled, InputLabels, Joint, NoWire, Output, masks_of, opening, split};

/// The prover on the live connection. Its gates were garbled earlier, so all that is left is to
/// feed labels and to check what comes back.
pub struct LiveGarbler<'a> {
    lane: &'a mut Lane,
    garbled: &'a mut Garbled,
    masks: std::vec::IntoIter<bool>,
    opened: Vec<Vec<u8>>,
}

impl Garbled {
    /// Opens `keystream` XOR `plaintext` to both parties. The verifier calls
    /// [`opening::long_as_verifier`].
    pub async fn encrypt(
        &self,
        lane: &mut Lane,
        keystream: &[Block],
        plaintext: &[u8],
    ) -> Result<Vec<u8>, Error> {
        let wires = opening::active(keystream, *self.delta, &bits::from_bytes(plaintext));
        opening::long_as_prover(lane, &wires, *self.delta).await
    }
}

impl<'a> LiveGarbler<'a> {
    /// `masks` are the prover's MACs of the committed masks.
    pub fn new(lane: &'a mut Lane, garbled: &'a mut Garbled, masks: &[Block]) -> Self {
        let masks: Vec<bool> = masks.iter().map(|mac| mac.lsb()).collect();
        Self { lane, garbled, masks: masks.into_iter(), opened: Vec::new() }
    }

    /// Sends the labels of the prover's own input.
    pub async fn input(&mut self, wires: &[Block], bits: &[bool]) -> Result<(), Error> {
        self.lane.send(&InputLabels(opening::active(wires, *self.garbled.delta, bits))).await
    }

    /// What the verifier returned for each call of `open`.
    pub fn into_opened(self) -> Vec<Vec<u8>> {
        self.opened
    }

    fn next_labels(&mut self) -> Zeroizing<Vec<Block>> {
        self.garbled.labels.pop_front().expect("the live run repeats the garbled one")
    }
}

impl Machine for LiveGarbler<'_> {
    type Wire = NoWire;
    type Error = Error;

    fn one(&self) -> NoWire {
        NoWire
    }

    async fn run(&mut self, circuit: &Circuit, inputs: &[NoWire]) -> Result<Vec<NoWire>, Error> {
        Ok(no_outputs(circuit, inputs))
    }
}

impl Joint for LiveGarbler<'_> {
    async fn public(&mut self, bits: &[bool]) -> Result<Vec<NoWire>, Error> {
        let wires = self.next_labels();
        self.input(&wires, bits).await?;
        Ok(vec![NoWire; bits.len()])
    }

    async fn open<const N: usize>(
        &mut self,
        outputs: [Output<'_, NoWire>; N],
    ) -> Result<[Vec<u8>; N], Error> {
        // XOR with a bit that the garbler knows only swaps the meaning of a wire's labels.
        let masks = Zeroizing::new(masks_of(&outputs, &mut self.masks));
        let delta = *self.garbled.delta;
        let wires = opening::active(&self.next_labels(), delta, &masks);
        let masked = opening::short_as_prover(self.lane, &wires, delta).await?;
        let mut plain = Zeroizing::new(bits::to_bytes(&masks));
        plain.iter_mut().zip(&masked).for_each(|(byte, masked)| *byte ^= masked);
        self.opened.push(masked);
        Ok(split(&outputs, &plain))
    }
}
