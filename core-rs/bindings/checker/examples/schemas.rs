//! Prints the JSON Schemas from which `npm run generate` writes its files.

use jurat_attestation::Template;
use jurat_checker::{Expected, Passed, Refusal, Report};
use schemars::generate::SchemaSettings;
use serde_json::json;

fn main() {
    // The program that writes TypeScript reads tuples only in this draft.
    let mut generator = SchemaSettings::draft07().into_generator();
    let roots = [
        generator.subschema_for::<Template>(),
        generator.subschema_for::<Expected>(),
        generator.subschema_for::<Passed>(),
        generator.subschema_for::<Refusal>(),
        generator.subschema_for::<Report>(),
    ];
    let types = json!({ "anyOf": roots, "definitions": generator.take_definitions(true) });
    println!("{}", json!({ "types": types, "template": Template::published_schema() }));
}
