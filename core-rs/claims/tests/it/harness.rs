use std::fmt::Debug;

use jurat_circuits::{Builder, Circuit, bits};
use jurat_claims::{Charset, Error, Notation, Predicate, TextNotation, circuits};
use proptest::{
    strategy::Strategy,
    test_runner::{Config, RngSeed, TestRunner},
};

pub fn text(charset: Charset, entities: bool) -> Notation {
    Notation::Text(TextNotation { charset, entities })
}

pub fn html() -> Notation {
    text(Charset::Utf8, true)
}

/// Latin-1, with the euro sign at 0x80 and nothing at 0x81.
pub fn western() -> Notation {
    let mut high = std::array::from_fn(|at| char::from(0x80 + at as u8));
    (high[0], high[1]) = ('€', '\0');
    text(Charset::SingleByte(Box::new(high)), true)
}

/// The value, its end, and what a page might hold after that.
pub fn in_message(notation: &Notation, source: &[u8]) -> Vec<u8> {
    let end = match notation {
        Notation::Json => b",".to_vec(),
        Notation::Header => b"\r\n".to_vec(),
        Notation::Text(_) => vec![0],
    };
    [source, &end, br#""x":-9.5e3,"y":"\u0040\"",7</b>&amp;&#1;"#].concat()
}

pub fn window(b: &mut Builder, len: usize) -> Vec<circuits::Byte> {
    (0..len).map(|_| std::array::from_fn(|_| b.input())).collect()
}

pub fn run(circuit: &Circuit, message: &[u8]) -> Vec<bool> {
    let mut window = message.to_vec();
    window.resize(circuit.input_count() / 8, b'7');
    circuit.evaluate(&bits::from_bytes(&window))
}

pub struct Judge {
    predicate: Predicate,
    notation: Notation,
    pub circuit: Circuit,
}

impl Judge {
    pub fn new(claim: &str, notation: &Notation) -> Self {
        let predicate: Predicate = claim.parse().unwrap();
        Self::with_window(claim, notation, predicate.window(notation))
    }

    pub fn with_window(claim: &str, notation: &Notation, len: usize) -> Self {
        let predicate = claim.parse().unwrap();
        let mut b = Builder::new();
        let window = window(&mut b, len);
        let output = circuits::claim(&mut b, &predicate, notation, &window);
        Self { predicate, notation: notation.clone(), circuit: b.finish(&[output]) }
    }

    /// The circuit's verdict on a message, from the value's first byte on.
    pub fn passes(&self, message: impl AsRef<[u8]>) -> bool {
        run(&self.circuit, message.as_ref())[0]
    }

    /// The verdict in the clear, after checking that the circuit passes exactly when it is `Ok(true)`.
    pub fn verdict(&self, source: impl AsRef<[u8]>) -> Result<bool, Error> {
        let source = source.as_ref();
        let verdict = self.predicate.holds(&self.notation, source);
        assert_eq!(
            self.passes(in_message(&self.notation, source)),
            verdict == Ok(true),
            "`{}` {}: {verdict:?} in the clear",
            source.escape_ascii(),
            self.predicate,
        );
        verdict
    }
}

pub fn for_all<T: Debug>(cases: u32, strategy: impl Strategy<Value = T>, check: impl Fn(T)) {
    let rng_seed = RngSeed::Fixed(7);
    let config = Config { cases, rng_seed, failure_persistence: None, ..Config::default() };
    let result = TestRunner::new(config).run(&strategy, |case| {
        check(case);
        Ok(())
    });
    result.unwrap();
}
