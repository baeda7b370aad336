//! Finds the selected values of a response, and the bytes that must be opened for them.

use std::ops::Range;
use std::slice::Iter;

use jurat_claims::Carrier;
use jurat_content::json::{Document, Hop, Trail};
use jurat_content::{Remark, Response};
use jurat_markup::Target;
use jurat_selectors::{Selector, Step};
use zeroize::Zeroizing;

use crate::approval::is_reason;
use crate::check::{require_ascii_structure, require_plain, require_utf8_script, the_header};
use crate::layout::{Item, Purpose, Surroundings};
use crate::selection::{Wish, markup_target};
use crate::{Error, Result, claim_error, markup_error, ranges};

const ALWAYS_OPEN: [&str; 4] =
    ["content-length", "transfer-encoding", "content-type", "content-encoding"];
/// The root, and what the proof's counter holds below it.
const MAX_DEPTH: usize = 256;

/// Whether the verifier needs this header of a response to read it.
pub fn is_always_open(name: &str) -> bool {
    ALWAYS_OPEN.iter().any(|known| name.eq_ignore_ascii_case(known))
}

pub struct ResponseDraft<'a> {
    response: &'a Response<'a>,
    /// Without chunk framing.
    body: &'a [u8],
    /// The body, once a selector has needed it as JSON.
    document: Option<Document<'a>>,
    open_in_body: Vec<Range<usize>>,
    open_headers: Vec<Range<usize>>,
    shows_all_headers: bool,
    shows_body: bool,
}

/// A value, and how the verifier will get to it.
struct Located<'a> {
    /// As it will be attested.
    selector: Selector,
    source: &'a [u8],
    carrier: Carrier,
    trail: Option<Trail>,
    context: Option<Surroundings>,
}

impl<'a> ResponseDraft<'a> {
    pub fn new(response: &'a Response<'a>, body: &'a [u8]) -> Self {
        let framing = response.headers.0.iter().filter(|header| is_always_open(header.name));
        Self {
            response,
            body,
            document: None,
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

    pub fn item(&mut self, exchange: usize, selector: &Selector, wish: &Wish) -> Result<Item> {
        let located = self.locate(selector, *wish == Wish::Show);
        let Located { selector: attested, source, carrier, trail, context } = located
            .map_err(|error| self.response.explanation().unwrap_or(error).about(selector))?;
        let unreadable = |error| claim_error(error).about(selector);
        let purpose = match wish {
            Wish::Show => Purpose::Show { len: source.len() },
            Wish::Claim(predicate) => {
                let predicate = predicate.settle(&carrier, source).map_err(unreadable)?;
                if !predicate.holds(&carrier, source).map_err(unreadable)? {
                    let error = Error::user(
                        "false_claim",
                        "the claim is false of what the site answered, so nothing is attested",
                    );
                    return Err(error.about(format!("{selector} {predicate}")));
                }
                Purpose::Claim(predicate)
            }
            Wish::Commit(spec) => {
                let encoding = spec.settle(&carrier, source).map_err(unreadable)?;
                let value = encoding.read(&carrier, source).map_err(unreadable)?;
                encoding.encode(&value).map(Zeroizing::new).map_err(unreadable)?;
                Purpose::Commit(encoding)
            }
        };
        Ok(Item { exchange, selector: attested, purpose, trail, context })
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

    fn locate(&mut self, selector: &Selector, is_shown: bool) -> Result<Located<'a>> {
        let mut located = Located {
            selector: selector.clone(),
            source: &[],
            carrier: Carrier::Json,
            trail: None,
            context: None,
        };
        let value = match (selector, markup_target(selector)) {
            (Selector::Body, _) => {
                self.shows_body = true;
                0..self.body.len()
            }
            (Selector::Json(path), _) => {
                require_plain(self.response)?;
                require_ascii_structure(self.response)?;
                let document = match self.document.take() {
                    Some(document) => document,
                    None => Document::parse(self.body, 0..self.body.len())?,
                };
                let value = self.follow(&document, &path.0, &mut located)?;
                self.document = Some(document);
                value
            }
            (_, Some(target)) => self.in_page(&target, is_shown, &mut located)?,
            _ => {
                let header = the_header(self.response, selector)?;
                self.open_headers.extend(is_shown.then(|| header.range.clone()));
                return Ok(Located {
                    source: header.value.open().unwrap_or_default(),
                    carrier: Carrier::Header,
                    ..located
                });
            }
        };
        self.open_in_body.extend(is_shown.then(|| value.clone()));
        Ok(Located { source: &self.body[value], ..located })
    }

    fn in_page(
        &mut self,
        target: &Target,
        is_shown: bool,
        located: &mut Located,
    ) -> Result<Range<usize>> {
        require_plain(self.response)?;
        let content_type = self.response.headers.content_type();
        let content_type = content_type.as_deref();
        let found = jurat_markup::locate(self.body, content_type, target).map_err(markup_error)?;
        let checked = found.check(self.body, content_type).map_err(markup_error)?;
        let jurat_markup::Located { target, left, value, right, evidence } = found;
        self.open_in_body.extend(evidence.iter().chain([&left]).cloned());
        let mut context = Surroundings { left, right: self.body[right.clone()].to_vec(), evidence };

        let value = match (target, located.selector.clone()) {
            (Target::Css(css), Selector::Script { path, .. }) => {
                require_utf8_script(&checked)?;
                context.right = b"</script>".to_vec();
                let value = self.follow(&Document::parse(self.body, value)?, &path.0, located)?;
                located.selector = Selector::Script { css, path };
                value
            }
            (target, _) => {
                self.open_in_body.extend(is_shown.then_some(right));
                located.carrier = checked.carrier;
                located.selector = match target {
                    Target::Css(css) => Selector::Css(css),
                    Target::Text { left, right } => Selector::Text { before: left, after: right },
                };
                value
            }
        };
        located.context = Some(context);
        Ok(value)
    }

    fn follow(
        &mut self,
        document: &Document,
        path: &[Step],
        located: &mut Located,
    ) -> Result<Range<usize>> {
        let (trail, value) = document.locate(path)?;
        if document.depth_before(value.start) > MAX_DEPTH {
            return Err(Error::site(
                "json_too_deep",
                "the JSON is nested beyond the limit of 256 levels. Reveal `body` instead",
            ));
        }
        self.open_in_body.push(trail.start..trail.start + trail.prefix);
        self.open_steps(trail.root, path, &mut trail.hops.iter(), &mut trail.compared.iter());
        located.trail = Some(trail);
        Ok(value)
    }

    /// Opens each container's opener, each key with its colon, and what each filter compares. Returns where
    /// the steps lead.
    fn open_steps(
        &mut self,
        mut at: usize,
        steps: &[Step],
        hops: &mut Iter<Hop>,
        compared: &mut Iter<usize>,
    ) -> usize {
        for step in steps {
            let hop = hops.next().expect("a trail has a hop for each step");
            self.open_in_body.push(at..at + 1);
            self.open_in_body.extend(
                hop.key.iter().flat_map(|key| [key.range.clone(), key.colon..key.colon + 1]),
            );
            at = hop.value;
            if let Step::Filter { key, .. } = step {
                let start = self.open_steps(at, key, hops, compared);
                self.open_in_body.extend(compared.next().map(|len| start..start + len));
            }
        }
        at
    }
}
