//! Checks the requests, so that their hidden bytes cannot add a header, a parameter or a request.

use std::ops::Range;

use jurat_attestation::{Body, BodyPart, Request};
use jurat_content::{
    MediaType, Parameter, Part, SentRequest, View, authority,
    json::{Document, Extent},
    parse_parameters,
};

use crate::errors::invalid;
use crate::headers::{attested_header, header_text, is_content_length};
use crate::layout::Asked;
use crate::proof::{Class, Scan, Tasks};
use crate::{Error, Result, ranges};

/// What the Host header of each request must be.
#[derive(Clone, Copy, Debug)]
pub enum ExpectedHost<'a> {
    /// The name that the certificate was checked against, and the port.
    Named { site: &'a str, port: u16 },
    /// One of a ring. Each Host value is hidden, and has `width` bytes with its padding.
    Hidden { width: usize },
}

/// Checks each request, queues the scans of its hidden bytes, and gives what is attested of it.
pub fn check_requests(
    view: &View,
    requests: &[SentRequest],
    host: ExpectedHost,
    asked: &[Asked],
    tasks: &mut Tasks,
) -> Result<Vec<Request>> {
    let check = |(index, request): (usize, &SentRequest)| {
        check_host(request, host)?;
        scan_head(request, tasks)?;
        let text = |part: Part| part.open().map(header_text);
        let path = request.path.iter().map(|(_, segment)| text(*segment)).collect();
        let query = request.query.iter().map(|pair| (header_text(pair.name), text(pair.value)));
        let tells_length = view.get(request.body.clone()).is_some()
            || asked.get(index).is_some_and(|asked| asked.request_length);
        let headers = request.headers.0.iter();
        let headers = headers
            .map(|header| attested_header(header, tells_length || !is_content_length(header)))
            .collect();
        let body = check_body(view, request, index + 1 == requests.len(), tasks)?;
        Ok(Request::new(request.method.into(), path, query.collect(), headers, body))
    };
    requests.iter().enumerate().map(check).collect()
}

fn check_host(request: &SentRequest, host: ExpectedHost) -> Result<()> {
    match (host, &request.host) {
        (ExpectedHost::Named { site, port }, (_, Part::Open(value)))
            if value.eq_ignore_ascii_case(authority(site, port).as_bytes()) =>
        {
            Ok(())
        }
        (ExpectedHost::Hidden { width }, (range, Part::Hidden)) if range.len() == width => Ok(()),
        (ExpectedHost::Named { .. }, _) => {
            Err(invalid("the Host header does not name the site that answered"))
        }
        (ExpectedHost::Hidden { .. }, _) => {
            Err(invalid("the Host header is not hidden at the ring's width"))
        }
    }
}

fn scan_head(request: &SentRequest, tasks: &mut Tasks) -> Result<()> {
    for (range, _) in request.path.iter().filter(|(_, segment)| *segment == Part::Hidden) {
        tasks.scan(range.clone(), Scan::all("a hidden path segment", Class::Unreserved))?;
        tasks.scan(range.clone(), Scan::not_all("a hidden path segment", Class::Dot))?;
    }
    scan_parameters(&request.query, "a hidden query value", Class::QueryValue, tasks)?;
    for header in request.headers.0.iter().filter(|header| header.value == Part::Hidden) {
        tasks.scan(
            header.range.clone(),
            Scan::all("a hidden header of the request", Class::RequestHeader),
        )?;
    }
    Ok(())
}

fn scan_parameters(
    parameters: &[Parameter],
    what: &'static str,
    class: Class,
    tasks: &mut Tasks,
) -> Result<()> {
    let mut hidden = parameters.iter().filter(|parameter| parameter.value == Part::Hidden);
    hidden.try_for_each(|parameter| tasks.scan(parameter.range.clone(), Scan::all(what, class)))
}

