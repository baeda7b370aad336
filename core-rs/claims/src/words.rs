//! Enums whose variants each have one spelling, in text and in serde.

/// Defines such an enum. `$unknown` is the message for text that is none of its words.
macro_rules! words {
    ($(#[$doc:meta])* $name:ident, $unknown:literal, { $($variant:ident = $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[derive(derive_more::Display, serde::Serialize, serde::Deserialize)]
        #[display("{}", self.as_str())]
        pub enum $name {
            $(#[doc = concat!("`", $word, "`")] #[serde(rename = $word)] $variant,)*
        }

        impl $name {
            /// Every variant.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its spelling in claims and attestations.
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)*
                }
            }
        }

        impl std::str::FromStr for $name {
            type Err = crate::Error;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                let found = Self::ALL.iter().find(|word| word.as_str() == text);
                found.copied().ok_or(crate::Error::Syntax($unknown))
            }
        }
    };
}

pub(crate) use words;
