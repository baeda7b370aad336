//! Alerts (RFC 8446, section 6), and the errors that they stand for.

use std::borrow::Cow;

use crate::{Error, Result};

const WARNING: u8 = 1;
const CLOSE_NOTIFY: u8 = 0;
const BAD_RECORD_MAC: u8 = 20;
const DECRYPT_ERROR: u8 = 51;
const INTERNAL_ERROR: u8 = 80;
const USER_CANCELED: u8 = 90;
const UNRECOGNIZED_NAME: u8 = 112;
const CERTIFICATE_REQUIRED: u8 = 116;
const NO_APPLICATION_PROTOCOL: u8 = 120;

/// One alert from the site.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Alert {
    level: u8,
    description: u8,
}

impl Alert {
    /// Reads the plaintext of an alert record.
    pub fn parse(content: &[u8]) -> Result<Self> {
        match *content {
            [level, description] => Ok(Self { level, description }),
            _ => Err(Error::Protocol("an alert of the wrong length")),
        }
    }

    /// Whether this is the orderly end of the site's data.
    pub fn is_close_notify(self) -> bool {
        self.description == CLOSE_NOTIFY
    }

    /// Whether this only announces a close_notify (RFC 8446, section 6.1).
    pub fn is_user_canceled(self) -> bool {
        self == Self { level: WARNING, description: USER_CANCELED }
    }

    /// The error that this alert stands for. Pass `certificate_requested` if the site asked for a
    /// client certificate and has sent no data since: servers refuse the empty one with many
    /// different alerts.
    pub fn error(self, certificate_requested: bool) -> Error {
        match self.description {
            NO_APPLICATION_PROTOCOL => Error::OnlyHttp2,
            UNRECOGNIZED_NAME => Error::UnknownName,
            CERTIFICATE_REQUIRED => Error::ClientCertificateRequired,
            CLOSE_NOTIFY | BAD_RECORD_MAC | DECRYPT_ERROR | INTERNAL_ERROR => {
                Error::Alert(self.name())
            }
            _ if certificate_requested => Error::ClientCertificateRequired,
            _ => Error::Alert(self.name()),
        }
    }

    /// Older servers warn of a name that they do not know, and then carry on.
    pub(crate) fn is_name_warning(self) -> bool {
        self.level == WARNING && self.description == UNRECOGNIZED_NAME
    }

    /// Its name in the RFC, or else its number.
    fn name(self) -> Cow<'static, str> {
        Cow::Borrowed(match self.description {
            CLOSE_NOTIFY => "close_notify",
            10 => "unexpected_message",
            BAD_RECORD_MAC => "bad_record_mac",
            22 => "record_overflow",
            40 => "handshake_failure",
            42 => "bad_certificate",
            47 => "illegal_parameter",
            49 => "access_denied",
            50 => "decode_error",
            DECRYPT_ERROR => "decrypt_error",
            70 => "protocol_version",
            71 => "insufficient_security",
            INTERNAL_ERROR => "internal_error",
            USER_CANCELED => "user_canceled",
            109 => "missing_extension",
            110 => "unsupported_extension",
            other => return format!("number {other}").into(),
        })
    }
}