fn check_body(
    view: &View,
    request: &SentRequest,
    is_last: bool,
    tasks: &mut Tasks,
) -> Result<Option<Body>> {
    let range = request.body.clone();
    if range.is_empty() {
        return Ok(None);
    }
    let whole = view.part(range.clone());
    // A server that ignores a body reads it as the next request, and its answer shifts all later ones.
    let is_harmless =
        |body: &[u8]| !body.windows(5).any(|word| word.eq_ignore_ascii_case(b"HTTP/"));
    if !is_last && !whole.and_then(Part::open).is_some_and(is_harmless) {
        return Err(Error::user(
            "body_not_last",
            "only the last request may have a body that is hidden, even in part, or that holds `HTTP/`. \
             Put this request last, or reveal `request:body`",
        ));
    }
    if whole == Some(Part::Hidden) {
        return Ok(Some(Body::Hidden));
    }
    if request.headers.hides_any(&["content-type", "content-encoding"]) {
        return Err(invalid("a body is shown without the headers that say how to read it"));
    }

    let parts = body_as_seen(view, range.clone())?;
    if whole.is_none() {
        let open = view.runs(range.clone()).map(|(start, bytes)| start..start + bytes.len());
        let hidden = ranges::without(range, &open.collect::<Vec<_>>());
        scan_hidden_values(view, request, &hidden, tasks)?;
    }
    let without_length = |part| match part {
        BodyPart::Hidden(_) => BodyPart::Withheld,
        open => open,
    };
    Ok(Some(Body::Parts(parts.into_iter().map(without_length).collect())))
}

/// The open text of a body, between the lengths of what is hidden.
pub fn body_as_seen(view: &View, range: Range<usize>) -> Result<Vec<BodyPart>> {
    let (mut parts, mut end) = (Vec::new(), range.start);
    for (start, bytes) in view.runs(range.clone()) {
        let text = str::from_utf8(bytes)
            .map_err(|_| unsplittable("a body that is not UTF-8 cannot be shown"))?;
        parts.extend([BodyPart::Hidden((start - end) as u64), BodyPart::Open(text.into())]);
        end = start + bytes.len();
    }
    parts.push(BodyPart::Hidden((range.end - end) as u64));
    parts.retain(|part| *part != BodyPart::Hidden(0));
    Ok(parts)
}

fn unsplittable(reason: &str) -> Error {
    Error::user(
        "request_body_unsupported",
        format!("{reason}. Correct the request, or leave its whole body hidden"),
    )
}

/// The Content-Type decides the rules, since it decides how the site reads the hidden bytes.
fn scan_hidden_values(
    view: &View,
    request: &SentRequest,
    hidden: &[Range<usize>],
    tasks: &mut Tasks,
) -> Result<()> {
    let headers = &request.headers;
    let media = MediaType::new(headers.content_type().as_deref());
    let is_plain =
        headers.named("content-type").count() == 1 && !headers.is_encoded() && media.keeps_ascii();
    if is_plain && media.is_form() {
        let parameters = parse_parameters(view, request.body.clone())?;
        scan_parameters(&parameters, "a hidden form value", Class::FormValue, tasks)
    } else if is_plain && media.is_json() {
        scan_json_values(view, request.body.clone(), hidden, tasks)
    } else {
        Err(unsplittable(
            "single values can be hidden only in an uncompressed body whose one Content-Type is \
             application/json or application/x-www-form-urlencoded, in UTF-8",
        ))
    }
}

/// With digits in place of the hidden bytes, the body must be JSON in which each hidden range is one whole
/// number or the whole content of one string. The scans show that the real bytes leave that structure alone.
fn scan_json_values(
    view: &View,
    body: Range<usize>,
    hidden: &[Range<usize>],
    tasks: &mut Tasks,
) -> Result<()> {
    let mut stand_in = vec![b'1'; body.end];
    for (start, bytes) in view.runs(body.clone()) {
        stand_in[start..start + bytes.len()].copy_from_slice(bytes);
    }
    let values = Document::parse(&stand_in, body, Extent::Whole)
        .map(|document| document.scalars())
        .unwrap_or_default();
    for range in hidden {
        if values
            .binary_search_by_key(&(range.start, range.end), |value| (value.start, value.end))
            .is_err()
        {
            return Err(unsplittable(
                "a hidden range of the body is not one string or number of a JSON document",
            ));
        }
        let is_string = stand_in[range.start - 1] == b'"';
        let scan = if is_string {
            Scan::string_content()
        } else {
            Scan::all("a hidden number of the request's body", Class::Numeric)
        };
        tasks.scan(range.clone(), scan)?;
    }
    Ok(())
}
