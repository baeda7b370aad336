//! Builds sets with less code than the standard library's way.

use std::collections::BTreeSet;

/// As `collect`, which would sort first, and so add 4 KB to the checker's module for each type of item.
pub fn set_of<T: Ord>(items: impl Iterator<Item = T>) -> BTreeSet<T> {
    let mut set = BTreeSet::new();
    set.extend(items);
    set
}
