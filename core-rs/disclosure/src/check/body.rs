//! Reads open bytes of a response's body, and queues tasks on hidden ones. The checks of JSON, pages and
//! totals build on this.

use std::ops::Range;
use std::slice::Iter;

use jurat_attestation::Field;
use jurat_claims::Notation;
use jurat_content::{ReceivedResponse, View, json::Layer};
use jurat_markup::Announcement;

use crate::errors::{invalid, too_complex};
use crate::proof::{Scan, Tasks};
use crate::{Error, Result};

/// What the responses of one proof share.
pub struct Shared<'l> {
    pub tasks: Tasks,
    pub commitments: usize,
    /// Selectors may overlap, so the bytes that they copy are rationed.
    pub bytes_left: usize,
    /// The announcements that have yet to be checked.
    pub pages: Iter<'l, Announcement>,
    /// How many of the committed bytes have been dealt out.
    pub committed: usize,
}

/// The check of one response, while it runs.
pub struct ResponseCheck<'a, 'l> {
    pub view: &'a View<'a>,
    pub response: &'a ReceivedResponse<'a>,
    pub shared: &'a mut Shared<'l>,
    /// Where the hidden values of JSON start in the body.
    pub value_starts: Vec<usize>,
}

/// A selected value.
pub enum Found {
    /// Its type and its text.
    Shown(&'static str, String),
    /// A count of elements, which the verifier has.
    Count(usize),
    /// A total, whose claim is among the totals of the proof.
    Total,
    InJson {
        start: usize,
        layers: Vec<Layer>,
        /// Whether the body's end may stand for the value's terminator.
        is_root: bool,
    },
    /// A text of a page, from this offset of the committed bytes on.
    Committed(usize, Notation),
    /// In this range of the connection.
    InHeader(Range<usize>),
}

impl Found {
    pub fn absent() -> Self {
        Self::Shown(Field::ABSENT, String::new())
    }
}

impl<'a, 'l> ResponseCheck<'a, 'l> {
    pub fn new(
        view: &'a View<'a>,
        response: &'a ReceivedResponse<'a>,
        shared: &'a mut Shared<'l>,
    ) -> Self {
        Self { view, response, shared, value_starts: Vec::new() }
    }

    /// The body's length, if something proves that it ends there.
    pub fn proven_len(&self) -> Result<usize> {
        if self.response.is_open_ended { Err(unproven_end()) } else { Ok(self.response.body.len()) }
    }

    pub fn tasks(&mut self) -> &mut Tasks {
        &mut self.shared.tasks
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
        self.shared.tasks.scan(span, scan)
    }

    pub fn span(&self, range: Range<usize>) -> Result<Range<usize>> {
        self.response
            .body
            .span(range)
            .ok_or_else(|| invalid("its ranges are out of order, or outside the body"))
    }

    pub fn spend(&mut self, bytes: usize) -> Result<()> {
        self.shared.bytes_left = self.shared.bytes_left.checked_sub(bytes).ok_or_else(|| {
            too_complex("32 MB of values, and 4 times the opened bytes plus 2 MB")
        })?;
        Ok(())
    }
}

pub fn unproven_end() -> Error {
    Error::site(
        "unproven_end",
        "the response has neither Content-Length nor chunks, so nothing proves that this was not cut short. \
         Select a value inside the body instead",
    )
}
