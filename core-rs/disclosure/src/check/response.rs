//! The fields, claims and commitments of one response.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use jurat_attestation::{Claim, Commitment, Context, Exchange, Field};
use jurat_claims::{Carrier, Charset, Encoding, Operand};
use jurat_content::{Header, MediaType, Part, Response, View, json};
use jurat_markup::Checked;
use jurat_selectors::{Selector, Step};

use super::json::{Tree, terminator};
use super::{attested_header, header_text, invalid, is_content_length};
use crate::declare::is_always_open;
use crate::layout::{Asked, Item, Purpose};
use crate::proof::{Class, Goal, Scan, Tasks, Window};
use crate::ranges::starting;
use crate::selection::markup_target;
use crate::{Error, Result, claim_error, markup_error, too_complex};

/// The most bytes in each side of a context, and in each piece of charset evidence.
const MAX_CONTEXT_LEN: usize = 64 << 10;

/// What the responses of one proof share.
pub struct Totals {
    pub tasks: Tasks,
    pub commitments: usize,
    /// Selectors may overlap, so the bytes that they copy are rationed.
    pub bytes_left: usize,
}

pub struct ResponseCheck<'a> {
    view: &'a View<'a>,
    response: &'a Response<'a>,
    totals: &'a mut Totals,
    value_starts: Vec<usize>,
}

/// A selected value.
struct Found {
    /// In the body, or for a header in the connection.
    start: usize,
    content: Content,
    context: Option<Context>,
}

enum Content {
    /// Its type and its text.
    Shown(&'static str, String),
    /// In the body, from `start` on.
    InBody {
        carrier: Carrier,
        /// Whether the body's end may stand for the value's terminator.
        is_root: bool,
        false_start: Vec<u8>,
    },
    /// Of this length.
    InHeader(usize),
}

/// The JSON documents of a response: its body, or scripts by their selectors.
type Trees<'i> = BTreeMap<Option<&'i str>, Tree>;

impl<'a> ResponseCheck<'a> {
    pub fn new(view: &'a View<'a>, response: &'a Response<'a>, totals: &'a mut Totals) -> Self {
        Self { view, response, totals, value_starts: Vec::new() }
    }

    /// Returns where the hidden values start in the body, ascending.
    pub fn run<'i>(
        mut self,
        items: impl Iterator<Item = &'i Item>,
        exchange: &mut Exchange,
    ) -> Result<Vec<usize>> {
        // A prover can cause this answer to any request, by holding a part of it back.
        if self.response.status == 408 {
            return Err(Error::site(
                "site_status",
                "the site answered 408: it did not get the whole request in time, so this is no answer to it. Try again",
            ));
        }
        for remark in self.response.all_remarks().filter(|remark| remark.text == Part::Hidden) {
            let scan = Scan::all("a hidden reason or chunk extension", Class::ResponseHeader);
            self.totals.tasks.scan(remark.range.clone(), scan)?;
        }
        for header in self.response.all_headers().filter(|header| header.value == Part::Hidden) {
            let scan = Scan::all("a hidden header of the response", Class::ResponseHeader);
            self.totals.tasks.scan(header.range.clone(), scan)?;
        }
        let (mut trees, mut starts) = (Trees::new(), HashMap::new());
        for item in items {
            let found = self.find(item, &mut trees).map_err(|error| error.about(&item.selector))?;
            // Otherwise `>= 10` and `<= 20` could be proven of two elements that one selector matches.
            if *starts.entry(&item.selector).or_insert(found.start) != found.start {
                return Err(invalid("one selector is placed twice"));
            }
            self.attest(item, found, exchange)?;
        }
        trees.values().try_for_each(|tree| tree.scan(&mut self))?;
        self.value_starts.sort_unstable();
        Ok(self.value_starts)
    }

    pub fn tasks(&mut self) -> &mut Tasks {
        &mut self.totals.tasks
    }

    /// The bytes of a range of the body, which must be open.
    pub fn open(&mut self, range: Range<usize>) -> Result<Vec<u8>> {
        let bytes = self
            .response
            .body
            .get(self.view, range)
            .ok_or_else(|| invalid("bytes that must be open are hidden"))?;
        self.spend(bytes.len())?;
        Ok(bytes)
    }

