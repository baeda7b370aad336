//! Error codes, limits and serde helpers that all parts of a template share.

pub(super) use serde_with::rust::double_option::deserialize as stated;

pub(super) const INVALID: &str = "invalid_template";
pub(super) const MISMATCH: &str = "template_mismatch";
pub(super) const MAX_REQUESTS: usize = 64;
pub(super) const MAX_LIST_LEN: usize = 1024;

/// Refuses the template, with this message, unless the condition holds.
macro_rules! ensure_valid {
    ($condition:expr, $($message:tt)+) => {
        $crate::error::ensure!($condition, super::common::INVALID, $($message)+)
    };
}

/// Refuses a proof or a request that the template does not allow, unless the condition holds.
macro_rules! ensure_match {
    ($condition:expr, $($message:tt)+) => {
        $crate::error::ensure!($condition, super::common::MISMATCH, $($message)+)
    };
}

pub(super) use ensure_match;
pub(super) use ensure_valid;

/// A member that may be absent (`None`) or `null` (`Some(None)`), with different meanings.
pub(super) type Stated<T> = Option<Option<T>>;

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
