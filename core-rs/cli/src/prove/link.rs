//! Proof requests. Their author is a stranger who picks the site and what is shown, so the user
//! sees both first.

use jurat::Job;
use jurat_attestation::{Template, printable};
use jurat_net::Client;
use serde::Deserialize;
use url::Url;

use super::{identity, questions};
use crate::curl::Group;
use crate::failure::Failure;
use crate::network::{fetch_json, server_url};

pub struct ProofRequest {
    pub id: String,
    pub verifier: Url,
    pub template: Template,
    pub audience: String,
    pub nonce: String,
}

#[derive(Deserialize)]
struct Answer {
    id: String,
    verifier: String,
    template: serde_json::Value,
    audience: String,
    nonce: String,
}

pub async fn fetch(client: &Client, link: &str) -> Result<ProofRequest, Failure> {
    let link = server_url(link.trim()).map_err(|_| {
        Failure::usage("--request takes a link such as https://verifier.example/r/ID")
    })?;
    let (_, body) = fetch_json(client, &link, "the proof request").await?;
    if let Ok(refusal) = serde_json::from_slice::<jurat::Error>(&body) {
        return Err(refusal.into());
    }
    let invalid = |message| Failure::refused("invalid_link", message);
    let Answer { id, verifier, template, audience, nonce } = serde_json::from_slice(&body)
        .map_err(|_| invalid("This link does not lead to a proof request. Copy all of it."))?;
    let verifier = server_url(&verifier).ok().filter(|named| named.origin() == link.origin());
    let verifier = verifier.ok_or_else(|| {
        invalid("The request names a verifier other than the link's host. Ask for a new link.")
    })?;
    let template = Template::from_json(&template.to_string())?;
    Ok(ProofRequest { id, verifier, template, audience, nonce })
}

/// Asks on a terminal. A script may go on without `--yes` only if it named the URLs itself and
/// none of its headers, such as a cookie, would be disclosed.
pub fn get_consent(
    job: &Job,
    ring: &[String],
    verifier: &Url,
    groups: &[Group],
    to_look_up: &[String],
) -> Result<(), Failure> {
    let audience = job.audience.as_deref().unwrap_or_default();
    eprintln!("{} asks for this proof, which {verifier} will see too:", printable(audience));
    if !ring.is_empty() {
        let names: Vec<_> = ring.iter().map(|name| printable(name)).collect();
        eprintln!("  with the site hidden among {}", names.join(", "));
    }
    let mut shows_header = false;
    let template =
        job.template.as_ref().map(|it| it.at_time(jurat_net::unix_time())).transpose()?;
    let mut wanted = template.iter().flat_map(Template::requests);
    for (request, selection) in job.plan.requests.iter().zip(&job.plan.selections) {
        let address = request.url.split('?').next().unwrap_or_default();
        eprintln!("  {} {}", printable(&request.method), printable(address));
        let wanted = wanted.next();
        let labels = wanted.map(|it| it.labels()).unwrap_or_default();
        for (name, value) in wanted.into_iter().flat_map(|it| it.pinned_headers()) {
            eprintln!("    send {}: {}", printable(name), printable(value));
        }
        for (verb, list) in [
            ("show", &selection.reveal),
            ("prove", &selection.claims),
            ("commit to", &selection.commit),
            ("give a pseudonym for", &selection.pseudonyms),
            ("tie", &selection.ties),
        ] {
            for item in list {
                eprintln!("    {verb} {}", printable(item));
                if let Some((_, label)) = labels.iter().find(|(entry, _)| entry == item) {
                    eprintln!("      in the asker's words: {}", printable(label));
                }
                shows_header |= item.starts_with("request:header:");
            }
        }
    }
    if !to_look_up.is_empty() {
        eprintln!("{}", identity::look_up_notice(to_look_up));
    }
    if identity::has_pseudonym(&job.plan) {
        eprintln!("{}", identity::PSEUDONYM_NOTICE);
    }
    if questions::has_terminal() {
        return match questions::agrees("Go on?") {
            true => Ok(()),
            false => Err(Failure::refused("declined", "Nothing was sent.")),
        };
    }
    if shows_header || !groups.iter().all(Group::has_urls) {
        return Err(Failure::usage("there is no terminal to ask on; if you agree, add --yes"));
    }
    Ok(())
}
