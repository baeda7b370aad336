//! Brings the requests into the form in which they are sent, and holds them against the template.

use std::collections::{BTreeSet, HashSet};

use jurat_attestation::{RequestTemplate, is_credential_header};
use jurat_claims::selectors::Selector;
use jurat_content::{encode_requests, quoted};
use zeroize::Zeroize;

use super::hosts::has_several_hosts;
use super::provable::require_possible;
use super::{either, from_template, mismatch};
use crate::{Error, Fault, Job, Mode, Plan, Request, Route, Selection, Template, Unasked};

const LANGUAGE: &str = "Accept-Language";

impl Job {
    /// Makes the plan what will really be sent, and refuses all that is wrong before any connection.
    /// `ring` has the names among which the site is hidden. Doing it again changes only the
    /// template's relative dates, which follow `now`, in seconds since 1970.
    ///
    /// Private to Jurat.
    #[doc(hidden)]
    pub fn settle(&mut self, ring: &[String], now: u64) -> Result<(), Error> {
        if let Some(kind) = self.allow_showing.iter().find(|it| !Unasked::KINDS.contains(&&***it)) {
            let (kind, known) = (quoted(kind), either(Unasked::KINDS));
            let message = format!("{kind} is no kind of text that can be allowed. Name {known}.");
            return Err(Error::new("invalid_selection", Fault::User, message));
        }
        if let Some(template) = &self.template {
            require_way(template, self.mode, self.route, ring)?;
        }
        self.plan.settle(self.template.as_ref(), !ring.is_empty(), now)
    }
}

impl Plan {
    /// The part of [`Job::settle`] that a preview needs.
    ///
    /// Private to Jurat.
    #[doc(hidden)]
    pub fn settle(
        &mut self,
        template: Option<&Template>,
        hides_site: bool,
        now: u64,
    ) -> Result<(), Error> {
        let count = self.requests.len().max(self.selections.len());
        self.selections.resize_with(count, Selection::default);
        match template {
            Some(template) if has_several_hosts(template) => self.settle_each(template, now)?,
            Some(template) if hides_site => {
                let first = self.requests.first().map(|first| Request::get(&first.url));
                let site = encode_requests(first.as_slice()).map_err(Error::from_content)?.site;
                self.follow(&template.at_site(&site).map_err(from_template)?, now)?;
            }
            Some(template) => self.follow(template, now)?,
            None => {}
        }
        for (request, selection) in self.requests.iter_mut().zip(&mut self.selections) {
            if let Some(status) = selection.statuses.iter().find(|it| !(200..600).contains(*it)) {
                let message = format!("{status} is no final status. Name one from 200 to 599.");
                return Err(Error::new("invalid_selection", Fault::User, message));
            }
            leave_out_language(request, selection);
        }
        Ok(())
    }

    /// The names of the headers by which a site could tell its users apart, and which are not the
    /// same in all requests.
    ///
    /// Private to Jurat.
    #[doc(hidden)]
    pub fn differing_credentials(&self) -> Vec<String> {
        let names = self.requests.iter().flat_map(|request| &request.headers);
        let mut seen = BTreeSet::new();
        let names = names.map(|(name, _)| name).filter(|name| {
            is_credential_header(name) && is_sent(name) && seen.insert(name.to_ascii_lowercase())
        });
        let differs = |name: &&String| {
            self.requests.windows(2).any(|pair| values(&pair[0], name).ne(values(&pair[1], name)))
        };
        names.filter(differs).cloned().collect()
    }

    fn follow(&mut self, template: &Template, now: u64) -> Result<(), Error> {
        let template = &template.at_time(now).map_err(from_template)?;
        let (given, wanted) = (self.requests.len(), template.requests());
        if given != wanted.len() {
            let message = format!("The template lists {} requests, not {given}.", wanted.len());
            return Err(mismatch(message));
        }
        for ((request, selection), wanted) in
            self.requests.iter_mut().zip(&mut self.selections).zip(wanted)
        {
            let body = request.body.as_deref().unwrap_or_default();
            wanted.fits(&request.method, &request.url, body).map_err(from_template)?;
            require_possible(wanted)?;
            set_headers(request, wanted);
            add_selectors(selection, wanted, template.is_dated());
        }
        let is_pinned = |name: &str| {
            let mut pinned = wanted.iter().flat_map(RequestTemplate::pinned_headers);
            pinned.any(|(own, _)| own.eq_ignore_ascii_case(name))
        };
        match self.differing_credentials().iter().find(|name| !is_pinned(name)) {
            Some(name) if template.needs_same_credentials() => {
                let message = format!(
                    "The requests differ in their {} header, and the template wants them all made \
                     with one login. Send the same with each, or have it set \
                     allow.different_credentials.",
                    quoted(name)
                );
                Err(Error::new("credentials_differ", Fault::User, message))
            }
            _ => Ok(()),
        }
    }
}

