//! `/openapi.json`: each route with its statuses, and the schemas that the types of [`crate::api`] derive.

use std::sync::LazyLock;

use axum::Json;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

use crate::api::{ErrorBody, Event, FULFILLED, Info, Link, NewRequest, RequestState};

const BAD_KEY: (u16, &str) = (401, "The API key is missing, wrong or revoked.");
const TOO_MANY: (u16, &str) = (429, "Too many calls or connections have come from this address.");

pub async fn serve() -> Json<&'static Value> {
    static DOCUMENT: LazyLock<Value> = LazyLock::new(document);
    Json(&DOCUMENT)
}

#[rustfmt::skip]
fn document() -> Value {
    let settings = SchemaSettings::draft2020_12().with(|it| it.definitions_path = "/components/schemas".into());
    let mut types = settings.into_generator();
    let in_json = |schema: Value| json!({ "application/json": { "schema": schema } });
    let [new, request, mut link, info, event, error] = [
        types.subschema_for::<NewRequest>(), types.subschema_for::<RequestState>(), types.subschema_for::<Link>(),
        types.subschema_for::<Info>(), types.subschema_for::<Event>(), types.subschema_for::<ErrorBody>(),
    ].map(|schema| in_json(schema.to_value()));
    let (object, string) = (in_json(json!({ "type": "object" })), json!({ "type": "string" }));
    let text = |media_type: &str| json!({ media_type: { "schema": string } });
    link["text/html"] = json!({ "schema": string });

    // An operation has one status of success, and one for each way in which it is refused.
    let operation = |id: &str, summary: &str, (status, content): (u16, &Value), refusals: &[(u16, &str)]| {
        let mut responses = Map::new();
        responses.insert(status.to_string(), json!({ "description": summary, "content": content }));
        for (status, cause) in refusals {
            responses.insert(status.to_string(), json!({ "description": cause, "content": error }));
        }
        json!({ "operationId": id, "summary": summary, "responses": responses })
    };
    let parameter = |name: &str, place: &str| json!({ "name": name, "in": place, "required": true, "schema": string });
    let mut paths = json!({
        "/v1/requests": { "post": operation("createRequest", "Ask for a proof, and get the link to send to the user", (201, &request), &[
            (400, "The body, template or webhook is not valid, or no proof could meet the template."),
            BAD_KEY,
            (403, "Policy forbids the audience, or the site, mode, route or trust that the template needs."),
            (413, "The body is larger than 256 KiB."),
        ]) },
        "/v1/requests/{id}": { "get": operation("readRequest", "A request and its result", (200, &request),
            &[BAD_KEY, (404, "This key has no such request, or it was deleted.")]) },
        "/r/{id}": { "get": operation("openLink", "The user's link: what a prover needs if Accept names JSON, or else a page", (200, &link),
            &[(404, "There is no such request."), (410, "It is fulfilled or has expired."), TOO_MANY]) },
        "/v1/session": { "get": operation("openSession", "One proof, over a WebSocket. Later refusals come inside it", (101, &json!({})),
            &[(400, "The request is not a WebSocket upgrade."), TOO_MANY, (503, "This replica is draining.")]) },
        "/v1/info": { "get": operation("info", "Protocol versions, modes and limits", (200, &info), &[]) },
        "/.well-known/jwks.json": { "get": operation("keys", "A JSON Web Key Set of current and retired keys. nbf and exp bound what each may have signed", (200, &object), &[]) },
        "/verify": { "get": operation("verifyPage", "A page that checks a proof", (200, &text("text/html")), &[]) },
        "/verify/report": { "post": operation("verifyPageReport", "Check an attestation for the /verify page. No template, audience or nonce is checked and the report may change, so a program must not act on it", (200, &object),
            &[(400, "The attestation is not valid, or is a presentation."), (413, "The body is larger than 1 MiB."), TOO_MANY]) },
        "/healthz": { "get": operation("health", "Whether the process runs", (200, &text("text/plain")), &[]) },
        "/readyz": { "get": operation("ready", "Whether to send it sessions", (200, &text("text/plain")), &[(503, "It is draining, or its storage fails.")]) },
        "/metrics": { "get": operation("metrics", "Metrics for Prometheus, unless --metrics-listen has moved them", (200, &text("application/openmetrics-text")), &[]) },
        "/openapi.json": { "get": operation("openapi", "This document", (200, &object), &[]) },
    });
    for (path, content) in [("/v1/requests", new), ("/verify/report", text("text/plain"))] {
        paths[path]["post"]["requestBody"] = json!({ "required": true, "content": content });
    }
    for (path, method) in [("/v1/requests", "post"), ("/v1/requests/{id}", "get")] {
        paths[path][method]["security"] = json!([{ "apiKey": [] }]);
    }
    for path in ["/v1/requests/{id}", "/r/{id}"] {
        paths[path]["get"]["parameters"] = json!([parameter("id", "path")]);
    }
    let signed_headers = ["webhook-id", "webhook-timestamp", "webhook-signature"].map(|name| parameter(name, "header"));
    let license = env!("CARGO_PKG_LICENSE");
    json!({
        "openapi": "3.1.0",
        "info": { "title": "Jurat verifier", "version": "1", "description": "Times are seconds since 1970.", "license": { "name": license, "identifier": license } },
        "paths": paths,
        "webhooks": { FULFILLED: { "post": {
            "summary": "A request was fulfilled. Signed as in Standard Webhooks, and sent at least once.",
            "parameters": signed_headers,
            "requestBody": { "content": event },
            "responses": { "2XX": { "description": "Received. Any other answer is retried for 21 hours." } },
        } } },
        "components": { "securitySchemes": { "apiKey": { "type": "http", "scheme": "bearer" } }, "schemas": types.take_definitions(true) },
    })
}
