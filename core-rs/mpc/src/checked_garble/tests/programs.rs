//! Programs to run, and plain bits to hold them against.

use futures::executor::block_on;
use jurat_channel::Error;
use jurat_circuits::bits::{from_bytes, to_bytes};
use jurat_circuits::{Builder, Circuit, Hash, Machine, hmac};

use crate::checked_garble::Program;
use crate::garble::{GateCounter, Joint, NoWire, Output};

type Wires<M> = Result<Vec<<M as Machine>::Wire>, Error>;

/// HMAC under the XOR of the shares, cut into stages as the key schedule cuts it.
pub struct Hmacs(pub Hash);

impl Program for Hmacs {
    type Error = Error;

    fn share_bits(&self) -> usize {
        256
    }

    async fn run<M: Joint>(&self, m: &mut M, left: &[M::Wire], right: &[M::Wire]) -> Wires<M> {
        let (hash, mut key) = (self.0, left.iter().zip(right).map(|(&a, &b)| a ^ b).collect());
        for round in 0..2 {
            let wires: Vec<M::Wire> = key;
            let wires = m.run(&hmac::of_secret(hash, b"salt", 32), &wires).await?;
            let states = m.run(&hmac::pad_states(hash, hash.digest_len()), &wires).await?;
            let (inner, outer) = states.split_at(states.len() / 2);
            let [inner] = m.open([Output::ToBoth(inner)]).await?;
            let mut inputs = Vec::new();
            for message in [b"one", b"two", b"key"] {
                inputs.extend_from_slice(outer);
                inputs.extend(m.public(&hmac::outer_input(hash, &inner, message)).await?);
            }
            let mut macs = m.run(&hmac::outer_hash(hash, 32), &inputs).await?;
            key = macs.split_off(512);
            if round == 0 {
                m.open([Output::ToProver(&macs[..256]), Output::ToBoth(&macs[256..])]).await?;
            }
        }
        Ok(key)
    }
}

/// Three stages of 64 gates side by side. The second takes public wires and both constants.
pub struct Small;

impl Program for Small {
    type Error = Error;

    fn share_bits(&self) -> usize {
        64
    }

    async fn run<M: Joint>(&self, m: &mut M, left: &[M::Wire], right: &[M::Wire]) -> Wires<M> {
        let mut b = Builder::new();
        let (x, y) = (b.inputs(64), b.inputs(64));
        let products: Vec<_> = x.into_iter().zip(y).map(|(x, y)| b.and(x, y)).collect();
        let and = b.finish(&products);

        let first = m.run(&and, &[left, right].concat()).await?;
        let [opened] = m.open([Output::ToBoth(&first)]).await?;
        let inverted: Vec<u8> = opened[..7].iter().map(|byte| !byte).collect();
        let known = [m.public(&from_bytes(&inverted)).await?, m.constant_bytes(&[0x35])].concat();
        let second = m.run(&and, &[&known, right].concat()).await?;
        let constants = m.constant_bytes(&[0xa6]);
        m.open([Output::ToProver(&second), Output::ToBoth(&constants)]).await?;
        let negated: Vec<_> = second.iter().map(|&wire| wire ^ m.one()).collect();
        Ok([m.run(&and, &[&negated, left].concat()).await?, constants].concat())
    }
}

/// One S-box.
pub struct Aes;

impl Program for Aes {
    type Error = Error;

    fn share_bits(&self) -> usize {
        8
    }

    async fn run<M: Joint>(&self, m: &mut M, left: &[M::Wire], _: &[M::Wire]) -> Wires<M> {
        let mut byte = left.to_vec();
        m.sub_bytes(byte.as_chunks_mut().0).await?;
        Ok(byte)
    }
}

/// Runs a program on another machine, and notes what each opening gives its caller.
pub struct Noting<'a, M>(pub &'a mut M, pub Vec<Vec<u8>>);

impl<M: Joint> Machine for Noting<'_, M> {
    type Wire = M::Wire;
    type Error = Error;

    fn one(&self) -> M::Wire {
        self.0.one()
    }

    async fn run(&mut self, circuit: &Circuit, inputs: &[M::Wire]) -> Wires<M> {
        self.0.run(circuit, inputs).await
    }
}

impl<M: Joint> Joint for Noting<'_, M> {
    async fn public(&mut self, bits: &[bool]) -> Wires<M> {
        self.0.public(bits).await
    }

    async fn open<const N: usize>(
        &mut self,
        outputs: [Output<'_, M::Wire>; N],
    ) -> Result<[Vec<u8>; N], Error> {
        let values = self.0.open(outputs).await?;
        self.1.push(values.concat());
        Ok(values)
    }
}

struct Plain;

impl Machine for Plain {
    type Wire = bool;
    type Error = Error;

    fn one(&self) -> bool {
        true
    }

    async fn run(&mut self, circuit: &Circuit, inputs: &[bool]) -> Wires<Self> {
        Ok(circuit.evaluate(inputs))
    }
}

impl Joint for Plain {
    async fn public(&mut self, bits: &[bool]) -> Wires<Self> {
        Ok(bits.to_vec())
    }

    async fn open<const N: usize>(
        &mut self,
        outputs: [Output<'_, bool>; N],
    ) -> Result<[Vec<u8>; N], Error> {
        Ok(outputs.map(|(Output::ToBoth(wires) | Output::ToProver(wires))| to_bytes(wires)))
    }
}

/// What each opening gives, and then what the program returns.
pub fn in_the_clear(
    program: &impl Program<Error = Error>,
    shares: &[Vec<bool>; 2],
) -> Vec<Vec<u8>> {
    let mut noting = Noting(&mut Plain, Vec::new());
    let last = block_on(program.run(&mut noting, &shares[0], &shares[1])).unwrap();
    [noting.1, vec![to_bytes(&last)]].concat()
}

pub fn counts(program: &impl Program<Error = Error>) -> GateCounter {
    let (mut counts, share) = (GateCounter::default(), vec![NoWire; program.share_bits()]);
    block_on(program.run(&mut counts, &share, &share)).unwrap();
    counts
}
