//! Reads a template, and checks the user's own requests and values against it.

use jurat::{Mode, Route};
use jurat_attestation::{Field, RequestTemplate, Template};
use jurat_content::{Request, encode_requests};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::boundary::{Result, from_json};
use crate::host::unix_time;

/// Rewrites a template for another site of its `allow.hidden_among`.
#[wasm_bindgen(js_name = templateAt)]
pub fn template_at(text: &str, site: &str) -> Result<String> {
    Ok(Template::from_json(text)?.at_site(site)?.to_json())
}

/// Checks a template, and describes what a prover has to do for it. The result is the `Template` of
/// extension/src/worker/tools.ts.
#[wasm_bindgen(js_name = readTemplate)]
pub fn read_template(text: &str) -> Result<String> {
    let template = Template::from_json(text)?.at_time(unix_time())?;
    let login = template.login_url().and_then(|url| encode_requests(&[Request::get(url)]).ok());
    // Where the template allows any port, that of its login page is the best guess.
    let likely_port = login.map_or(443, |login| login.port);
    let requests: Value = template.requests().iter().map(|it| describe(it, likely_port)).collect();
    let modes = [Mode::Mpc, Mode::Split, Mode::Proxy].into_iter();
    let mut hidden_among = template.hidden_among().to_vec();
    hidden_among.sort_unstable();
    hidden_among.dedup();
    let described = json!({
        "json": text,
        "name": template.name(),
        "description": template.description(),
        "loginUrl": template.login_url(),
        "site": requests[0]["site"],
        "port": requests[0]["port"],
        "hosts": template.hosts(),
        "hiddenAmong": hidden_among,
        "maxHiddenAmong": jurat_ring::MAX_MEMBERS,
        "modes": modes.filter(|mode| template.allows_mode(*mode)).collect::<Vec<_>>(),
        "allowsRelay": template.allows_route(Route::Prover),
        "allowsTunnel": template.allows_route(Route::Verifier),
        "requests": requests,
    });
    Ok(described.to_string())
}

fn describe(request: &RequestTemplate, likely_port: u16) -> Value {
    let (written, port) = (json!(request), request.port().unwrap_or(likely_port));
    json!({
        "site": request.site(),
        "port": port,
        "method": request.method(),
        "url": request.url(&[("port".into(), port.to_string())].into()).ok(),
        "path": written["path"],
        "accept": request.content_type().unwrap_or("*/*"),
        "pinned": request.pinned_headers().collect::<Vec<_>>(),
        "items": request.items(),
        "pseudonyms": written["pseudonyms"],
        "ties": written["ties"],
        "selection": {
            "reveal": request.reveal(), "claims": request.claim(),
            "commit": request.commit(), "hide": request.hide(),
        },
    })
}

/// Whether the template has a request at `index` that passes a test.
fn request_passes(
    text: &str,
    index: usize,
    test: impl FnOnce(&RequestTemplate) -> bool,
) -> Result<bool> {
    Ok(Template::from_json(text)?.requests().get(index).is_some_and(test))
}

/// Whether a request that the user's browser made fits the template's request at `index`.
#[wasm_bindgen(js_name = templateFits)]
pub fn fits(text: &str, index: usize, method: &str, url: &str, body: &str) -> Result<bool> {
    request_passes(text, index, |request| request.fits(method, url, body.as_bytes()).is_ok())
}

/// Whether the template's request at `index` may carry a header.
#[wasm_bindgen(js_name = templateAllowsHeader)]
pub fn allows_header(text: &str, index: usize, name: &str) -> Result<bool> {
    request_passes(text, index, |request| request.allows_header(name))
}

/// Whether one of `fields` has the selector, type and value that the template demands in its field
/// number `listed` of the request at `index`.
#[wasm_bindgen(js_name = templateAdmits)]
pub fn admits(text: &str, index: usize, listed: usize, fields: &str) -> Result<bool> {
    let (template, fields) = (Template::from_json(text)?, from_json::<Vec<Field>>(fields)?);
    let is_met =
        |request: &RequestTemplate| request.matching_fields(&fields).any(|(own, _)| own == listed);
    Ok(template.at_time(unix_time())?.requests().get(index).is_some_and(is_met))
}

/// Throws if no proof could meet the template, whatever the site answered. A request that came
/// by a link must be met by one attestation. One from a page may take an attestation of each host.
#[wasm_bindgen(js_name = checkProvable)]
pub fn check_provable(text: &str, is_link: bool) -> Result<()> {
    let template = Template::from_json(text)?;
    let parts = if is_link { vec![template] } else { template.parts() };
    Ok(parts.iter().try_for_each(jurat::require_provable)?)
}

/// The part of a template for the host that these requests go to. With one host, that is all of it.
pub fn part_for(template: Template, requests: &[Request]) -> Template {
    let first = requests.first().and_then(|it| encode_requests(&[Request::get(&it.url)]).ok());
    let is_own = |part: &Template| first.as_ref().is_some_and(|it| part.hosts() == [&it.site]);
    let parts = template.parts();
    if parts.len() > 1 { parts.into_iter().find(is_own).unwrap_or(template) } else { template }
}
