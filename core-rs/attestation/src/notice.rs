//! The weaknesses of a proof, which its reader is told of.

use jurat_claims::selectors::Selector;
use serde::Serialize;

use crate::{
    Attestation, Body, Exchange, Mode, Route, Trust,
    clock::DAY,
    headers::{LANGUAGE, header_values, is_login_header},
    unplaced::Unplaced,
};

/// A weakness that the reader should weigh.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Notice {
    /// A stable name, such as `custom_trust`.
    pub code: &'static str,
    /// The weakness in a sentence.
    pub message: String,
}

/// The weaknesses of one attestation.
fn notices(attestation: &Attestation) -> Vec<Notice> {
    let Attestation { payload, checked, .. } = attestation;
    let any = |test: fn(&Exchange) -> bool| payload.exchanges.iter().any(test);
    let has_row = |e: &Exchange| {
        let stated =
            e.fields.iter().map(|it| &it.selector).chain(e.claims.iter().map(|it| &it.selector));
        let mut all = stated.chain(e.commitments.iter().map(|it| &it.selector));
        all.any(|selector| selector.parse::<Selector>().is_ok_and(|it| it.row().is_some()))
    };
    let hides_target = |e: &Exchange| {
        e.request.path.contains(&None) || e.request.query.iter().any(|(_, value)| value.is_none())
    };
    let open = !checked.template;
    [
        (payload.mode == Mode::Split, "split_mode", "Someone who can divert the verifier's route to the site could have changed the request."),
        (payload.mode == Mode::Proxy, "proxy_mode", "Someone who can divert the verifier's route to the site could have forged all of this."),
        (payload.route == Route::Prover, "prover_route", "Some server with the site's certificate answered. Its address and port are not proven, nor that it received the whole request, so an error may be the prover's doing."),
        (payload.trust == Trust::Custom, "custom_trust", "The site's certificate comes from an authority that the verifier's operator added, not one that browsers trust."),
        (payload.site.is_empty(), "hidden_site", "The site is hidden, and any of the listed sites could have made this answer."),
        (any(|e| matches!(e.request.body, Some(Body::Opaque { .. } | Body::Hidden))), "opaque_body", "A request's body is hidden, and it may have changed what the answer means."),
        (payload.differing_credential(|name| !is_login_header(name)).is_some(), "different_credentials", "The requests are not proven to carry the same credentials, so the answers may be about different people."),
        (any(|e| header_values(&e.request.headers, LANGUAGE).any(|value| value.is_none())), "hidden_language", "A request asked for a language that is hidden, which can change how a number or a date reads."),
        (open && any(|e| !e.ties.is_empty()), "chosen_ties", "The prover chose which values are tied. Unless those name one person, the answers may be about different people."),
        (open && any(hides_target), "hidden_target", "A part of the address is hidden, so the answer may be about another account or record."),
        (open && any(|e| !(200..300).contains(&e.response.status)), "unusual_status", "The site answered with a redirect or an error."),
        (Unplaced::ContextOnly.is_in(payload), "context_only", "An earlier release made this proof. A value is proven to be in the page, between any texts shown, but not where: the prover chose the place."),
        (any(has_row), "chosen_row", "The prover chose one row of a list. The other rows may say otherwise."),
        (Unplaced::Filter.is_in(payload), "filter_not_unique", "An earlier release made this proof. Other elements of a list may pass a filter too, and the prover chose among them."),
        (attestation.presented.is_some(), "presentation", "The holder named the recipient and the nonce afterwards. The site's answer may have been fetched for someone else."),
        (payload.aud.is_none(), "no_audience", "The proof names no recipient, so anyone with a copy can pass it off as their own."),
        (payload.aud.is_some() && !checked.audience, "audience_unchecked", "The recipient was not checked. Make sure that it is you."),
        (payload.nonce.is_none(), "no_nonce", "The proof has no nonce, so it may have been used before."),
        (payload.nonce.is_some() && !checked.nonce, "nonce_unchecked", "The nonce was not checked. Make sure that you issued it."),
        (open && checked.now.saturating_sub(payload.observed_at) > DAY, "old", "The site answered more than a day ago, and its data may have changed."),
        (open, "no_template", "No template was checked. Judge for yourself whether this request and these values mean what you need."),
    ]
    .into_iter()
    .filter(|(applies, ..)| *applies)
    .map(|(_, code, message)| Notice { code, message: message.into() })
    .collect()
}

impl Attestation {
    /// The weaknesses of the proof, such as a weaker mode or an unchecked nonce.
    pub fn notices(&self) -> Vec<Notice> {
        let mut all = Vec::new();
        for notice in self.parts().flat_map(notices) {
            all.extend((!all.contains(&notice)).then_some(notice));
        }
        all
    }
}
