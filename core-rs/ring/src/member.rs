//! A ring's members, and the file that lists them.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};

use crate::{Error, certificate};

const LABEL: &[u8] = b"Site:";
const BEGIN: &str = "-----BEGIN CERTIFICATE-----";
const END: &str = "-----END CERTIFICATE-----";
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
/// What 64 characters of base64 hold.
const BYTES_A_LINE: usize = 48;

/// A site that may have answered. Nothing is checked until it joins a [`Ring`](crate::Ring).
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Member {
    /// A DNS name.
    pub name: String,
    /// In DER, the site's own certificate first.
    pub chain: Vec<Vec<u8>>,
}

impl Member {
    /// The chain under its name, as [`read_pem`] takes it.
    pub fn to_pem(&self) -> String {
        let mut lines = vec![format!("Site: {}", self.name)];
        for der in &self.chain {
            lines.push(BEGIN.into());
            lines.extend(der.chunks(BYTES_A_LINE).map(|bytes| STANDARD.encode(bytes)));
            lines.push(END.into());
        }
        lines.join("\n") + "\n"
    }
}

/// Reads chains, one after another. One starts at a line `Site: name`, or else at a certificate that
/// is not a CA's, and then takes its first DNS name that is not a wildcard. Other text is skipped.
pub fn read_pem(file: &[u8]) -> Result<Vec<Member>, Error> {
    // Files that were joined or pasted have marks and indents on any line.
    let mut lines = (1..).zip(
        file.split(|&byte| byte == b'\n')
            .map(|line| line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line).trim_ascii()),
    );
    let mut members: Vec<Member> = Vec::new();
    let mut label = None;
    let unused = |(line, _)| Error::BadFile { line, problem: "names a site with no certificate" };
    while let Some((line, text)) = lines.next() {
        let bad = |problem| Error::BadFile { line, problem };
        if let Some((start, name)) = text.split_at_checked(LABEL.len())
            && start.eq_ignore_ascii_case(LABEL)
        {
            let name = String::from_utf8_lossy(name.trim_ascii()).into_owned();
            label.replace((line, name)).map_or(Ok(()), |earlier| Err(unused(earlier)))?;
        } else if text == BEGIN.as_bytes() {
            let damaged = || bad("holds a damaged certificate");
            let der = read_body(lines.by_ref().map(|(_, text)| text)).ok_or_else(damaged)?;
            let is_ca = certificate::is_ca(&der).ok_or_else(damaged)?;
            let name = match label.take() {
                Some((_, name)) => name,
                None if is_ca => {
                    let member = members.last_mut();
                    member.ok_or(bad("starts with a CA's certificate"))?.chain.push(der);
                    continue;
                }
                None => certificate::first_name(&der).ok_or(Error::Unnamed { line })?,
            };
            members.push(Member { name, chain: vec![der] });
        } else if text.ends_with(BEGIN.as_bytes()) || text == END.as_bytes() {
            // To skip it would drop a member in silence.
            return Err(bad("has a certificate that does not begin on a line of its own"));
        }
    }
    match label {
        Some(label) => Err(unused(label)),
        None if members.is_empty() => {
            Err(Error::BadFile { line: 1, problem: "holds no certificate" })
        }
        None => Ok(members),
    }
}

fn read_body<'a>(lines: impl Iterator<Item = &'a [u8]>) -> Option<Vec<u8>> {
    let mut text = Vec::new();
    for line in lines {
        if line == END.as_bytes() {
            return STANDARD.decode(text).ok();
        }
        text.extend_from_slice(line);
    }
    None
}
