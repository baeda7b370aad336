//! The template's JSON Schema. Its members, types and descriptions are derived. This file adds those
//! rules of the `validate` functions that a schema can state, so that an editor shows them.
//!
//! The npm package's tests run the shared vectors through the schema, which keeps the two in step.

use std::borrow::Cow;

use jurat_claims::selectors::MAX_SELECTOR_LEN;
use schemars::{JsonSchema, Schema, SchemaGenerator, schema_for};
use serde_json::{Value, json};

use super::common::{MAX_LIST_LEN, MAX_REQUESTS};
use super::model::TemplateFile;
use super::{
    Template,
    identity::MAX_IDENTIFIERS,
    parameters::MAX_PARAMETERS,
    rules::{FIELD_TYPES, MAX_LABEL_LEN},
};

impl JsonSchema for Template {
    fn schema_name() -> Cow<'static, str> {
        TemplateFile::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        TemplateFile::json_schema(generator)
    }
}

impl Template {
    /// The schema that `docs/schemas` publishes.
    #[doc(hidden)]
    pub fn published_schema() -> Value {
        let mut schema = schema_for!(Template).to_value();
        merge(&mut schema, document());
        for (name, rules) in [
            ("Allow", allow()),
            ("RequestRule", request()),
            ("BodyRule", body()),
            ("FieldRule", field()),
            ("ClaimRule", claim()),
            ("CommitmentRule", commitment()),
        ] {
            merge(&mut schema["$defs"][name], rules);
        }
        schema
    }
}

/// Adds keywords to an object's derived schema, and to those of its members. It panics on a member that
/// the type lacks, so that no rule outlives a rename.
fn merge(schema: &mut Value, rules: Value) {
    for (keyword, rule) in rules.as_object().into_iter().flatten() {
        if keyword != "properties" {
            schema[keyword] = rule.clone();
            continue;
        }
        for (name, rules) in rule.as_object().into_iter().flatten() {
            let member = schema["properties"].get_mut(name);
            merge(member.unwrap_or_else(|| panic!("no type has the member {name}")), rules.clone());
        }
    }
}

/// Holds if the member is there and meets the rule.
fn has(name: &str, rule: Value) -> Value {
    json!({ "required": [name], "properties": { name: rule } })
}

/// Holds if the member is there and is not null, which counts as absent.
fn given(name: &str) -> Value {
    has(name, json!({ "not": { "type": "null" } }))
}

fn equals(name: &str, value: &str) -> Value {
    has(name, json!({ "const": value }))
}

fn implies(condition: Value, consequence: Value) -> Value {
    json!({ "if": condition, "then": consequence })
}

/// Text as it is sent in an address, without these delimiters.
fn sendable(delimiters: &str) -> String {
    format!("^((?![{delimiters}])[!-~])*$")
}

fn pairs() -> Value {
    let pair = [json!({ "pattern": sendable("=&#") }), json!({ "pattern": sendable("&#") })];
    json!({ "maxItems": MAX_LIST_LEN, "allOf": [{ "items": { "prefixItems": pair } }] })
}

fn document() -> Value {
    let lacks_context = json!({ "items": { "not": { "required": ["context"] } } });
    let lists =
        json!({ "fields": lacks_context, "claims": lacks_context, "commitments": lacks_context });
    let version_2 = has("requests", json!({ "items": { "properties": lists } }));
    json!({
        "title": "Jurat template",
        "allOf": [implies(has("v", json!({ "const": 2 })), version_2)],
        "properties": {
            "login_url": { "pattern": "^https://" },
            "max_age": { "maximum": crate::json::MAX_INTEGER },
            "parameters": { "maxProperties": MAX_PARAMETERS, "propertyNames": { "pattern": r"^\w{1,64}$" } },
            "requests": { "minItems": 1, "maxItems": MAX_REQUESTS },
        },
    })
}

fn allow() -> Value {
    json!({ "properties": { "modes": { "minItems": 1 }, "routes": { "minItems": 1 } } })
}

fn request() -> Value {
    let name = "[A-Za-z0-9!#$%&'*+.^_`|~-]+";
    let header = json!({
        "pattern": format!("^(@browser|{name})$"),
        "prefixItems": [{ "pattern": format!("^{name}$") }, { "pattern": "^[!-~]([ -~]*[!-~])?$" }],
    });
    let bodiless = has("method", json!({ "enum": ["GET", "HEAD"] }));
    json!({
        "properties": {
            "site": { "pattern": "^[a-z0-9._-]+$" },
            "port": { "minimum": 1, "default": 443 },
            "method": { "pattern": "^[A-Z]+$" },
            "path": { "maxItems": MAX_LIST_LEN, "allOf": [{ "items": { "pattern": sendable("/?#") } }] },
            "query": pairs(),
            "headers": { "maxItems": MAX_LIST_LEN, "allOf": [{ "items": header }] },
            "statuses": { "minItems": 1, "allOf": [{ "items": { "minimum": 200, "maximum": 599 } }] },
            "fields": { "maxItems": MAX_LIST_LEN },
            "claims": { "maxItems": MAX_LIST_LEN },
            "commitments": { "maxItems": MAX_LIST_LEN },
            "pseudonyms": { "maxItems": MAX_IDENTIFIERS },
            "ties": { "maxItems": MAX_IDENTIFIERS },
        },
        "allOf": [implies(bodiless, json!({ "not": given("body") }))],
    })
}

