//! Makes a role dishonest, at the tamper points that the protocol code names.

use std::any::Any;
use std::cell::RefCell;

pub(super) type Change = Box<dyn FnMut(&mut dyn Any)>;

thread_local! {
    static CHANGES: RefCell<Vec<(&'static str, Change, bool)>> = RefCell::default();
}

pub(crate) fn tamper_point<T: Any>(name: &'static str, mut value: T) -> T {
    CHANGES.with_borrow_mut(|changes| {
        for (_, change, used) in changes.iter_mut().filter(|(point, ..)| *point == name) {
            change(&mut value);
            *used = true;
        }
    });
    value
}

/// The change gets the name of the machine's type beside the value.
pub(crate) fn tamper_point_in<M, T: Any>(_: &M, name: &'static str, value: T) -> T {
    tamper_point(name, (std::any::type_name::<M>(), value)).1
}

/// Runs `body` with these changes. One that is never reached is a mistake in the test.
pub(super) fn with<T>(
    changes: Vec<(&'static str, Change)>,
    body: impl FnOnce() -> T,
) -> (T, Vec<&'static str>) {
    CHANGES.set(changes.into_iter().map(|(name, change)| (name, change, false)).collect());
    let value = body();
    (value, CHANGES.take().into_iter().filter(|(.., used)| !used).map(|(name, ..)| name).collect())
}