    /// Has a range of the body scanned, which must not be empty.
    pub fn scan(&mut self, range: Range<usize>, scan: Scan) -> Result<()> {
        let span = self.span(range)?;
        self.totals.tasks.scan(span, scan)
    }

    fn span(&self, range: Range<usize>) -> Result<Range<usize>> {
        self.response
            .body
            .span(range)
            .ok_or_else(|| invalid("its ranges are out of order, or outside the body"))
    }

    fn spend(&mut self, bytes: usize) -> Result<()> {
        self.totals.bytes_left = self.totals.bytes_left.checked_sub(bytes).ok_or_else(|| {
            too_complex("32 MB of values, and 4 times the opened bytes plus 2 MB")
        })?;
        Ok(())
    }

    fn find<'i>(&mut self, item: &'i Item, trees: &mut Trees<'i>) -> Result<Found> {
        let shown_len = if let Purpose::Show { len } = item.purpose { Some(len) } else { None };
        match &item.selector {
            Selector::Header(_) | Selector::Trailer(_) => {
                let header = the_header(self.response, &item.selector)?;
                let content = match (shown_len, header.value) {
                    (None, _) => Content::InHeader(header.range.len()),
                    (Some(_), Part::Open(value)) => Content::Shown("string", header_text(value)),
                    (Some(_), Part::Hidden) => return Err(invalid("a shown header is hidden")),
                };
                self.spend(shown_len.map_or(0, |_| header.range.len()))?;
                Ok(Found { start: header.range.start, content, context: None })
            }
            Selector::Body if shown_len.is_some() => {
                let bytes = self.open(0..self.response.body.len())?;
                if self.response.is_open_ended && !ends_itself(self.response, &bytes) {
                    return Err(unproven_end());
                }
                let content = match str::from_utf8(&bytes) {
                    Ok(text) if !self.response.headers.is_encoded() => {
                        Content::Shown("string", text.into())
                    }
                    _ => Content::Shown("bytes", URL_SAFE_NO_PAD.encode(bytes)),
                };
                Ok(Found { start: 0, content, context: None })
            }
            Selector::Json(path) => {
                require_plain(self.response)?;
                require_ascii_structure(self.response)?;
                self.in_json(item, (None, 0), &path.0, shown_len, trees)
            }
            Selector::Script { css, path } if !path.0.is_empty() => {
                let (start, checked) = self.in_page(item, None)?;
                require_utf8_script(&checked)?;
                // The script's end is not proven, so it is not attested.
                let context = Some(Context::new(checked.left, String::new()));
                Ok(Found {
                    context,
                    ..self.in_json(item, (Some(css), start), &path.0, shown_len, trees)?
                })
            }
            Selector::Css(_) | Selector::Text { .. } => {
                let (start, Checked { left, right, value, carrier, false_start, .. }) =
                    self.in_page(item, shown_len)?;
                let hidden = Content::InBody { carrier, is_root: false, false_start };
                let content = value.map_or(hidden, |text| Content::Shown("string", text));
                Ok(Found { start, content, context: Some(Context::new(left, right)) })
            }
            _ => Err(invalid("this selector cannot be used so")),
        }
    }

    fn in_json<'i>(
        &mut self,
        item: &Item,
        (script, document_start): (Option<&'i str>, usize),
        path: &[Step],
        shown_len: Option<usize>,
        trees: &mut Trees<'i>,
    ) -> Result<Found> {
        let trail = item.trail.as_ref().filter(|trail| trail.start == document_start);
        let trail =
            trail.ok_or_else(|| invalid("a trail does not begin at its document's first byte"))?;
        let start =
            trees.entry(script).or_insert_with(|| Tree::new(trail)).insert(self, path, trail)?;
        let Some(len) = shown_len else {
            let (carrier, is_root) = (Carrier::Json, path.is_empty());
            let content = Content::InBody { carrier, is_root, false_start: Vec::new() };
            return Ok(Found { start, content, context: None });
        };
        let range = starting(start, len);
        let source = self.open(range.clone())?;
        let typed = json::type_of(&source).and_then(|kind| match kind {
            "string" => Some((kind, json::decode_string(&source)?)),
            _ => Some((kind, String::from_utf8(source).ok()?)),
        });
        let (kind, text) = typed.ok_or_else(|| {
            Error::site(
                "invalid_json_value",
                "the value is not one JSON value in valid Unicode. Reveal `body` instead",
            )
        })?;
        if !path.is_empty() || range.end != self.response.body.len() {
            terminator(self, range.end)?;
        } else if self.response.is_open_ended && kind == "number" {
            return Err(unproven_end());
        }
        Ok(Found { start, content: Content::Shown(kind, text), context: None })
    }

    /// Returns where the value starts. For a hidden value, its window proves the right side.
    fn in_page(&mut self, item: &Item, shown_len: Option<usize>) -> Result<(usize, Checked)> {
        require_plain(self.response)?;
        let (Some(target), Some(context)) = (markup_target(&item.selector), &item.context) else {
            return Err(invalid("a value of a page has no context"));
        };
        let mut lengths = context
            .evidence
            .iter()
            .chain([&context.left])
            .map(Range::len)
            .chain([context.right.len()]);
        if lengths.any(|len| len > MAX_CONTEXT_LEN) {
            return Err(too_complex("64 KB for a context"));
        }
        let left = self.open(context.left.clone())?;
        let evidence = context
            .evidence
            .iter()
            .map(|range| self.open(range.clone()))
            .collect::<Result<Vec<_>>>()?;
        let value = shown_len.map(|len| self.open(starting(context.left.end, len))).transpose()?;
        if let Some(value) = &value
            && self.open(starting(context.left.end + value.len(), context.right.len()))?
                != context.right
        {
            return Err(invalid("a value's right side is not what follows it"));
        }
        let content_type = self.response.headers.content_type();
        let opened = jurat_markup::Opened {
            content_type: content_type.as_deref(),
            evidence: &context
                .evidence
                .iter()
                .zip(&evidence)
                .map(|(range, bytes)| (range.start, bytes.as_slice()))
                .collect::<Vec<_>>(),
            left: &left,
            value: value.as_deref(),
            right: &context.right,
        };
        Ok((context.left.end, jurat_markup::check(&target, &opened).map_err(markup_error)?))
    }

    fn attest(&mut self, item: &Item, found: Found, exchange: &mut Exchange) -> Result<()> {
        let Found { start, content, context } = found;
        let selector = item.selector.to_string();
        match (&item.purpose, content) {
            (Purpose::Show { .. }, Content::Shown(kind, value)) => {
                exchange.fields.push(Field::new(selector, kind.into(), value, context));
            }
            (Purpose::Show { .. }, _) => return Err(invalid("a shown value is hidden")),
            (Purpose::Claim(predicate), content) => {
                self.window(start, content, Goal::Claim(predicate.clone()))?;
                let value = match predicate.value().clone() {
                    Operand::One(text) => text.into(),
                    Operand::Many(texts) => texts.into(),
                };
                let (kind, op) = (predicate.value_type().to_string(), predicate.op().to_string());
                let format = predicate.format().map(ToString::to_string);
                exchange.claims.push(Claim::new(selector, kind, op, value, format, context));
            }
            (Purpose::Commit(encoding), content) => {
                encoding.validate().map_err(claim_error)?;
                self.window(
                    start,
                    content,
                    Goal::Commit(encoding.clone(), self.totals.commitments),
                )?;
                self.totals.commitments += 1;
                let (scale, format) = match encoding {
                    Encoding::Number { scale, format } => {
                        (Some(*scale), format.as_ref().map(ToString::to_string))
                    }
                    _ => (None, None),
                };
                let kind = encoding.value_type().to_string();
                exchange.commitments.push(Commitment::new(selector, kind, scale, format, context));
            }
        }
        Ok(())
    }

    fn window(&mut self, start: usize, content: Content, goal: Goal) -> Result<()> {
        match content {
            Content::InBody { carrier, is_root, false_start } => {
                let range =
                    start..starting(start, goal.width(&carrier)).end.min(self.response.body.len());
                let span = self.span(range.clone())?;
                let ends_body = is_root && range.end == self.response.body.len();
                if ends_body && self.response.is_open_ended {
                    return Err(unproven_end());
                }
                let suffix: &[u8] = if ends_body { b" " } else { b"" };
                self.value_starts.push(start);
                let window = Window { carrier, goal, len: range.len(), suffix, false_start };
                self.totals.tasks.window(span, window)
            }
            Content::InHeader(whole @ 1..) => {
                // The circuit refuses blanks at either end, which would make `!=` true of any header.
                let width = goal.width(&Carrier::Header);
                let (len, suffix): (_, &[u8]) =
                    if whole < width { (whole, b"\r") } else { (width, b"") };
                self.totals.tasks.window(
                    start..start + len,
                    Window { carrier: Carrier::Header, goal, len, suffix, false_start: Vec::new() },
                )
            }
            _ => Err(Error::user(
                "invalid_selection",
                "an empty header hides nothing. Reveal it instead",
            )),
        }
    }
}

