//! Turns one group of curl's flags into an HTTP request.

use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use jurat::Request;
use jurat_net::{read_bytes, read_text};
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use url::Url;

use super::{Group, cookies};
use crate::failure::Failure;

const NOT_IN_TARGET: &AsciiSet = &CONTROLS.add(b' ');

/// Reads an `https` URL, whose scheme may be left out. With it come the path and query as they were
/// typed: a signed URL breaks if it is normalised.
pub fn parse_url(text: &str) -> Result<(Url, String), Failure> {
    // The messages leave the URL out: its query may hold a secret.
    let rest = match text.trim().split_once("://") {
        Some((scheme, rest)) if scheme.eq_ignore_ascii_case("https") => rest,
        Some((scheme, _)) if scheme.bytes().all(|byte| byte.is_ascii_alphabetic()) => {
            return Err(Failure::usage(format!(
                "only https:// URLs can be proven, since {scheme}:// has no TLS to prove"
            )));
        }
        _ if text.starts_with("^\"") => {
            return Err(Failure::usage("this is quoted for cmd.exe; copy it as cURL for bash"));
        }
        _ => text.trim(),
    };
    let rest = rest.split('#').next().unwrap_or_default();
    let (authority, target) = rest.split_at(rest.find(['/', '?', '\\']).unwrap_or(rest.len()));
    let mut target = utf8_percent_encode(target, NOT_IN_TARGET).to_string();
    // Browsers escape these for curl's globbing, which does not exist here.
    for bracket in ["[", "]", "{", "}"] {
        target = target.replace(&format!("\\{bracket}"), bracket);
    }
    if !target.starts_with('/') {
        target.insert(0, '/');
    }
    let url = Url::parse(&format!("https://{authority}{target}")).map_err(|error| {
        Failure::usage(format!("a URL is not valid ({error}); is a value with spaces unquoted?"))
    })?;
    Ok((url, target))
}

impl Group {
    /// The request that curl would make of `url` with these flags, less the framing headers.
    pub fn request(&self, url: &str) -> Result<Request, Failure> {
        if self.has("insecure") {
            return Err(Failure::usage(
                "-k is refused: the site's certificate is what a proof rests on. \
                 For a private root, give --cacert FILE",
            ));
        }
        if self.has("form") {
            return Err(Failure::usage(
                "-F is not supported; send the multipart body with --data-binary @FILE",
            ));
        }
        let (url, mut target) = parse_url(url)?;
        let mut body = self.body()?;
        if let Some(query) = body.take_if(|_| self.has("get")) {
            target.push(if target.contains('?') { '&' } else { '?' });
            target.extend(percent_encoding::percent_encode(&query, NOT_IN_TARGET));
        }
        let method = match self.method()? {
            Some(method) => method,
            None if body.is_some() => "POST",
            None => "GET",
        };
        let mut request = Request::new(method, url.origin().ascii_serialization() + &target);
        (request.headers, request.body) = (self.headers(&url, body.is_some())?, body);
        Ok(request)
    }

    fn body(&self) -> Result<Option<Vec<u8>>, Failure> {
        let read = |path: &[u8]| {
            read_bytes(Path::new(&*String::from_utf8_lossy(path))).map_err(Failure::usage)
        };
        let mut body: Option<Vec<u8>> = None;
        for (name, value) in &self.0 {
            let piece = match (*name, value.as_encoded_bytes()) {
                ("data", [b'@', path @ ..]) => {
                    read(path)?.into_iter().filter(|byte| !b"\r\n".contains(byte)).collect()
                }
                ("data-binary" | "json", [b'@', path @ ..]) => read(path)?,
                ("data" | "data-raw" | "data-binary" | "json", data) => data.to_vec(),
                ("data-urlencode", data) => {
                    let find = |mark| data.iter().position(|&byte| byte == mark);
                    let (key, text) = match (find(b'='), find(b'@')) {
                        (Some(at), _) => (&data[..at], data[at + 1..].to_vec()),
                        (None, Some(at)) => (&data[..at], read(&data[at + 1..])?),
                        (None, None) => (&data[..0], data.to_vec()),
                    };
                    let text: String = url::form_urlencoded::byte_serialize(&text).collect();
                    let equals = if key.is_empty() { "" } else { "=" };
                    [key, equals.as_bytes(), text.as_bytes()].concat()
                }
                _ => continue,
            };
            match &mut body {
                Some(body) if *name == "json" => body.extend(piece),
                Some(body) => body.extend([b'&'].into_iter().chain(piece)),
                None => body = Some(piece),
            }
        }
        Ok(body)
    }

