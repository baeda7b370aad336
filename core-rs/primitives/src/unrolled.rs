/// The array `[body(0), body(1), ...]` of 8 or 16 items, written out. The compiler leaves such loops
/// rolled for WebAssembly, which keeps their arrays out of registers.
macro_rules! unrolled {
    (8, |$i:ident| $body:expr) => {
        unrolled!([0 1 2 3 4 5 6 7], |$i| $body)
    };
    (16, |$i:ident| $body:expr) => {
        unrolled!([0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15], |$i| $body)
    };
    ([$($index:literal)*], |$i:ident| $body:expr) => {
        [$({
            let $i: usize = $index;
            $body
        }),*]
    };
}

pub(crate) use unrolled;
