//! Finds the selected values of a response, and the bytes that must be opened for them.

use std::ops::Range;

use jurat_claims::Carrier;
use jurat_content::json::Trail;
use jurat_content::{MediaType, Remark, Response};
use jurat_markup::{Announcement, Found, JsonHost};
use jurat_selectors::{Locator, Selector};
use zeroize::Zeroizing;

use super::json::JsonDraft;
use crate::approval::is_reason;
use crate::check::{Origin, require_ascii_structure, require_plain, the_header};
use crate::identity::{self, TiedValues};
use crate::layout::{Item, Purpose};
use crate::selection::{Wish, is_in_page};
use crate::{Error, Result, claim_error, ranges};

const ALWAYS_OPEN: [&str; 4] =
    ["content-length", "transfer-encoding", "content-type", "content-encoding"];

/// Whether the verifier needs this header of a response to read it.
pub fn is_always_open(name: &str) -> bool {
    ALWAYS_OPEN.iter().any(|known| name.eq_ignore_ascii_case(known))
}

pub struct ResponseDraft<'a> {
    response: &'a Response<'a>,
    /// Without chunk framing.
    body: &'a [u8],
    json: JsonDraft<'a>,
    open_in_body: Vec<Range<usize>>,
    open_headers: Vec<Range<usize>>,
    shows_all_headers: bool,
    shows_body: bool,
}

/// What the responses of one proof add to its layout, and to what the prover commits to.
#[derive(Default)]
pub struct Drafted {
    pub items: Vec<Item>,
    pub pages: Vec<Announcement>,
    pub committed: Zeroizing<Vec<u8>>,
    pub tied: TiedValues,
}

/// A value, and how the verifier will get to it.
struct Located {
    source: Zeroizing<Vec<u8>>,
    carrier: Carrier,
    trails: Vec<Trail>,
    /// For JSON, as it is written in the body.
    len: usize,
}

impl<'a> ResponseDraft<'a> {
    pub fn new(response: &'a Response<'a>, body: &'a [u8]) -> Self {
        let framing = response.headers.0.iter().filter(|header| is_always_open(header.name));
        Self {
            response,
            body,
            json: JsonDraft::new(body),
            open_in_body: Vec::new(),
            open_headers: framing.map(|header| header.range.clone()).collect(),
            shows_all_headers: false,
            shows_body: false,
        }
    }

    /// `header:*`. After a login Set-Cookie can hold the session, so then it must be named to be shown.
    pub fn show_all_headers(&mut self, may_be_logged_in: bool) {
        let (kept, shown): (Vec<_>, Vec<_>) = self
            .response
            .all_headers()
            .partition(|header| may_be_logged_in && header.name.eq_ignore_ascii_case("set-cookie"));
        self.open_headers.extend(shown.iter().map(|header| header.range.clone()));
        self.shows_all_headers = kept.is_empty();
    }

    /// Adds an item for each wish.
    pub fn add(
        &mut self,
        exchange: usize,
        wishes: &[(Selector, Wish)],
        drafted: &mut Drafted,
    ) -> Result<()> {
        let response = self.response;
        let explain = |error| response.explanation().unwrap_or(error);
        let in_page = wishes.iter().filter(|(selector, _)| is_in_page(selector));
        let in_page: Vec<_> =
            in_page.map(|(selector, wish)| (selector, *wish == Wish::Show)).collect();
        let mut found = Vec::new().into_iter();
        if !in_page.is_empty() {
            require_plain(response)?;
            let content_type = response.headers.content_type();
            let (page, values) =
                jurat_markup::announce(self.body, content_type.as_deref(), &in_page)
                    .map_err(explain)?;
            drafted.pages.push(page);
            found = values.into_iter();
        }
        for (selector, wish) in wishes {
            let found = is_in_page(selector).then(|| found.next()).flatten();
            let found = found.map(|found| found.with_raised_point(wish.raised_point()));
            let located = self.locate(selector, found, *wish == Wish::Show);
            let located = located.map_err(|error| explain(error).about(selector))?;
            let purpose = Self::purpose(selector, wish, &located, &mut drafted.tied)?;
            let item =
                Item { exchange, selector: selector.clone(), purpose, trails: located.trails };
            let padded = located.source.iter().copied().chain(std::iter::repeat(0));
            drafted.committed.extend(padded.take(item.committed_len()));
            drafted.items.push(item);
        }
        Ok(())
    }

