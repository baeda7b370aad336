//! `-b`: cookies as text, or from a file in Netscape's format or of `Cookie:` lines.

use std::cmp::Reverse;
use std::path::Path;

use jurat_net::read_text;
use url::Url;
use zeroize::Zeroizing;

use crate::failure::Failure;

const QUOTES: [(&str, char); 6] =
    [("'", '\''), ("\"", '"'), ("$'", '\''), ("`", '`'), ("‘", '’'), ("“", '”')];

/// The value of the Cookie header for `url`.
pub fn header(sources: &[&str], url: &Url, now: u64) -> Result<Option<String>, Failure> {
    let mut pairs = Vec::new();
    for source in sources.iter().filter(|source| !source.is_empty()) {
        if source.contains('=') {
            pairs.push(unquoted(source).to_owned());
            continue;
        }
        let text = Zeroizing::new(read_text(Path::new(source)).map_err(Failure::usage)?);
        let found = from_file(&text, url, now);
        pairs.push(found.map_err(|cause| Failure::usage(format!("{source}: {cause}")))?);
    }
    Ok((!pairs.is_empty()).then(|| pairs.join("; ")))
}

fn from_file(text: &str, url: &Url, now: u64) -> Result<String, String> {
    let host = url.host_str().unwrap_or_default();
    let (mut found, mut expired) = (Vec::new(), false);
    for (index, line) in text.replace("\r\n", "\n").split(['\n', '\r']).enumerate() {
        let line = line.trim();
        let line = line.strip_prefix("#HttpOnly_").unwrap_or(line);
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        match (Entry::parse(line), pasted(line)) {
            (Some(entry), _) if !entry.is_for(host, url.path()) => {}
            (Some(entry), _) if entry.expires > 0.0 && entry.expires < now as f64 => expired = true,
            (Some(entry), _) => found.push((entry.path.len(), entry.pair)),
            (None, Some(pairs)) => found.push((0, pairs.into())),
            (None, None) => {
                return Err(format!(
                    "line {} is neither 'name=value' nor the seven fields of Netscape's format \
                     (domain, subdomains, path, secure, expiry, name, value)",
                    index + 1
                ));
            }
        }
    }
    match found.is_empty() {
        true if expired => Err(format!("its cookies for {host} have expired; log in again")),
        true => Err(format!("it holds no cookie for {host} and this path")),
        false => {
            // RFC 6265, section 5.4: longer paths come first.
            found.sort_by_key(|&(length, _)| Reverse(length));
            Ok(found.into_iter().map(|(_, pair)| pair).collect::<Vec<_>>().join("; "))
        }
    }
}

/// Without the quotes that a shell would have taken off, or that an editor has made of them.
fn unquoted(text: &str) -> &str {
    let text = text.trim();
    let inside = |(opening, closing): &(&str, char)| {
        text.strip_prefix(opening)?.strip_suffix(*closing).map(str::trim)
    };
    QUOTES.iter().find_map(inside).unwrap_or(text)
}

/// A line that was copied from a Cookie header, with or without the header's name.
fn pasted(line: &str) -> Option<&str> {
    let line = unquoted(line);
    let pairs = match line.split_once(':') {
        Some((name, pairs)) if name.eq_ignore_ascii_case("cookie") => unquoted(pairs),
        _ => line,
    };
    let (name, _) = pairs.split_once('=')?;
    let is_name = !name.is_empty()
        && !name.contains([' ', '\t', '"', ',', ';', '{'])
        && !QUOTES.iter().any(|(opening, _)| name.starts_with(opening));
    (is_name && !pairs.contains('\t')).then_some(pairs)
}

struct Entry<'a> {
    domain: String,
    subdomains: bool,
    path: &'a str,
    /// Unix seconds, which some exporters write with a fraction; 0 for a session cookie.
    expires: f64,
    pair: String,
}

