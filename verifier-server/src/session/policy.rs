//! Who may prove what, and what is signed in the end.

use jurat::{Admission, Error, Mode, Verified};
use jurat_attestation::Template;

use crate::app::App;
use crate::refusals::{self, internal, user};
use crate::store::{KeyRole, ProofRequest, Status};

/// The proof request that a session answers.
pub struct Answering {
    request: ProofRequest,
    template: Template,
}

/// The request with this id, if it can still be answered.
pub async fn pending_request(app: &App, id: &str) -> Result<ProofRequest, Error> {
    let request = app.store.request(id).await.map_err(internal)?;
    let request = request.ok_or_else(refusals::unknown_request)?;
    match request.status() {
        Status::Pending => Ok(request),
        Status::Fulfilled => Err(refusals::fulfilled_request()),
        Status::Expired => Err(refusals::expired_request()),
    }
}

pub fn check_site(app: &App, site: &str) -> Result<(), Error> {
    if app.config.policy.allows_site(site) {
        return Ok(());
    }
    Err(user("site_not_allowed", format!("This verifier does not attest {site}. Use another.")))
}

/// Refuses early what could never be signed, before anything is prepared.
pub async fn admit(app: &App, admission: &Admission) -> Result<Option<Answering>, Error> {
    let policy = &app.config.policy;
    if let Some(token) = &admission.token {
        let key = app.store.authenticate(token, KeyRole::Prover).await.map_err(internal)?;
        key.ok_or_else(|| {
            user("unauthorized", "The verifier does not know this prover's token. Ask for another.")
        })?;
    } else if !policy.anonymous && admission.request_id.is_none() {
        let message = "This verifier serves only provers with a token or a proof request's link.";
        return Err(user("unauthorized", message));
    }
    if !policy.modes.contains(&admission.mode) {
        let allowed: Vec<_> = policy.modes.iter().copied().map(Mode::as_str).collect();
        let (mode, allowed) = (admission.mode, allowed.join(" or "));
        let message = format!("This verifier does not allow the mode {mode}. Use {allowed}.");
        return Err(user("mode_not_allowed", message));
    }
    check_options(app, admission)?;
    match admission.sites.as_slice() {
        [] => check_site(app, &admission.site)?,
        ring => ring.iter().try_for_each(|site| check_site(app, site))?,
    }
    let Some(id) = &admission.request_id else { return Ok(None) };

    let request = pending_request(app, id).await?;
    let template = Template::from_json(&request.template).map_err(internal)?;
    check_binding(&request, &admission.audience, &admission.nonce)?;
    let site_fits = match admission.sites.as_slice() {
        [] => template.requests().iter().all(|wanted| wanted.site() == admission.site),
        ring => ring.iter().all(|site| template.hidden_among().contains(site)),
    };
    let differs = if !site_fits {
        "site"
    } else if !template.allows_mode(admission.mode) {
        "mode"
    } else if !template.allows_route(admission.route) {
        "route"
    } else {
        return Ok(Some(Answering { request, template }));
    };
    Err(user("template_mismatch", format!("The proof request does not allow this {differs}.")))
}

fn check_options(app: &App, admission: &Admission) -> Result<(), Error> {
    let (allowed, most) = (app.config.options(), app.config.limits.max_batch);
    if let Some(name) = admission.options.iter().find(|name| !allowed.contains(name)) {
        let message = format!("This verifier does not allow the option {name}. Prove without it.");
        return Err(user("option_not_allowed", message));
    }
    if admission.batch.is_some_and(|count| count > most) {
        let message = format!("This verifier allows {most} proofs in a batch. Use a smaller one.");
        return Err(user("batch_too_large", message));
    }
    Ok(())
}

fn check_binding(
    request: &ProofRequest,
    audience: &Option<String>,
    nonce: &Option<String>,
) -> Result<(), Error> {
    if audience.as_ref() == Some(&request.audience) && nonce.as_ref() == Some(&request.nonce) {
        return Ok(());
    }
    Err(user("request_mismatch", "The proof must carry the proof request's audience and nonce."))
}

/// Signs. A request's result is on disk before the prover hears of it.
pub async fn issue(
    app: &App,
    verified: Verified,
    answering: Option<Answering>,
) -> Result<String, Error> {
    let payload = verified.into_payload(&app.issuer);
    let key = app.keys.signing_key().map_err(internal)?;
    let Some(Answering { request, template }) = answering else { return Ok(key.sign(&payload)) };

    check_binding(&request, &payload.aud, &payload.nonce)?;
    template.check(&payload).map_err(|error| user(error.code(), error.to_string()))?;
    let token = key.sign(&payload);
    if !app.store.fulfil(&request.id, &token, app.retention()).await.map_err(internal)? {
        pending_request(app, &request.id).await?;
        return Err(refusals::expired_request());
    }
    app.webhook_queued.notify_one();
    Ok(token)
}
