//! These tests run natively, and in Node through `test-wasm.mjs`.

use crate::{Block, Prg};

mod field;
pub mod oracle;
mod symmetric;
mod wire;

/// Lengths on both sides of every batch size in the kernels.
const LENGTHS: [usize; 22] =
    [0, 1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 23, 24, 37, 127, 128, 129, 255, 256, 513, 1100];

/// Starts a test, and gives it a generator seeded with its name.
pub fn begin(name: &str) -> Prg {
    // The test harness has nowhere to print in WebAssembly.
    #[cfg(target_arch = "wasm32")]
    {
        std::panic::set_hook(Box::new(|panic| host::print(&panic.to_string())));
        host::print(&format!("test: {name}"));
    }
    let mut seed = [0; 32];
    seed[..name.len()].copy_from_slice(name.as_bytes());
    Prg::new(seed)
}

pub fn blocks(prg: &mut Prg, count: usize) -> Vec<Block> {
    (0..count).map(|_| prg.block()).collect()
}

#[cfg(target_arch = "wasm32")]
#[allow(unsafe_code)]
mod host {
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        safe fn print_line(text: *const u8, len: usize);
    }

    pub fn print(line: &str) {
        print_line(line.as_ptr(), line.len());
    }
}