fn require_way(
    template: &Template,
    mode: Mode,
    route: Route,
    ring: &[String],
) -> Result<(), Error> {
    if !template.allows_mode(mode) {
        let modes = [Mode::Mpc, Mode::Split, Mode::Proxy].into_iter();
        let allowed = either(modes.filter(|mode| template.allows_mode(*mode)));
        return Err(mismatch(format!("The template does not allow --mode {mode}. Use {allowed}.")));
    }
    if !template.allows_route(route) {
        return Err(mismatch(match route {
            Route::Prover => "The template does not allow --direct, --relay or --hide-among.",
            _ => "The template does not allow the verifier's tunnel; give --direct.",
        }));
    }
    // The whole ring must fit, whichever member is the user's. Otherwise the template's author could
    // list one site, and learn from the attempt that it is the user's.
    match ring.iter().find(|name| !template.hidden_among().contains(name)) {
        Some(name) => Err(Error::new(
            "hidden_site_not_allowed",
            Fault::User,
            format!(
                "The ring holds {name}, which the template's allow.hidden_among does not list."
            ),
        )),
        None => Ok(()),
    }
}

fn values<'a>(request: &'a Request, name: &'a str) -> impl Iterator<Item = &'a str> {
    let named = request.headers.iter().filter(|(own, _)| own.eq_ignore_ascii_case(name));
    named.map(|(_, value)| value.trim_matches([' ', '\t']))
}

/// Whether a header goes on the wire. The encoder drops some, such as `If-None-Match`.
fn is_sent(name: &str) -> bool {
    let length = |request: Request| encode_requests(&[request]).map(|sent| sent.bytes.len()).ok();
    let bare = Request::get("https://site.example/");
    length(bare.clone().header(name, "1")) != length(bare)
}

/// Removes headers, and wipes their values as a request does when it is dropped.
fn remove_headers(request: &mut Request, is_unwanted: impl Fn(&str) -> bool) {
    let removed = request.headers.extract_if(.., |(name, _)| is_unwanted(name));
    removed.for_each(|mut header| header.zeroize());
}

/// Leaves out the headers that the template does not allow, and sends those that it fixes.
fn set_headers(request: &mut Request, wanted: &RequestTemplate) {
    remove_headers(request, |name| !wanted.allows_header(name));
    let body_type = wanted.body_type().map(|value| ("Content-Type", value));
    for (name, value) in wanted.pinned_headers().chain(body_type) {
        if values(request, name).ne([value]) {
            remove_headers(request, |own| own.eq_ignore_ascii_case(name));
            request.headers.push((name.into(), value.into()));
        }
    }
    // A body for which the template names no type must be sent with none.
    if body_type.is_none() && request.body.as_ref().is_some_and(|body| !body.is_empty()) {
        remove_headers(request, |name| name.eq_ignore_ascii_case("content-type"));
    }
}

fn add_selectors(selection: &mut Selection, wanted: &RequestTemplate, is_dated: bool) {
    for (list, more) in [
        (&mut selection.reveal, wanted.reveal()),
        (&mut selection.claims, wanted.claim()),
        (&mut selection.commit, wanted.commit()),
        (&mut selection.pseudonyms, wanted.pseudonym()),
        (&mut selection.ties, wanted.tie()),
        (&mut selection.hide, wanted.hide()),
    ] {
        if is_dated {
            remove_other_days(list, &more);
        }
        let known: HashSet<String> = list.iter().cloned().collect();
        list.extend(more.into_iter().filter(|text| !known.contains(text)));
    }
    selection.statuses = wanted.statuses().into();
}

/// Removes what was added for the same template on another day. It differs only in its digits.
fn remove_other_days(list: &mut Vec<String>, wanted: &[String]) {
    let shape = |text: &String| text.replace(|c: char| c.is_ascii_digit(), "0");
    let shapes: HashSet<String> = wanted.iter().map(shape).collect();
    list.retain(|text| wanted.contains(text) || !shapes.contains(&shape(text)));
}

/// A hidden Accept-Language could change how "10,500" reads, so no template accepts one.
fn leave_out_language(request: &mut Request, selection: &mut Selection) {
    let selector = Selector::RequestHeader(LANGUAGE.into());
    if !selection.reveals(&selector) {
        remove_headers(request, |name| name.eq_ignore_ascii_case(LANGUAGE));
        selection.hide.retain(|text| !text.parse().is_ok_and(|own: Selector| own == selector));
    }
}
