//! Which bytes of a request stay hidden.

use std::ops::Range;

use jurat_claims::selectors::Selector::{self, *};
use jurat_content::json::{self, Document, Extent};
use jurat_content::{MediaType, Parameter, SentRequest, View, parse_parameters, quoted};

use crate::errors::{no_such_part, unsupported};
use crate::proof::Class;
use crate::selection::ParsedSelection;
use crate::{Error, Result};

type Ranges = Vec<Range<usize>>;

/// These frame the request, and are written by the prover and not by the user.
const ALWAYS_OPEN: [&str; 4] = ["host", "content-length", "connection", "accept-encoding"];
/// These say how to read a body.
const OPEN_WITH_BODY: [&str; 2] = ["content-type", "content-encoding"];

const NAMES_THE_SITE: &str = "it would name the hidden site. Leave it out, or prove without a ring";

pub fn hidden_ranges(
    sent: &[u8],
    request: &SentRequest,
    choices: &ParsedSelection,
    host_width: Option<usize>,
) -> Result<Ranges> {
    let draft = RequestDraft { sent, request };
    let find_all = |selectors: &[Selector]| -> Result<Ranges> {
        let found = selectors
            .iter()
            .map(|selector| draft.find(selector).map_err(|error| error.about(selector)));
        Ok(found.collect::<Result<Vec<_>>>()?.concat())
    };
    let shown = find_all(&choices.shown)?;
    let is_shown = |range: &Range<usize>| {
        shown.iter().any(|shown| shown.start <= range.start && range.end <= shown.end)
    };

    let mut hidden = draft.hidden_in_body(choices, is_shown)?;
    if let Some(width) = host_width {
        hidden.push(padded_host(sent, request, choices, width)?);
    }
    let shows_body = !request.body.is_empty() && !hidden.contains(&request.body);
    let must_be_open = |name: &str| {
        let is_named = |names: &[&str]| names.iter().any(|known| name.eq_ignore_ascii_case(known));
        is_named(&ALWAYS_OPEN) || (shows_body && is_named(&OPEN_WITH_BODY))
    };
    let headers = request
        .headers
        .0
        .iter()
        .filter(|header| !must_be_open(header.name) && !is_shown(&header.range));
    if host_width.is_some() {
        refuse_to_name_the_site(sent, request, is_shown)?;
    }
    hidden.extend(headers.map(|header| with_padding(sent, &header.range)));
    for parameter in request.query.iter().filter(|parameter| !is_shown(&parameter.range)) {
        hidden.push(draft.hideable(parameter, Class::QueryValue)?);
    }

    for selector in &choices.hidden {
        let found = find_all(std::slice::from_ref(selector))?;
        match selector {
            _ if host_width.is_some() && is_host(selector) => {}
            RequestHeader(name) if must_be_open(name) => {
                return Err(unsupported(
                    selector,
                    "the verifier needs this header to read the request, so it cannot be hidden",
                ));
            }
            RequestPath(_) => {
                let is_all =
                    |class: Class| sent[found[0].clone()].iter().all(|byte| class.contains(*byte));
                if !is_all(Class::Unreserved) || is_all(Class::Dot) {
                    return Err(unhideable("a hidden segment has only letters, digits and `-._~`, and is neither empty nor all dots").about(selector));
                }
                hidden.extend(found);
            }
            // Two spellings of one name can get here, as `a b` and `a%20b`.
            RequestQuery(_) if found.iter().any(is_shown) => {
                return Err(unsupported(selector, "it is both revealed and hidden. Choose one"));
            }
            _ => {}
        }
    }
    Ok(hidden)
}

fn is_host(selector: &Selector) -> bool {
    matches!(selector, RequestHeader(name) if name.eq_ignore_ascii_case("host"))
}

/// A hidden site's Host value, with the spaces after it.
fn padded_host(
    sent: &[u8],
    request: &SentRequest,
    choices: &ParsedSelection,
    width: usize,
) -> Result<Range<usize>> {
    if let Some(selector) = choices.shown.iter().find(|selector| is_host(selector)) {
        return Err(unsupported(selector, NAMES_THE_SITE));
    }
    let value = with_padding(sent, &request.host.0);
    if value.len() != width {
        return Err(unhideable("the Host header does not have the ring's width"));
    }
    Ok(value)
}

/// A header's value and the spaces after it, which only a hidden site's requests have.
fn with_padding(sent: &[u8], value: &Range<usize>) -> Range<usize> {
    value.start..value.end + sent[value.end..].iter().take_while(|&&byte| byte == b' ').count()
}

fn refuse_to_name_the_site(
    sent: &[u8],
    request: &SentRequest,
    is_shown: impl Fn(&Range<usize>) -> bool,
) -> Result<()> {
    let host = String::from_utf8_lossy(&sent[request.host.0.clone()]);
    let name = host.split(':').next().unwrap_or_default();
    let mut shown = request.headers.0.iter().filter(|header| is_shown(&header.range));
    let tells = |header: &&jurat_content::Header| {
        jurat_content::names_the_page(header.name)
            || jurat_content::mentions(&sent[header.range.clone()], name) > 0
    };
    match shown.find(tells) {
        Some(header) => Err(unsupported(&RequestHeader(header.name.into()), NAMES_THE_SITE)),
        None => Ok(()),
    }
}