    fn purpose(
        selector: &Selector,
        wish: &Wish,
        located: &Located,
        tied: &mut TiedValues,
    ) -> Result<Purpose> {
        let Located { source, carrier, len, .. } = located;
        let unreadable = |error| claim_error(error).about(selector);
        Ok(match wish {
            Wish::Show => Purpose::Show { len: *len },
            Wish::Claim(predicate) => {
                let predicate = predicate.settle(carrier, source).map_err(unreadable)?;
                if !predicate.holds(carrier, source).map_err(unreadable)? {
                    let error = Error::user(
                        "false_claim",
                        "the claim is false of what the site answered, so nothing is attested",
                    );
                    return Err(error.about(format!("{selector} {predicate}")));
                }
                Purpose::Claim(predicate)
            }
            Wish::Identify(role) => {
                identity::read(role, carrier, source, tied)
                    .map_err(|error| error.about(selector))?;
                Purpose::Identify(role.clone())
            }
            Wish::Commit(spec) => {
                let encoding = spec.settle(carrier, source).map_err(unreadable)?;
                let value = encoding.read(carrier, source).map_err(unreadable)?;
                encoding.encode(&value).map(Zeroizing::new).map_err(unreadable)?;
                Purpose::Commit(encoding)
            }
        })
    }

    /// All of the response but its body, its remarks and its header values, and of those what the items need.
    pub fn open_ranges(self) -> Vec<Range<usize>> {
        let Response { body, range, .. } = self.response;
        let values = self.response.all_headers().map(|header| header.range.clone());
        // A user who shows all else gains from showing an "OK": the site's key can then be opened.
        let shows_all = self.shows_all_headers && self.shows_body;
        let is_shown = |remark: &Remark| shows_all && remark.text.open().is_some_and(is_reason);
        let remarks = self.response.all_remarks().filter(|remark| !is_shown(remark));
        let remarks = remarks.map(|remark| remark.range.clone());
        let mut open = ranges::without(
            range.clone(),
            &ranges::merged(values.chain(remarks).chain(body.pieces(0..body.len()))),
        );
        open.extend(self.open_headers);
        open.extend(
            ranges::merged(self.open_in_body).into_iter().flat_map(|range| body.pieces(range)),
        );
        open
    }

    fn locate(
        &mut self,
        selector: &Selector,
        found: Option<Found>,
        is_shown: bool,
    ) -> Result<Located> {
        let plain = |source: &[u8], carrier| Located {
            source: source.to_vec().into(),
            carrier,
            trails: Vec::new(),
            len: 0,
        };
        match (selector, found) {
            (_, Some(Found::Text(source, carrier, _))) => Ok(plain(&source, carrier)),
            (_, Some(Found::Count(count))) => {
                Ok(plain(count.to_string().as_bytes(), Carrier::Json))
            }
            (Selector::Value(locator), Some(Found::Json(range, host))) => {
                self.in_json(locator, Some((range.start, host)), range.end, is_shown)
            }
            (Selector::Value(locator), None) => {
                self.in_json(locator, None, self.body.len(), is_shown)
            }
            (Selector::Body, _) => {
                self.shows_body = true;
                self.open_in_body.push(0..self.body.len());
                Ok(plain(b"", Carrier::Json))
            }
            _ => {
                let header = the_header(self.response, selector)?;
                self.open_headers.extend(is_shown.then(|| header.range.clone()));
                Ok(plain(header.value.open().unwrap_or_default(), Carrier::Header))
            }
        }
    }

    /// `end` is that of whatever holds the JSON.
    fn in_json(
        &mut self,
        locator: &Locator,
        found: Option<(usize, JsonHost)>,
        end: usize,
        is_shown: bool,
    ) -> Result<Located> {
        require_plain(self.response)?;
        require_ascii_structure(self.response)?;
        let is_lines =
            MediaType::new(self.response.headers.content_type().as_deref()).is_json_lines();
        let origin = Origin::new(locator, found, is_lines);
        let (trails, value, source) =
            self.json.follow(&origin, end, &locator.paths, &mut self.open_in_body)?;
        self.open_in_body.extend(is_shown.then(|| value.clone()));
        Ok(Located { source, carrier: Carrier::Json, trails, len: value.len() })
    }
}
