//! Follows a template.

use jurat::{Mode, Route};
use jurat_attestation::{Field, RequestTemplate, Template};
use jurat_content::{Request, encode_requests};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::boundary::{Result, from_json};

/// The time from which a template's relative dates are counted, in seconds since 1970.
pub fn now() -> u64 {
    (js_sys::Date::now() / 1000.0) as u64
}

/// The same template, for another site of its list.
#[wasm_bindgen(js_name = templateAt)]
pub fn template_at(text: &str, site: &str) -> Result<String> {
    Ok(Template::from_json(text)?.at_site(site)?.to_json())
}

/// Checks a template, and says what a prover has to do for it.
#[wasm_bindgen(js_name = readTemplate)]
pub fn read_template(text: &str) -> Result<String> {
    let template = Template::from_json(text)?.at_time(now())?;
    let login = template.login_url().and_then(|url| encode_requests(&[Request::get(url)]).ok());
    // Where the template allows any port, that of its login page is the best guess.
    let likely_port = login.map_or(443, |login| login.port);
    let inputs = [("port".into(), likely_port.to_string())].into();
    let describe = |request: &RequestTemplate| {
        let selection = json!({
            "reveal": request.reveal(), "claims": request.claim(),
            "commit": request.commit(), "hide": request.hide(),
        });
        json!({
            "url": request.url(&inputs).ok(), "method": request.method(), "selection": selection,
            "items": request.items(),
            "pinned": request.pinned_headers().collect::<Vec<_>>(),
        })
    };
    let modes = [Mode::Mpc, Mode::Split, Mode::Proxy].into_iter();
    let described = json!({
        "document": template,
        "modes": modes.filter(|mode| template.allows_mode(*mode)).collect::<Vec<_>>(),
        "allowsRelay": template.allows_route(Route::Prover),
        "allowsTunnel": template.allows_route(Route::Verifier),
        "likelyPort": likely_port,
        "requests": template.requests().iter().map(describe).collect::<Value>(),
    });
    Ok(described.to_string())
}

fn holds(text: &str, index: usize, test: impl FnOnce(&RequestTemplate) -> bool) -> Result<bool> {
    Ok(Template::from_json(text)?.requests().get(index).is_some_and(test))
}

/// Whether a request of the user's own can stand for the template's request at `index`.
#[wasm_bindgen(js_name = templateFits)]
pub fn fits(text: &str, index: usize, method: &str, url: &str, body: &str) -> Result<bool> {
    holds(text, index, |request| request.fits(method, url, body.as_bytes()).is_ok())
}

/// Whether the template's request at `index` may carry a header.
#[wasm_bindgen(js_name = templateAllowsHeader)]
pub fn allows_header(text: &str, index: usize, name: &str) -> Result<bool> {
    holds(text, index, |request| request.allows_header(name))
}

/// Whether these shown fields meet the one that the template's request at `index` lists as number
/// `listed`, with its type and its value.
#[wasm_bindgen(js_name = templateAdmits)]
pub fn admits(text: &str, index: usize, listed: usize, fields: &str) -> Result<bool> {
    let (template, fields) = (Template::from_json(text)?, from_json::<Vec<Field>>(fields)?);
    let is_met =
        |request: &RequestTemplate| request.matching_fields(&fields).any(|(own, _)| own == listed);
    Ok(template.at_time(now())?.requests().get(index).is_some_and(is_met))
}

/// Throws if no proof could meet the template, whatever the site answered. A link's request is
/// answered by one attestation, and a page's also by a bundle.
#[wasm_bindgen(js_name = checkProvable)]
pub fn check_provable(text: &str, is_link: bool) -> Result<()> {
    let template = Template::from_json(text)?;
    let parts = if is_link { vec![template] } else { template.parts() };
    Ok(parts.iter().try_for_each(jurat::require_provable)?)
}

/// The part of a template that these requests answer, if it names several hosts.
pub fn part_for(template: Template, requests: &[Request]) -> Template {
    let first = requests.first().and_then(|it| encode_requests(&[Request::get(&it.url)]).ok());
    let is_own = |part: &Template| first.as_ref().is_some_and(|it| part.hosts() == [&it.site]);
    let parts = template.parts();
    if parts.len() > 1 { parts.into_iter().find(is_own).unwrap_or(template) } else { template }
}
