use jurat_channel::{Error, Lane};
use jurat_circuits::{Circuit, Machine, bits};
use jurat_primitives::Block;
use zeroize::Zeroizing;

use super::tally::no_outputs;
use super::{Garbled, InputLabels, Joint, Nothing, Output, masks_of, opening, split};

/// The prover on the live connection. Its gates were garbled earlier, so all that is left is to
/// feed labels and to check what comes back.
pub struct Guide<'a> {
    pub lane: &'a mut Lane,
    garbled: Garbled,
    masks: std::vec::IntoIter<bool>,
    opened: Vec<Vec<u8>>,
}

impl<'a> Guide<'a> {
    /// `masks` are the prover's MACs of the committed masks.
    pub fn new(lane: &'a mut Lane, garbled: Garbled, masks: &[Block]) -> Self {
        let masks: Vec<bool> = masks.iter().map(|mac| mac.lsb()).collect();
        Self { lane, garbled, masks: masks.into_iter(), opened: Vec::new() }
    }

    /// Sends the labels of the prover's own input.
    pub async fn input(&mut self, wires: &[Block], bits: &[bool]) -> Result<(), Error> {
        self.lane.send(&InputLabels(opening::active(wires, *self.garbled.delta, bits))).await
    }

    /// Opens `wires` XOR `plaintext` to both parties.
    pub async fn encrypt(
        &mut self,
        keystream: &[Block],
        plaintext: &[u8],
    ) -> Result<Vec<u8>, Error> {
        let delta = *self.garbled.delta;
        let wires = opening::active(keystream, delta, &bits::from_bytes(plaintext));
        opening::long_as_prover(self.lane, &wires, delta).await
    }

    /// What the verifier returned for each call of `open`.
    pub fn into_opened(self) -> Vec<Vec<u8>> {
        self.opened
    }

    fn next_labels(&mut self) -> Zeroizing<Vec<Block>> {
        self.garbled.labels.pop_front().expect("the live run repeats the garbled one")
    }
}

impl Machine for Guide<'_> {
    type Wire = Nothing;
    type Error = Error;

    fn one(&self) -> Nothing {
        Nothing
    }

    async fn run(&mut self, circuit: &Circuit, inputs: &[Nothing]) -> Result<Vec<Nothing>, Error> {
        Ok(no_outputs(circuit, inputs))
    }
}

impl Joint for Guide<'_> {
    async fn public(&mut self, bits: &[bool]) -> Result<Vec<Nothing>, Error> {
        let wires = self.next_labels();
        self.input(&wires, bits).await?;
        Ok(vec![Nothing; bits.len()])
    }

    async fn open<const N: usize>(
        &mut self,
        outputs: [Output<'_, Nothing>; N],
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
