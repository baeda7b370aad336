//! JSON Schemas for the members whose types belong to other crates.

use jurat_claims::{Op, ValueType};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

pub fn value_type(_: &mut SchemaGenerator) -> Schema {
    json_schema!({ "enum": ValueType::ALL })
}

pub fn operator(_: &mut SchemaGenerator) -> Schema {
    json_schema!({ "enum": Op::ALL })
}

// How `jurat_claims::Operand` is written in JSON.
#[derive(JsonSchema)]
#[schemars(untagged, inline)]
#[expect(dead_code, reason = "only its schema is used")]
pub enum Operand {
    One(String),
    Many(Vec<String>),
}
