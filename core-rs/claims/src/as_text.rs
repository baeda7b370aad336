//! Serialises selectors, claims and formats as the text that users write.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use crate::{DateFormat, NumberFormat, Predicate, selectors::Selector};

/// The longest text that is parsed, since it may come from a peer.
const MAX_LEN: usize = 64 << 10;

macro_rules! as_text {
    ($($type:ty),*) => {$(
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                to.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                match String::deserialize(from)? {
                    text if text.len() > MAX_LEN => Err(D::Error::custom("it is longer than 64 KB")),
                    text => text.parse().map_err(D::Error::custom),
                }
            }
        }
    )*};
}

as_text!(DateFormat, NumberFormat, Predicate, Selector);