impl<'a> Entry<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let fields: Vec<&str> = if line.contains('\t') {
            line.splitn(7, '\t').map(str::trim).collect()
        } else {
            // An editor has turned the tabs into spaces.
            line.split_whitespace().collect()
        };
        let [domain, subdomains, path, _secure, expires, name, ref value @ ..] = fields[..] else {
            return None;
        };
        Some(Self {
            domain: domain.trim_start_matches('.').to_ascii_lowercase(),
            subdomains: subdomains.to_ascii_lowercase().parse().ok()?,
            path,
            expires: if expires.is_empty() { 0.0 } else { expires.parse().ok()? },
            pair: format!("{name}={}", value.join(" ")),
        })
    }

    fn is_for(&self, host: &str, path: &str) -> bool {
        let on_host = host
            .strip_suffix(&self.domain)
            .is_some_and(|rest| rest.is_empty() || self.subdomains && rest.ends_with('.'));
        let on_path = path.strip_prefix(self.path).is_some_and(|rest| {
            rest.is_empty() || rest.starts_with('/') || self.path.ends_with('/')
        });
        on_host && on_path
    }
}

#[cfg(test)]
mod tests {
    use super::from_file;

    const JAR: &str = "# Netscape HTTP Cookie File\n\n\
        #HttpOnly_bank.example\tFALSE\t/\tTRUE\t0\tsession\tYWJj==\n\
        .bank.example\tTRUE\t/api\tTRUE\t2000.5\tempty\t\n\
        bank.example\tFALSE\t/\tTRUE\t999\told\t1\n\
        bank.example\tFALSE\t/ap\tTRUE\t0\tpath\t1\n\
        .ank.example\tTRUE\t/\tTRUE\t0\tsuffix\t1\n\
        old.example\tFALSE\t/\tTRUE\t999\told\t1\n";

    fn cookies(text: &str, host: &str) -> Result<String, String> {
        from_file(text, &format!("https://{host}/api/account").parse().unwrap(), 1000)
    }

    #[test]
    fn only_live_cookies_for_the_host_and_path_are_sent() {
        for text in [JAR, &JAR.replace('\n', "\r\n"), &JAR.replace('\t', "    ")] {
            assert_eq!(cookies(text, "bank.example").unwrap(), "empty=; session=YWJj==");
            assert_eq!(cookies(text, "www.bank.example").unwrap(), "empty=");
        }
    }

    #[test]
    fn a_pasted_header_is_read() {
        assert_eq!(cookies("Cookie: a=1; b=2\nc=3\n", "bank.example").unwrap(), "a=1; b=2; c=3");
    }

    #[test]
    fn quotes_around_pasted_cookies_are_not_sent() {
        for text in [
            "'sid=abc; b=c'",
            "\"sid=abc; b=c\"\r\n",
            "‘sid=abc; b=c’",
            "$'sid=abc; b=c'",
            "'Cookie: sid=abc; b=c'",
            "Cookie: 'sid=abc; b=c'",
        ] {
            assert_eq!(cookies(text, "bank.example").unwrap(), "sid=abc; b=c", "{text}");
        }
        assert_eq!(cookies("sid=\"abc\"", "bank.example").unwrap(), "sid=\"abc\"");
        assert!(cookies("'sid=abc; b=c", "bank.example").unwrap_err().starts_with("line 1 "));
        let url = "https://bank.example".parse().unwrap();
        assert_eq!(super::header(&["'sid=abc'"], &url, 0).unwrap().unwrap(), "sid=abc");
    }

    #[test]
    fn a_useless_file_says_why_without_quoting_it() {
        assert!(cookies(JAR, "old.example").unwrap_err().contains("expired"));
        assert!(cookies(JAR, "other.example").unwrap_err().contains("no cookie for other.example"));
        // Another site's cookie must not pass for a pasted header.
        for line in ["other.example\tTRUE\t/\tid\ts3cret==", "other.example,TRUE,/,id,s3cret=="] {
            let error = cookies(&format!("\n{line}"), "bank.example").unwrap_err();
            assert!(error.starts_with("line 2 ") && !error.contains("s3cret"), "{error}");
        }
    }
}