fn body() -> Value {
    json!({
        "properties": {
            "hidden": { "allOf": [{ "items": { "pattern": r"^\$" } }] },
            "form": pairs(),
            "content_type": { "pattern": "^[ -~]*$" },
        },
        "oneOf": [given("text"), given("json"), given("form")],
        "allOf": [implies(has("hidden", json!({ "minItems": 1 })), given("json"))],
    })
}

/// The rules that fields, claims and commitments share, with the further ones of one of them.
fn item(mut properties: Value, further: impl IntoIterator<Item = Value>) -> Value {
    properties["selector"] = json!({
        "maxLength": MAX_SELECTOR_LEN,
        "pattern": r"^(\$|css:|text:|after:|(all:)?(count|sum|min|max)\(|optional\(|header:(?!\*$)|trailer:|body$)",
    });
    properties["label"] = json!({ "maxLength": MAX_LABEL_LEN });
    let is_element = has("selector", json!({ "pattern": "^css:", "not": { "pattern": r" \$" } }));
    let is_other_text = has("selector", json!({ "pattern": "^(text|header|trailer):" }));
    let is_number = equals("type", "number");
    let is_number_in_text =
        json!({ "allOf": [is_number, { "anyOf": [is_element, is_other_text] }] });
    let format = |pattern: &str| json!({ "properties": { "format": { "pattern": pattern } } });
    let sample = r"[^0-9]*(1[, ']?234\.56|1[. ]?234,56|1,23,456\.78)( [^0-9]+)?";
    let is_moment = has("type", json!({ "enum": ["date", "instant", "time"] }));
    let mut rules = vec![
        implies(is_number_in_text, json!({ "allOf": [given("format"), format(sample)] })),
        implies(is_number.clone(), format(&format!("^(cents|{sample})$"))),
        implies(is_moment.clone(), format("^epoch(-ms)?$|YYYY|[Hh]:mm")),
        implies(given("format"), json!({ "anyOf": [is_number, is_moment] })),
    ];
    rules.extend(further);
    json!({ "properties": properties, "allOf": rules })
}

fn field() -> Value {
    let types: Vec<_> = FIELD_TYPES.map(Some).into_iter().chain([None]).collect();
    item(json!({ "type": { "enum": types }, "value": { "not": { "type": "array" } } }), [])
}

fn claim() -> Value {
    let value = |rule| has("value", rule);
    let comparison = has("op", json!({ "enum": ["==", "!=", "<", "<=", ">", ">="] }));
    let ordering = has("op", json!({ "enum": ["<", "<=", ">", ">="] }));
    let literal = |all| json!({ "allOf": [value(json!({ "enum": all })), { "not": ordering }] });
    let number = r"^-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]{1,3})?$";
    let date = "^([0-9]{4}-[0-9]{2}-[0-9]{2}|[0-9]+ (day|month|year)s? (before|after))$";
    item(
        json!({ "value": { "minItems": 1, "maxItems": 512 } }),
        [
            json!({
                "if": equals("op", "in"),
                "then": value(json!({ "type": "array" })),
                "else": value(json!({ "type": ["string", "object"] })),
            }),
            json!({ "if": equals("type", "string"), "then": { "not": ordering }, "else": comparison }),
            implies(equals("type", "number"), value(json!({ "pattern": number }))),
            implies(equals("type", "date"), value(json!({ "pattern": date }))),
            implies(
                equals("type", "instant"),
                value(json!({ "pattern": "^[0-9]{4}-[0-9]{2}-[0-9]{2}T" })),
            ),
            implies(equals("type", "time"), value(json!({ "pattern": "^[0-9]{2}:[0-9]{2}" }))),
            implies(equals("type", "boolean"), literal(json!(["true", "false"]))),
            implies(equals("type", "null"), literal(json!(["null"]))),
        ],
    )
}

fn commitment() -> Value {
    item(
        json!({ "scale": { "maximum": 18 }, "width": { "minimum": 1, "maximum": 256 } }),
        [
            implies(given("scale"), equals("type", "number")),
            implies(given("width"), equals("type", "string")),
            implies(has("type", json!({ "enum": ["instant", "time"] })), given("format")),
            json!({ "not": has("type", json!({ "enum": ["boolean", "null"] })) }),
        ],
    )
}
