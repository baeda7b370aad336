//! Whether this verifier's policy leaves any way to meet a template.

use std::net::IpAddr;

use jurat::{Error, Mode, Route, Template};
use jurat_net::{Endpoint, is_public};

use super::policy::check_site;
use crate::app::App;
use crate::refusals::user;

/// No public authority may certify a name that ends so.
const PRIVATE_ENDINGS: [&str; 6] =
    [".home.arpa", ".internal", ".invalid", ".local", ".localhost", ".test"];

/// Refuses a template that no session could meet, with the site named or hidden.
pub fn require_served(app: &App, template: &Template) -> Result<(), Error> {
    let modes = &app.config.policy.modes;
    if !modes.iter().any(|&mode| template.allows_mode(mode)) {
        let message = "The template allows none of this verifier's modes. See /v1/info.";
        return Err(user("mode_not_allowed", message));
    }
    let prover_may_dial = template.allows_route(Route::Prover)
        && template.allows_mode(Mode::Mpc)
        && modes.contains(&Mode::Mpc);
    let may_attest =
        |site: &str| check_site(app, site).and_then(|()| check_trust(app, template, site));
    let may_hide = prover_may_dial
        && app.config.options().contains(&"hidden-site")
        && template.hidden_among().iter().filter(|site| may_attest(site).is_ok()).count() >= 2;
    if may_hide {
        return Ok(());
    }
    let wanted = &template.requests()[0];
    may_attest(wanted.site())?;
    if prover_may_dial {
        return Ok(());
    }
    if !template.allows_route(Route::Verifier) {
        let message = "The template allows only the route `prover`, which needs the mode mpc, and \
                       the template or this verifier does not allow that mode.";
        return Err(user("route_not_allowed", message));
    }
    check_tunnel(app, wanted.site(), wanted.port())
}

/// With no `port`, any will do.
fn check_tunnel(app: &App, site: &str, port: Option<u16>) -> Result<(), Error> {
    let exceptions = app.config.policy.allow_site.iter().map(Endpoint::port);
    let ports = port.map_or_else(|| exceptions.chain([443]).collect(), |port| vec![port]);
    let dials = |port| Endpoint::new(site, port).is_ok_and(|to| app.tunnel.might_allow(&to));
    if ports.into_iter().any(dials) {
        return Ok(());
    }
    let message = format!(
        "This verifier dials only public addresses on port 443, and so not {site}:{}. Allow the \
         route `prover` in the template, or have its operator name the site in --allow-site.",
        port.unwrap_or(443)
    );
    Err(user("site_not_allowed", message))
}

fn check_trust(app: &App, template: &Template, site: &str) -> Result<(), Error> {
    let is_private = match site.parse::<IpAddr>() {
        Ok(address) => !is_public(address),
        Err(_) => !site.contains('.') || PRIVATE_ENDINGS.iter().any(|end| site.ends_with(end)),
    };
    let lacking = match is_private {
        true if !template.allows_custom_trust() => "the template does not set allow.custom_trust",
        true if app.config.policy.extra_ca.is_empty() => "this verifier has no --extra-ca",
        _ => return Ok(()),
    };
    Err(user("trust_not_allowed", format!("No public authority certifies {site}, and {lacking}.")))
}
