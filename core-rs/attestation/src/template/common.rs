//! Error codes, limits and serde helpers that all parts of a template share.

use serde::{Deserialize, Deserializer};

pub(super) const INVALID: &str = "invalid_template";

pub(super) const MISMATCH: &str = "template_mismatch";

pub(super) const MAX_REQUESTS: usize = 64;

/// A member that may be absent (`None`) or `null` (`Some(None)`), with different meanings.
pub(super) type Stated<T> = Option<Option<T>>;

pub(super) fn stated<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    from: D,
) -> std::result::Result<Option<T>, D::Error> {
    T::deserialize(from).map(Some)
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

pub(super) const MAX_LIST_LEN: usize = 1024;
