//! Flags whose value is one of a few names.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::de::DeserializeOwned;

pub const ENGINES: &[&str] = &["verifier-garbles", "prover-garbles"];

/// Parses one of `names`, which are those that `T` has in JSON.
pub fn one_of<T>(names: &'static [&str]) -> impl TypedValueParser<Value = T>
where
    T: DeserializeOwned + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| serde_json::from_value(name.into()))
}
