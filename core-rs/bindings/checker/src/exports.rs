//! The module's exports, which `core-rs/bindings/node/src/checker.js` calls.
//!
//! The module imports nothing and needs no generated glue, so its host can replace an instance that
//! has trapped. The buffers stay owned by Rust, and no pointer is ever followed here.

#![expect(unsafe_code, reason = "naming an export counts as unsafe")]

use std::cell::RefCell;

thread_local! {
    static ARGUMENTS: RefCell<Vec<Vec<u8>>> = const { RefCell::new(Vec::new()) };
    static ANSWER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Adds an argument of `len` bytes to the next call, and returns where the host is to write it.
/// Null if there is no room for it.
#[unsafe(no_mangle)]
extern "C" fn add_argument(len: usize) -> *mut u8 {
    let mut argument = Vec::new();
    if argument.try_reserve_exact(len).is_err() {
        return std::ptr::null_mut();
    }
    argument.resize(len, 0);
    let start = argument.as_mut_ptr();
    ARGUMENTS.with_borrow_mut(|arguments| arguments.push(argument));
    start
}

/// Runs [`crate::answer`] on the arguments, and returns where its JSON starts.
#[unsafe(no_mangle)]
extern "C" fn call() -> *const u8 {
    ANSWER.set(crate::answer(ARGUMENTS.take()));
    ANSWER.with_borrow(|answer| answer.as_ptr())
}

/// The length of the last call's JSON.
#[unsafe(no_mangle)]
extern "C" fn answer_len() -> usize {
    ANSWER.with_borrow(Vec::len)
}