/// Every header's name. A value is attested if it was asked for or says how to read the body: that the
/// verifier sees a length, or that a value is empty, is no reason to tell every recipient.
pub fn attested_headers<'i>(
    response: &Response,
    asked: Asked,
    items: impl Iterator<Item = &'i Item>,
) -> Vec<(String, Option<String>)> {
    let shown = items.filter_map(|item| match (&item.selector, &item.purpose) {
        (Selector::Header(name), Purpose::Show { .. }) => Some(name),
        _ => None,
    });
    let shown: Vec<_> = shown.collect();
    let is_wanted = |header: &Header| {
        asked.all_headers
            || (is_always_open(header.name) && !is_content_length(header))
            || shown.iter().any(|name| name.eq_ignore_ascii_case(header.name))
    };
    response.headers.0.iter().map(|header| attested_header(header, is_wanted(header))).collect()
}

/// Whether a body shows by itself that it is whole.
fn ends_itself(response: &Response, body: &[u8]) -> bool {
    let (media, body) =
        (MediaType::new(response.headers.content_type().as_deref()), body.trim_ascii());
    let ends_page = body.last_chunk::<7>().is_some_and(|end| end.eq_ignore_ascii_case(b"</html>"));
    ends_page || (media.is_json() && json::type_of(body).is_some_and(|kind| kind != "number"))
}