fn unhideable(reason: impl ToString) -> Error {
    Error::user("cannot_hide", reason)
}

struct RequestDraft<'a> {
    sent: &'a [u8],
    request: &'a SentRequest<'a>,
}

impl<'a> RequestDraft<'a> {
    /// Every value that a selector names: a repeated header or parameter is shown or hidden as a whole.
    fn find(&self, selector: &Selector) -> Result<Ranges> {
        let named = |parameters: &[Parameter], name: &str| -> Ranges {
            let has_name = |parameter: &&Parameter| {
                parameter.name == name.as_bytes()
                    || percent_encoding::percent_decode(parameter.name).eq(name.bytes())
            };
            parameters.iter().filter(has_name).map(|parameter| parameter.range.clone()).collect()
        };
        let found = match selector {
            RequestHeader(name) => {
                self.request.headers.named(name).map(|header| header.range.clone()).collect()
            }
            RequestQuery(name) => named(&self.request.query, name),
            RequestPath(index) => {
                self.request.path.get(*index).map(|(range, _)| range.clone()).into_iter().collect()
            }
            RequestBody => vec![self.request.body.clone()],
            RequestJson(path) => {
                let document = self.json()?;
                let (_, value) = document.locate(path, 0)?;
                let in_body = document.in_body(value.start)..document.in_body(value.end);
                vec![in_body]
            }
            RequestForm(name) => named(&self.form()?, name),
            _ => Vec::new(),
        };
        if found.is_empty() {
            return Err(no_such_part());
        }
        Ok(found)
    }

    fn hidden_in_body(
        &self,
        choices: &ParsedSelection,
        is_shown: impl Fn(&Range<usize>) -> bool,
    ) -> Result<Ranges> {
        let is_field = |selector: &&Selector| matches!(selector, RequestJson(_) | RequestForm(_));
        let shown_field = choices.shown.iter().find(is_field);
        let hidden_fields: Vec<_> = choices.hidden.iter().filter(is_field).collect();
        if let Some(field) = shown_field.filter(|_| choices.hidden.contains(&RequestBody)) {
            return Err(unsupported(
                field,
                "it is revealed, but the whole body is hidden. Choose one",
            ));
        }
        let names_nothing = shown_field.is_none()
            && hidden_fields.is_empty()
            && !choices.shown.contains(&RequestBody);
        if names_nothing || choices.hidden.contains(&RequestBody) {
            return Ok(vec![self.request.body.clone()]);
        }

        let mut asked = Vec::new();
        for selector in &hidden_fields {
            let found = self.find(selector).map_err(|error| error.about(selector))?;
            if matches!(selector, RequestJson(_))
                && !matches!(json::type_of(&self.sent[found[0].clone()]), Some("string" | "number"))
            {
                return Err(unhideable("only a string or a number can be hidden. Name each, or leave the whole body hidden").about(selector));
            }
            asked.extend(found);
        }
        // Revealing one field keeps the others hidden. Hiding one, and revealing none, shows the others.
        let is_hidden = |range: &Range<usize>| {
            asked.iter().any(|asked| asked.start <= range.start && range.end <= asked.end)
                || (shown_field.is_some() && !is_shown(range))
        };
        match shown_field.or(hidden_fields.first().copied()) {
            Some(RequestJson(_)) => {
                Ok(self.json()?.scalars().into_iter().filter(is_hidden).collect())
            }
            Some(_) => self
                .form()?
                .iter()
                .filter(|field| is_hidden(&field.range))
                .map(|field| self.hideable(field, Class::FormValue))
                .collect(),
            None => Ok(Vec::new()),
        }
    }

    fn hideable(&self, parameter: &Parameter, class: Class) -> Result<Range<usize>> {
        if !self.sent[parameter.range.clone()].iter().all(|byte| class.contains(*byte)) {
            let name = quoted(String::from_utf8_lossy(parameter.name));
            return Err(unhideable(format!(
                "the value of the parameter {name} holds `;`, `#`, a space or a control character, so it cannot stay hidden. Percent-encode it, or reveal it"
            )));
        }
        Ok(parameter.range.clone())
    }

    fn media_type(&self) -> MediaType {
        MediaType::new(self.request.headers.content_type().as_deref())
    }

    fn json(&self) -> Result<Document<'a>> {
        let document = Document::parse(self.sent, self.request.body.clone(), Extent::Whole)
            .ok()
            .filter(|_| self.media_type().is_json());
        document.ok_or_else(|| {
            Error::user(
                "request_body_unsupported",
                "the request needs a JSON body and the header `Content-Type: application/json`",
            )
        })
    }

    fn form(&self) -> Result<Vec<Parameter<'a>>> {
        if !self.media_type().is_form() {
            return Err(Error::user(
                "request_body_unsupported",
                "the request needs the header `Content-Type: application/x-www-form-urlencoded`",
            ));
        }
        parse_parameters(&View::whole(self.sent), self.request.body.clone())
    }
}
