//! Automata that read hidden bytes one at a time.
//!
//! An automaton is a function that describes one [`Step`]: it reads the byte and its registers, and
//! says what the registers hold next and what must never happen. A [`Program`] is that function
//! unrolled into circuits. The logic may change from one stretch of bytes to the next: registers
//! carry over by name, a new one starts at zero, and one that a program does not use is dropped.

mod fold;
mod program;
mod step;
mod symbol;

pub use fold::{FOLD_BITS, Fold};
pub use program::{Program, Registers, transduce};
pub use step::{Part, Signal, Step};
pub use symbol::Symbol;
