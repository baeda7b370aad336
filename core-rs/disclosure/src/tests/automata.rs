use jurat_circuits::{Builder, bits};

use crate::proof::{Automaton, Class, Components};

#[test]
fn each_class_has_the_circuit_of_its_definition() {
    use Class::*;
    let classes = [
        RequestHeader,
        ResponseHeader,
        QueryValue,
        FormValue,
        Unreserved,
        Dot,
        Whitespace,
        Comma,
        Terminator,
        Numeric,
        Control,
        HexDigit,
        LetterU,
        Callback,
        Assignment,
        NeverOutsideStrings,
    ];
    for class in classes {
        let mut builder = Builder::new();
        let byte = builder.inputs(8);
        let output = class.test(&mut builder, &byte);
        let circuit = builder.finish(&[output]);
        for byte in 0..=u8::MAX {
            assert_eq!(
                circuit.evaluate(&bits::from_bytes(&[byte])),
                [class.contains(byte)],
                "{class:?} {byte}"
            );
        }
    }
}

#[test]
fn nesting_takes_every_byte_in_every_state_as_json_does() {
    let mut components = Components::default();
    let circuit = components.get(Automaton::Nesting { counts: true, is_strict: false }, 1);
    let state = |flags: [bool; 3], depth: u8, count: u32| {
        [&flags[..], &bits::from_bytes(&[depth]), &bits::from_bytes(&count.to_le_bytes())].concat()
    };
    for (in_string, escaped) in [(false, false), (true, false), (true, true)] {
        for (depth, byte) in [0u8, 1, 2, 127, 128, 255]
            .into_iter()
            .flat_map(|depth| (0..=u8::MAX).map(move |byte| (depth, byte)))
        {
            let (next_depth, failed) = match byte {
                b'[' | b'{' if !in_string => depth.overflowing_add(1),
                b']' | b'}' if !in_string => depth.overflowing_sub(1),
                _ => (depth, false),
            };
            let flags = [
                failed,
                in_string != (byte == b'"' && !escaped),
                in_string && !escaped && byte == b'\\',
            ];
            let count = 0xffff + u32::from(byte == b',' && !in_string && depth == 0);
            let input =
                [state([false, in_string, escaped], depth, 0xffff), bits::from_bytes(&[byte])]
                    .concat();
            assert_eq!(
                circuit.evaluate(&input),
                state(flags, next_depth, count),
                "{byte} at depth {depth}"
            );
        }
    }
}

#[test]
fn gates_for_each_byte_are_pinned() {
    let mut components = Components::default();
    let automata = [
        Automaton::Nesting { counts: false, is_strict: false },
        Automaton::Nesting { counts: true, is_strict: false },
        Automaton::All(Class::RequestHeader),
        Automaton::All(Class::ResponseHeader),
    ];
    assert_eq!(
        automata.map(|automaton| components.get(automaton, 64).and_count().div_ceil(64)),
        [26, 40, 13, 9]
    );
}
