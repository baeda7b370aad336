//! Finds the selected values of a response, and the bytes that must be opened for them.

use std::ops::Range;

use jurat_claims::Notation;
use jurat_claims::selectors::{Locator, Selector};
use jurat_content::json::Trail;
use jurat_content::{ReceivedResponse, Remark};
use jurat_markup::{Announcement, Found, JsonHost, Page};
use zeroize::Zeroizing;

use super::json::{JsonDraft, Reached};
use super::login::explain_missing;
use super::total::{Amounts, read_amounts};
use crate::approval::is_reason;
use crate::errors::false_claim;
use crate::headers::{is_always_open, require_plain, the_header};
use crate::identity::{self, TiedValues};
use crate::json_origin::Origin;
use crate::layout::{Hint, Item, Purpose};
use crate::proof::{Precision, is_quoted};
use crate::selection::{Intent, ParsedSelection};
use crate::selector_rules::in_page;
use crate::{Error, Result, ranges};

pub struct ResponseDraft<'a> {
    response: &'a ReceivedResponse<'a>,
    /// Without chunk framing.
    body: &'a [u8],
    json: JsonDraft<'a>,
    /// The body, once a selector has needed it as a page.
    page: Option<Page<'a>>,
    pub(super) open_in_body: Vec<Range<usize>>,
    pub(super) open_headers: Vec<Range<usize>>,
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
    /// For each item. Only a total has any.
    pub amounts: Vec<Amounts>,
}

/// A value, and how the verifier will get to it.
struct Located {
    source: Zeroizing<Vec<u8>>,
    notation: Notation,
    trails: Vec<Trail>,
    /// For JSON, as it is written in the body.
    len: usize,
    hint: Hint,
    amounts: Amounts,
}

impl Located {
    fn new(source: &[u8], notation: Notation) -> Self {
        let source = source.to_vec().into();
        Self { source, notation, trails: Vec::new(), len: 0, hint: Hint::None, amounts: Vec::new() }
    }
}