    /// The headers of `-H`, then those that other flags set or imply. `-H` replaces only the implied.
    fn headers(&self, url: &Url, has_body: bool) -> Result<Vec<(String, String)>, Failure> {
        let mut given = Vec::new();
        for header in self.values("header")? {
            let Some(path) = header.strip_prefix('@') else {
                given.push(parse_header(header)?);
                continue;
            };
            let text = read_text(Path::new(path)).map_err(Failure::usage)?;
            for line in text.lines().filter(|line| !line.trim().is_empty()) {
                given.push(parse_header(line)?);
            }
        }
        let json = self.has("json").then_some("application/json");
        let form = has_body.then_some("application/x-www-form-urlencoded");
        let text = |flag| Ok::<_, Failure>(self.only(flag)?.map(String::from));
        let cookies = cookies::header(&self.values("cookie")?, url, jurat_net::unix_time())?;
        // Each header's name, the value that a flag gives it, and the value that it has otherwise.
        let others = [
            ("Authorization", self.authorization(url)?, None),
            ("User-Agent", text("user-agent")?, Some("jurat")),
            ("Accept", None, Some(json.unwrap_or("*/*"))),
            ("Referer", text("referer")?, None),
            ("Cookie", cookies, None),
            ("Content-Type", None, json.or(form)),
        ];
        for (name, set, implied) in others {
            match (given.iter_mut().find(|(other, _)| other.eq_ignore_ascii_case(name)), set) {
                (None, set) => {
                    let value = set.or(implied.map(String::from));
                    given.push((name.into(), value.filter(|value| !value.is_empty())));
                }
                (Some((_, Some(first))), Some(more)) if name == "Cookie" => {
                    first.extend(["; ", &more]);
                }
                (Some((_, own)), Some(set)) if own.as_deref().unwrap_or_default() != set => {
                    let message = format!("both -H and another flag set {name}; keep one");
                    return Err(Failure::usage(message));
                }
                (Some(_), _) => {}
            }
        }
        Ok(given.into_iter().filter_map(|(name, value)| Some((name, value?))).collect())
    }

    fn authorization(&self, url: &Url) -> Result<Option<String>, Failure> {
        let logins = [self.has("oauth2-bearer"), self.has("user"), !url.username().is_empty()];
        if logins.iter().filter(|given| **given).count() > 1 {
            return Err(Failure::usage(
                "give only one of -u, --oauth2-bearer and a user name in the URL",
            ));
        }
        if let Some(token) = self.only("oauth2-bearer")? {
            return Ok(Some(format!("Bearer {token}")));
        }
        let credentials: Vec<u8> = match self.only("user")? {
            Some(user) if user.contains(':') => user.into(),
            Some(_) => return Err(Failure::usage("-u takes USER:PASSWORD")),
            None if url.username().is_empty() => return Ok(None),
            None => {
                let password = url.password().unwrap_or_default();
                percent_decode_str(&format!("{}:{password}", url.username())).collect()
            }
        };
        Ok(Some(format!("Basic {}", BASE64_STANDARD.encode(credentials))))
    }
}

/// As in curl, `Name:` removes a header and `Name;` sends it empty.
fn parse_header(line: &str) -> Result<(String, Option<String>), Failure> {
    match (line.split_once(':'), line.trim().strip_suffix(';')) {
        (Some((name, value)), _) if !name.trim().is_empty() => {
            let value = value.trim_matches([' ', '\t']);
            Ok((name.trim().into(), (!value.is_empty()).then(|| value.into())))
        }
        (None, Some(name)) => Ok((name.into(), Some(String::new()))),
        _ => Err(Failure::usage("a header is not of the form 'Name: value'")),
    }
}