fn unproven_end() -> Error {
    Error::site(
        "unproven_end",
        "the response has neither Content-Length nor chunks, so nothing proves that this was not cut short. \
         Select a value inside the body instead",
    )
}

/// The one header or trailer that a selector names. All names are open, so both parties can count them.
pub fn the_header<'r>(response: &'r Response, selector: &Selector) -> Result<&'r Header<'r>> {
    let found: Vec<_> = match selector {
        Selector::Header(name) => response.headers.named(name).collect(),
        Selector::Trailer(name) => response.trailers.named(name).collect(),
        _ => Vec::new(),
    };
    match found[..] {
        [header] => Ok(header),
        [] => Err(Error::user("no_match", "the response has no such header. Check its name")),
        _ => Err(Error::user(
            "several_matches",
            format!(
                "the response has {} such headers, and a selector names one value",
                found.len()
            ),
        )),
    }
}

pub fn require_plain(response: &Response) -> Result<()> {
    if response.headers.is_encoded() {
        return Err(Error::site(
            "encoded_body",
            "the site compressed the body although `identity` was asked, so no part of it can be proven alone. \
             Reveal `body` to disclose all of it",
        ));
    }
    Ok(())
}

pub fn require_ascii_structure(response: &Response) -> Result<()> {
    if !MediaType::new(response.headers.content_type().as_deref()).keeps_ascii() {
        return Err(Error::site(
            "unsupported_charset",
            "JSON fields cannot be proven in the charset that the site declares. Reveal `body` instead",
        ));
    }
    Ok(())
}

pub fn require_utf8_script(checked: &Checked) -> Result<()> {
    match &checked.carrier {
        _ if !checked.raw_text => Err(Error::user(
            "invalid_selection",
            "a JSON path can follow only the selector of a script element",
        )),
        Carrier::Text(text) if text.charset == Charset::Utf8 => Ok(()),
        _ => Err(Error::site(
            "unsupported_charset",
            "JSON in a script can be proven only on a page that declares UTF-8. Use a text: selector",
        )),
    }
}
