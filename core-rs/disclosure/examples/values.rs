//! Says what a proof would attest of pages, after running it in the clear. `npm run pages` uses it.
//!
//! Each line of the input is a [`Page`] in JSON. Each line of the output has a result for each selector.

use base64::{Engine, engine::general_purpose::STANDARD as BASE64};
use jurat_content::Request;
use jurat_disclosure::{PreviewResponse, Selection, preview};
use serde_json::{Value, json};

#[derive(serde::Deserialize)]
struct Page {
    content_type: String,
    /// In base64.
    body: String,
    selectors: Vec<String>,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for line in std::io::stdin().lines() {
        let Page { content_type, body, selectors } = serde_json::from_str(&line?)?;
        let headers = vec![("Content-Type".into(), content_type)];
        let body = BASE64.decode(body).map_err(|error| error.to_string())?;
        let responses = [PreviewResponse { status: 200, headers, body }];
        println!("{}", Value::from_iter(selectors.into_iter().map(|it| prove(&responses, it))));
    }
    Ok(())
}

fn prove(responses: &[PreviewResponse], selector: String) -> Value {
    let mut selection = Selection::default();
    selection.reveal.push(selector);
    match preview(&[Request::get("https://pages.example/")], responses, &[selection], None) {
        Ok(shown) => json!({ "value": shown.exchanges[0].fields[0].value }),
        Err(error) => json!({ "refusal": error.to_string() }),
    }
}
