//! The prover's reading of the site's records.

use jurat_tls::{Alert, ContentType, Record, RecordKey, RecordSequence, Version, tls13};
use zeroize::Zeroizing;

use super::{MAX_RECORDS, too_many_records};
use crate::MAX_RESPONSE_BYTES;
use crate::connection::handshake::{Finished, HandshakeFacts};
use crate::connection::{SITE_CLOSED, site_silent, too_large};
use crate::failure::{Failure, Result};

/// The site's records, as far as they have been decrypted.
pub(crate) struct Decrypted {
    position: usize,
    sequence: RecordSequence,
    /// The content of the handshake records.
    handshake: Zeroizing<Vec<u8>>,
    /// Each record's type and length of content.
    pub records: Vec<(u8, u16)>,
    pub alerts: Vec<[u8; 2]>,
    /// The application data.
    pub data: Zeroizing<Vec<u8>>,
}

impl Decrypted {
    /// Starts at the first record after the handshake.
    pub fn new(handshake: &Finished) -> Self {
        Self {
            position: handshake.start,
            sequence: RecordSequence::new(handshake.facts.profile().version),
            handshake: Zeroizing::default(),
            records: Vec::new(),
            alerts: Vec::new(),
            data: Zeroizing::default(),
        }
    }

    /// Checks the tag of each whole record that is new in the log, and decrypts it.
    pub fn advance(&mut self, key: &RecordKey, log: &[u8]) -> Result<()> {
        self.data.reserve(log.len() - self.position);
        while let Some(record) = Record::parse(&log[self.position..])? {
            self.position += record.wire_len();
            let (start, sealed) = (self.data.len(), self.sequence.next(record)?);
            let opened =
                key.open(&sealed, &mut self.data).map_err(|error| match sealed.version {
                    // A KeyUpdate explains a bad tag better.
                    Version::Tls13 => tls13::check_tickets(&self.handshake).err().unwrap_or(error),
                    Version::Tls12 => error,
                })?;
            self.records.push((opened.content_type as u8, opened.content_len as u16));
            match opened.content_type {
                ContentType::ApplicationData => {}
                ContentType::Alert => {
                    Alert::parse(&self.data[start..])?;
                    self.alerts.push([self.data[start], self.data[start + 1]]);
                    self.data.truncate(start);
                }
                _ => self.handshake.extend(self.data.drain(start..)),
            }
            if self.records.len() > MAX_RECORDS {
                return Err(too_many_records());
            }
        }
        if self.data.len() > MAX_RESPONSE_BYTES { Err(too_large()) } else { Ok(()) }
    }

    pub fn close_notify(&self) -> bool {
        super::site::close_notify(&self.alerts)
    }

    /// Whether every request has its whole response. `None` if the data is not HTTP.
    pub fn answers(&self, requests: &[u8]) -> Option<bool> {
        jurat_content::responses_complete(requests, &self.data, self.close_notify()).ok()
    }

    /// Why the site sent no application data.
    pub fn why_empty(&self, handshake: &HandshakeFacts, closed: bool) -> Failure {
        match (super::site::ending(&self.alerts), handshake.site()) {
            (Some(alert), Some(site)) if !alert.is_close_notify() => site.early_alert(alert).into(),
            // A reset can overtake the alert that would have said so.
            (_, Some(site)) if closed && site.certificate_requested() => Failure::site(
                SITE_CLOSED,
                "The site asked for a client certificate, which a proof cannot present, and then \
                 closed the connection. Use an address that takes a cookie or a token instead.",
            ),
            _ if closed => Failure::site(
                SITE_CLOSED,
                "The site closed the connection without answering the request. Try again.",
            ),
            _ => site_silent(),
        }
    }
}
