//! The fields, claims and commitments of one response.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use jurat_attestation::{Claim, Commitment, Exchange, Field};
use jurat_claims::selectors::{Locator, Selector};
use jurat_claims::{Encoding, Notation, Operand};
use jurat_content::json::{self, Layer};
use jurat_content::{MediaType, Part, ReceivedResponse};
use jurat_markup::{Answer, JsonHost, Structure};

use super::json::Json;
use super::page::Placed;
use super::total::Totals;
use crate::check::body::{Found, ResponseCheck, unproven_end};
use crate::errors::invalid;
use crate::headers::{header_text, the_header};
use crate::layout::{Hint, Item, Purpose};
use crate::proof::{Class, Container, Goal, Scan, Window};
use crate::ranges::starting;
use crate::selector_rules::{check_row, in_page};
use crate::{Error, Result, identity};

impl ResponseCheck<'_, '_> {
    /// Returns where the hidden values of JSON start in the body, ascending, and what shows of a page.
    pub fn run<'i>(
        mut self,
        items: impl Iterator<Item = &'i Item> + Clone,
        totals: &mut Totals,
        exchange: &mut Exchange,
    ) -> Result<(Vec<usize>, Option<Structure>)> {
        // A prover can cause this answer to any request, by holding a part of it back.
        if self.response.status == 408 {
            return Err(Error::site(
                "site_status",
                "the site answered 408: it did not get the whole request in time, so this is no answer to it. Try again",
            ));
        }
        for remark in self.response.all_remarks().filter(|remark| remark.text == Part::Hidden) {
            let scan = Scan::all("a hidden reason or chunk extension", Class::ResponseHeader);
            self.shared.tasks.scan(remark.range.clone(), scan)?;
        }
        for header in self.response.all_headers().filter(|header| header.value == Part::Hidden) {
            let scan = Scan::all("a hidden header of the response", Class::ResponseHeader);
            self.shared.tasks.scan(header.range.clone(), scan)?;
        }
        check_row(items.clone().map(|item| &item.selector))?;
        let asked = |item: &Item| in_page(&item.selector, matches!(item.hint, Hint::Absent { .. }));
        let of_page: Vec<_> = items.clone().filter_map(|item| Some((item, asked(item)?))).collect();
        let (placed, structure) = self.check_page(&of_page)?;
        let (mut placed, mut json) = (placed.into_iter(), Json::default());
        for item in items {
            let placed = asked(item).and_then(|_| placed.next());
            let found = self.find(item, placed, &mut json, totals);
            found
                .and_then(|found| self.attest(item, found, exchange))
                .map_err(|error| error.about(&item.selector))?;
        }
        json.finish(&mut self)?;
        self.value_starts.sort_unstable();
        Ok((self.value_starts, structure))
    }

    fn find(
        &mut self,
        item: &Item,
        placed: Option<Placed>,
        json: &mut Json,
        totals: &mut Totals,
    ) -> Result<Found> {
        let shown_len = if let Purpose::Show { len } = item.purpose { Some(len) } else { None };
        let is_optional = matches!(item.selector, Selector::Optional(_));
        if (is_optional && shown_len.is_none())
            || (!is_optional && matches!(item.hint, Hint::Absent { .. }))
        {
            return Err(invalid("only a value that is optional and shown can be absent"));
        }
        let origin = match placed {
            Some((Answer::Count(0), _)) if is_optional => return Ok(Found::absent()),
            Some((Answer::Count(_), _)) if is_optional => {
                return Err(invalid("an absent element is there"));
            }
            Some((Answer::Shown(text), _)) => return Ok(Found::Shown("string", text)),
            Some((Answer::Hidden(notation), start)) => {
                return Ok(Found::Committed(start, notation));
            }
            Some((Answer::Count(count), _)) => return Ok(Found::Count(count)),
            Some((Answer::Json(start, host), _)) => Some((start, host)),
            None => None,
        };
        match &item.selector {
            Selector::Header(_) | Selector::Trailer(_) => {
                let header = the_header(self.response, &item.selector)?;
                self.spend(shown_len.map_or(0, |_| header.range.len()))?;
                match (shown_len, header.value) {
                    (None, _) => Ok(Found::InHeader(header.range.clone())),
                    (Some(_), Part::Open(value)) => Ok(Found::Shown("string", header_text(value))),
                    (Some(_), Part::Hidden) => Err(invalid("a shown header is hidden")),
                }
            }
            Selector::Body if shown_len.is_some() => {
                let bytes = self.open(0..self.response.body.len())?;
                if self.response.is_open_ended && !ends_itself(self.response, &bytes) {
                    return Err(unproven_end());
                }
                Ok(match str::from_utf8(&bytes) {
                    Ok(text) if !self.response.headers.is_encoded() => {
                        Found::Shown("string", text.into())
                    }
                    _ => Found::Shown("bytes", URL_SAFE_NO_PAD.encode(bytes)),
                })
            }
            Selector::Total(total) => self.total(item, total, origin, json, totals),
            Selector::Value(locator) | Selector::Optional(locator) => match item.hint {
                Hint::Absent { read_to } => self.absence(item, locator, read_to, origin, json),
                _ => self.in_json(item, locator, origin, json),
            },
            _ => Err(invalid("this selector cannot be used so")),
        }
    }

    fn in_json(
        &mut self,
        item: &Item,
        locator: &Locator,
        origin: Option<(usize, JsonHost)>,
        json: &mut Json,
    ) -> Result<Found> {
        let Container { start, layers, is_lines, .. } =
            json.follow(self, origin, locator, &item.trails)?;
        let is_bare = locator.paths.last().is_some_and(|path| path.0.is_empty());
        let is_root = is_bare && item.selector.as_path().is_some() && !is_lines;
        // Outside a container, only the body's own ends show where a number starts and ends.
        if is_bare && !is_root {
            let message = "name a value inside the JSON, as in `$.name` or `$[0]`, or use `text:`";
            return Err(Error::user("invalid_selection", message));
        }
        let Purpose::Show { len } = item.purpose else {
            return Ok(Found::InJson { start, layers, is_root });
        };

        let range = starting(start, len);
        let decode = |source: Vec<u8>, layer: &Layer| {
            let (decoded, offsets) = layer.decode(&source);
            (offsets.last() == Some(&(source.len() as u32))).then(|| decoded.to_vec())
        };
        let source = layers.iter().try_fold(self.open(range.clone())?, decode);
        let typed = source.and_then(|source| match json::type_of(&source)? {
            "string" => Some(("string", json::decode_string(&source)?)),
            kind => Some((kind, String::from_utf8(source).ok()?)),
        });
        let (kind, text) = typed.ok_or_else(|| {
            Error::site(
                "invalid_json_value",
                "the value is not one JSON value in valid Unicode. Reveal `body` instead",
            )
        })?;
        // Any other value shows by itself that it is whole.
        if kind == "number" {
            let rest = Found::InJson { start: range.end, layers, is_root: false };
            match is_root && range.end == self.response.body.len() {
                true => drop(self.proven_len()?),
                false => self.window(rest, Goal::Terminator)?,
            }
        }
        Ok(Found::Shown(kind, text))
    }

    fn attest(&mut self, item: &Item, found: Found, exchange: &mut Exchange) -> Result<()> {
        let selector = item.selector.to_string();
        match (&item.purpose, found) {
            (Purpose::Show { .. }, Found::Shown(kind, value)) => {
                exchange.fields.push(Field::new(selector, kind.into(), value));
            }
            (Purpose::Show { .. }, Found::Count(count)) => {
                exchange.fields.push(Field::new(selector, "number".into(), count.to_string()));
            }
            (Purpose::Show { .. }, _) => return Err(invalid("a shown value is hidden")),
            (Purpose::Claim(predicate), found) => {
                self.window(found, Goal::Claim(predicate.clone()))?;
                let value = match predicate.value().clone() {
                    Operand::One(text) => text.into(),
                    Operand::Many(texts) => texts.into(),
                };
                let (kind, op) = (predicate.value_type().to_string(), predicate.op().to_string());
                let format = predicate.format().map(ToString::to_string);
                exchange.claims.push(Claim::new(selector, kind, op, value, format));
            }
            (Purpose::Identify(role), found) => {
                self.window(found, Goal::Identifier(identity::attest(item, role, exchange)?))?;
            }
            (Purpose::Commit(encoding), found) => {
                encoding.validate()?;
                self.window(found, Goal::Commit(encoding.clone(), self.shared.commitments))?;
                self.shared.commitments += 1;
                let scale =
                    if let Encoding::Number { scale, .. } = encoding { Some(*scale) } else { None };
                let format = encoding.format().map(|format| format.to_string());
                let kind = encoding.value_type().to_string();
                exchange.commitments.push(Commitment::new(selector, kind, scale, format));
            }
        }
        Ok(())
    }

    fn window(&mut self, found: Found, goal: Goal) -> Result<()> {
        match found {
            Found::InJson { start, layers, is_root } => {
                let width = goal.width(&Notation::Json, &layers);
                let range = start..starting(start, width).end.min(self.response.body.len());
                let span = self.span(range.clone())?;
                let ends_body = is_root && range.end == self.response.body.len();
                if ends_body {
                    self.proven_len()?;
                }
                let suffix: &[u8] = if ends_body { b" " } else { b"" };
                self.value_starts.extend((!matches!(goal, Goal::Terminator)).then_some(start));
                let window =
                    Window { notation: Notation::Json, goal, len: range.len(), suffix, layers };
                self.shared.tasks.window(span, window)
            }
            Found::Committed(start, notation) => {
                let (len, layers) = (goal.width(&notation, &[]), Vec::new());
                self.shared
                    .tasks
                    .committed_window(start, Window { notation, goal, len, suffix: b"", layers })
            }
            Found::Total => Ok(()),
            Found::Count(count) => match goal {
                Goal::Claim(claim)
                    if claim.holds(&Notation::Json, count.to_string().as_bytes()) == Ok(true) =>
                {
                    Ok(())
                }
                _ => Err(invalid("a claim on a count does not hold")),
            },
            Found::InHeader(range) if !range.is_empty() => {
                // The circuit refuses blanks at either end, which would make `!=` true of any header.
                let width = goal.width(&Notation::Header, &[]);
                let (len, suffix): (_, &[u8]) =
                    if range.len() < width { (range.len(), b"\r") } else { (width, b"") };
                let window =
                    Window { notation: Notation::Header, goal, len, suffix, layers: Vec::new() };
                self.shared.tasks.window(starting(range.start, len), window)
            }
            _ => Err(Error::user(
                "invalid_selection",
                "an empty header hides nothing. Reveal it instead",
            )),
        }
    }
}

/// Whether a body shows by itself that it is whole.
fn ends_itself(response: &ReceivedResponse, body: &[u8]) -> bool {
    let (media, body) =
        (MediaType::new(response.headers.content_type().as_deref()), body.trim_ascii());
    let ends_page = body.last_chunk::<7>().is_some_and(|end| end.eq_ignore_ascii_case(b"</html>"));
    ends_page || (media.is_json() && json::type_of(body).is_some_and(|kind| kind != "number"))
}