impl<'a> ResponseDraft<'a> {
    pub fn new(response: &'a ReceivedResponse<'a>, body: &'a [u8]) -> Self {
        let framing = response.headers.0.iter().filter(|header| is_always_open(header.name));
        Self {
            response,
            body,
            json: JsonDraft::new(body),
            page: None,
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

    /// Adds an item for each intent.
    pub fn add(
        &mut self,
        exchange: usize,
        choices: &ParsedSelection,
        drafted: &mut Drafted,
    ) -> Result<()> {
        let intents = Vec::from_iter(&choices.intents);
        self.choose_row(choices)
            .and_then(|row| self.add_in_row(exchange, &intents, row, drafted))
            .map_err(|error| explain_missing(error, self.body))
    }

    pub(super) fn add_in_row(
        &mut self,
        exchange: usize,
        intents: &[&(Selector, Intent)],
        row: usize,
        drafted: &mut Drafted,
    ) -> Result<()> {
        let response = self.response;
        let explain = |error| response.explanation().unwrap_or(error);
        let found = self.find_in_page(intents, row, drafted).map_err(explain)?;
        for ((selector, intent), found) in intents.iter().copied().zip(found) {
            let found = found.map(|found| found.with_raised_point(intent.raised_point()));
            let located = self.locate(selector, intent, found, row);
            let located = located.map_err(|error| explain(error).about(selector))?;
            let purpose = Self::purpose(selector, intent, &located, &mut drafted.tied)?;
            let Located { source, trails, hint, amounts, .. } = located;
            let item = Item { exchange, selector: selector.clone(), purpose, trails, hint };
            let padded = source.iter().copied().chain(std::iter::repeat(0));
            drafted.committed.extend(padded.take(item.committed_len()));
            drafted.amounts.push(amounts);
            drafted.items.push(item);
        }
        Ok(())
    }

    /// What the page says to each intent that asks it something.
    fn find_in_page(
        &mut self,
        intents: &[&(Selector, Intent)],
        row: usize,
        drafted: &mut Drafted,
    ) -> Result<Vec<Option<Found>>> {
        if intents.iter().all(|(selector, _)| in_page(selector, false).is_none()) {
            return Ok(intents.iter().map(|_| None).collect());
        }
        require_plain(self.response)?;
        let page = match self.page.take() {
            Some(page) => page,
            None => Page::new(self.body, self.response.headers.content_type().as_deref())?,
        };
        let page = self.page.insert(page);
        let ask = |(selector, _): &&(Selector, Intent)| {
            let counted =
                in_page(selector, true).filter(|_| matches!(selector, Selector::Optional(_)));
            in_page(selector, counted.is_some_and(|counted| page.has_no_match(&counted, row)))
        };
        let asked: Vec<_> = intents.iter().map(ask).collect();
        let shown = intents.iter().map(|(_, intent)| *intent == Intent::Show);
        let queries: Vec<_> =
            asked.iter().zip(shown).filter_map(|(it, shown)| Some((it.as_ref()?, shown))).collect();
        let (announcement, found) = page.announce(&queries, row)?;
        drafted.pages.push(announcement);
        let mut found = found.into_iter();
        Ok(asked.iter().map(|asked| asked.as_ref().and_then(|_| found.next())).collect())
    }

    fn purpose(
        selector: &Selector,
        intent: &Intent,
        located: &Located,
        tied: &mut TiedValues,
    ) -> Result<Purpose> {
        let Located { source, notation, len, .. } = located;
        let unreadable = |error| Error::from(error).about(selector);
        Ok(match intent {
            Intent::Show => Purpose::Show { len: *len },
            // A total is known only once all of its lists are.
            Intent::Claim(predicate) if matches!(selector, Selector::Total(_)) => {
                Purpose::Claim(predicate.clone())
            }
            Intent::Claim(predicate) => {
                let predicate = predicate.settle(notation, source).map_err(unreadable)?;
                if !predicate.holds(notation, source).map_err(unreadable)? {
                    return Err(false_claim(selector, &predicate));
                }
                Purpose::Claim(predicate)
            }
            Intent::Identify(role) => {
                identity::read(role, notation, source, tied)
                    .map_err(|error| error.about(selector))?;
                Purpose::Identify(role.clone())
            }
            Intent::Commit(spec) => {
                let encoding = spec.settle(notation, source).map_err(unreadable)?;
                let value = encoding.read(notation, source).map_err(unreadable)?;
                encoding.encode(&value).map(Zeroizing::new).map_err(unreadable)?;
                Purpose::Commit(encoding)
            }
        })
    }

    /// All of the response but its body, its remarks and its header values, and of those what the items need.
    pub fn open_ranges(self) -> Vec<Range<usize>> {
        let ReceivedResponse { body, range, .. } = self.response;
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
        intent: &Intent,
        found: Option<Found>,
        row: usize,
    ) -> Result<Located> {
        let (origin, end) = match found {
            Some(Found::Text(source, notation, _)) => return Ok(Located::new(&source, notation)),
            Some(Found::Count(count)) => {
                let is_absent = matches!(selector, Selector::Optional(_));
                let hint = if is_absent { Hint::Absent { read_to: 0 } } else { Hint::None };
                return Ok(Located {
                    hint,
                    ..Located::new(count.to_string().as_bytes(), Notation::Json)
                });
            }
            Some(Found::Json(range, host)) => (Some((range.start, host)), range.end),
            None => (None, self.body.len()),
        };
        let unshown = |reached: Reached, hint| Located {
            trails: reached.trails,
            hint,
            ..Located::new(b"", Notation::Json)
        };
        match selector {
            Selector::Total(total) => {
                let list = self.follow(&total.list, origin, end, row)?;
                let sources =
                    list.document.amounts(&list.value, total.filter.as_ref(), &total.key)?;
                let is_quoted = matches!(intent, Intent::Claim(claim) if is_quoted(claim));
                let amounts = read_amounts(total.function, &sources, is_quoted)?;
                let hint =
                    Hint::Total { read_to: list.read_to, precision: Precision::Usual, shown: 0 };
                Ok(Located { amounts, ..unshown(list, hint) })
            }
            Selector::Value(locator) | Selector::Optional(locator) => {
                let mut parent = locator.clone();
                let step = parent.paths.last_mut().and_then(|path| path.0.pop());
                if let (Selector::Optional(_), Some(step)) = (selector, step) {
                    let parent = self.follow(&parent, origin, end, row)?;
                    if parent.document.lacks(&parent.value, &step) {
                        let hint = Hint::Absent { read_to: parent.read_to };
                        return Ok(unshown(parent, hint));
                    }
                }
                let Reached { trails, document, value, .. } =
                    self.follow(locator, origin, end, row)?;
                let value = value.start..value.end.min(document.len());
                let in_body = document.in_body(value.start)..document.in_body(value.end);
                self.open_in_body.extend((*intent == Intent::Show).then(|| in_body.clone()));
                Ok(Located {
                    trails,
                    len: in_body.len(),
                    ..Located::new(document.source(value), Notation::Json)
                })
            }
            Selector::Body => {
                self.shows_body = true;
                self.open_in_body.push(0..self.body.len());
                Ok(Located::new(b"", Notation::Json))
            }
            _ => {
                let header = the_header(self.response, selector)?;
                self.open_headers.extend((*intent == Intent::Show).then(|| header.range.clone()));
                Ok(Located::new(header.value.open().unwrap_or_default(), Notation::Header))
            }
        }
    }

    /// `end` is that of whatever holds the JSON.
    fn follow(
        &mut self,
        locator: &Locator,
        found: Option<(usize, JsonHost)>,
        end: usize,
        row: usize,
    ) -> Result<Reached<'a>> {
        let origin = Origin::new(self.response, locator, found)?;
        self.json.follow(&origin, end, &locator.paths, row, &mut self.open_in_body)
    }
}
