//! Each Host value is the chosen member's name, then perhaps a colon and digits, then only spaces.

use jurat_circuits::{Bit, Builder, Circuit, Proof, bits};

use super::combine;
use crate::{Ring, checks};

pub(super) async fn prove<P: Proof>(
    proof: &mut P,
    ring: &Ring,
    chosen: &[P::Wire],
    hosts: &[Vec<P::Wire>],
) -> Result<(), P::Error> {
    let width = ring.host_width();
    let names = || ring.members().iter().map(|member| member.name.as_bytes());
    let mut name = combine(chosen, names().map(bits::from_bytes));
    let mut in_name = combine(chosen, names().map(|name| vec![true; name.len()]));
    name.resize(8 * width, P::Wire::default());
    in_name.resize(width, P::Wire::default());

    let circuit = circuit(width);
    for host in hosts {
        assert_eq!(host.len(), 8 * width, "a hidden Host has the ring's width");
        let verdict = proof.run(&circuit, &[&name[..], &in_name, host].concat()).await?;
        proof.require(checks::HOST, &verdict, &[true]);
    }
    Ok(())
}

/// From the name, a flag for each byte that it covers, and the value, to whether the value fits.
fn circuit(width: usize) -> Circuit {
    let mut b = Builder::new();
    let (name, in_name, host) = (b.inputs(8 * width), b.inputs(width), b.inputs(8 * width));
    // What may come next, once the name is over.
    let (mut colon_fits, mut digit_fits, mut space_fits) = (Bit::ZERO, Bit::ZERO, Bit::ZERO);
    let mut verdicts = Vec::new();
    for ((expected, in_name), byte) in name.chunks(8).zip(in_name).zip(host.chunks(8)) {
        let [is_colon, is_space] = [b":", b" "].map(|text| b.equal(byte, &Bit::bytes(text)));
        let is_digit =
            [b.equal(&byte[4..], &Bit::number(3, 4)), b.less_than(&byte[..4], &Bit::number(10, 4))];
        let is_digit = b.all(&is_digit);
        let colon = b.and(is_colon, colon_fits);
        let digit = b.and(is_digit, digit_fits);
        let space = b.and(is_space, space_fits);
        let (matches, follows) = (b.equal(byte, expected), b.any(&[colon, digit, space]));
        verdicts.push(b.select(in_name, matches, follows));
        // A name has no colon, so no port starts inside it.
        (colon_fits, digit_fits) = (in_name, b.or(colon, digit));
        space_fits = b.any(&[in_name, digit, space]);
    }
    let verdict = b.all(&verdicts);
    b.finish(&[verdict])
}
