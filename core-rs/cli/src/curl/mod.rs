//! curl's request flags, so that a browser's "Copy as cURL" can be pasted.

mod cookies;
mod request;

use std::ffi::OsString;

use clap::{ArgAction, ArgMatches, Args, value_parser};

pub use self::request::parse_url;
use crate::failure::Failure;

/// One flag that belongs to the requests between two `--next`: its name, its letter, the name of its
/// value if it takes one, and its help. With no help it is left out of `--help`.
type Flag = (&'static str, Option<char>, &'static str, &'static str);

const REQUEST_FLAGS: &[Flag] = &[
    ("request-method", Some('X'), "METHOD", "The method [default: GET, or POST with data]"),
    ("header", Some('H'), "NAME: VALUE", "A header, or @FILE with one on each line"),
    ("cookie", Some('b'), "COOKIES|FILE", "'name=value; ...', or a cookies.txt file"),
    ("data", Some('d'), "DATA", "Body data, or @FILE without its line breaks"),
    ("data-raw", None, "DATA", "Body data, in which @ means nothing"),
    ("data-binary", None, "DATA", "Body data, or @FILE as it is"),
    ("data-urlencode", None, "DATA", "Body data to percent-encode, as [NAME=]TEXT"),
    ("json", None, "DATA", "A JSON body, or @FILE"),
    ("get", Some('G'), "", "Put the data into the query"),
    ("head", Some('I'), "", "Send HEAD"),
    ("user", Some('u'), "USER:PASSWORD", "Basic authentication"),
    ("user-agent", Some('A'), "TEXT", "The User-Agent header"),
    ("referer", Some('e'), "URL", "The Referer header"),
    ("next", Some(':'), "", "Start another request, with flags and selectors of its own"),
    ("site", None, "HOST", "Send these flags only to this one of a template's hosts"),
    ("url", None, "URL", ""),
    ("oauth2-bearer", None, "TOKEN", ""),
    // Refused, with the reason.
    ("insecure", Some('k'), "", ""),
    ("form", Some('F'), "DATA", ""),
    // Accepted, and without effect here.
    ("compressed", None, "", ""),
    ("fail", Some('f'), "", ""),
    ("globoff", Some('g'), "", ""),
    ("http1.1", None, "", ""),
    ("http2", None, "", ""),
    ("include", Some('i'), "", ""),
    ("location", Some('L'), "", ""),
    ("path-as-is", None, "", ""),
    ("show-error", Some('S'), "", ""),
    ("verbose", Some('v'), "", ""),
];

const SELECTOR_FLAGS: &[Flag] = &[
    ("reveal", None, "SELECTOR", "Show a value, such as '$.owner.name' or 'css:#balance'"),
    ("claim", None, "CLAIM", "Prove a fact about a hidden value, such as '$.balance >= 10000'"),
    ("commit", None, "SELECTOR", "Commit to a hidden value, for `jurat present`"),
    (
        "pseudonym",
        None,
        "SELECTOR",
        "Give the audience a lasting name for a hidden value, such as '$.id'",
    ),
    ("tie", None, "NAME=SELECTOR", "Prove that all hidden values with this NAME are equal"),
    ("hide", None, "SELECTOR", "Hide a part of the request, such as 'request:path:2'"),
    ("status", None, "N", "Accept only an answer with this status [default: any of 200 to 299]"),
];

/// The flags between two `--next`, in the order in which they were given.
#[derive(Default)]
pub struct Group(Vec<(&'static str, OsString)>);

impl Group {
    fn has(&self, name: &str) -> bool {
        self.0.iter().any(|(flag, _)| *flag == name)
    }

    /// Every value of one flag.
    pub fn values(&self, name: &str) -> Result<Vec<&str>, Failure> {
        let values = self.0.iter().filter(|(flag, _)| *flag == name);
        values
            .map(|(_, value)| value.to_str())
            .collect::<Option<_>>()
            .ok_or_else(|| Failure::usage(format!("the value of --{name} is not valid UTF-8")))
    }

    /// The value of a flag that takes one. curl would let a second replace the first in silence.
    fn only(&self, name: &str) -> Result<Option<&str>, Failure> {
        let mut values = self.values(name)?;
        values.dedup();
        match values[..] {
            [_, _, ..] => Err(Failure::usage(format!("--{name} is given twice; keep one"))),
            _ => Ok(values.pop()),
        }
    }

    /// The method, if a flag names it.
    pub fn method(&self) -> Result<Option<&str>, Failure> {
        match (self.only("request-method")?, self.has("head")) {
            (None | Some("HEAD"), true) => Ok(Some("HEAD")),
            (Some(_), true) => Err(Failure::usage("-X and -I name different methods; keep one")),
            (method, false) => Ok(method),
        }
    }

    /// The values of `--status`, each of which may list several between commas.
    pub fn statuses(&self) -> Result<Vec<u16>, Failure> {
        let given = self.values("status")?.into_iter().flat_map(|list| list.split(','));
        given
            .map(|status| status.trim().parse())
            .collect::<Result<_, _>>()
            .map_err(|_| Failure::usage("--status takes a number, such as 404"))
    }

    /// The URLs, without the word `curl` that a pasted command starts with.
    pub fn urls(&self) -> Result<Vec<&str>, Failure> {
        let mut urls = self.values("url")?;
        urls.retain(|url| !matches!(*url, "curl" | "curl.exe"));
        Ok(urls)
    }

    /// Whether the user gave a URL, even one that cannot be read.
    pub fn has_urls(&self) -> bool {
        !self.urls().is_ok_and(|urls| urls.is_empty())
    }

    /// The host to which alone these flags apply.
    pub fn site(&self) -> Result<Option<&str>, Failure> {
        self.only("site")
    }

    /// Whether any flag gives a header or a body that could log the user in.
    pub fn may_log_in(&self) -> bool {
        let is_secret = |flag: &str| {
            ["header", "cookie", "user", "oauth2-bearer", "referer", "json"].contains(&flag)
                || flag.starts_with("data")
        };
        self.0.iter().any(|(flag, _)| is_secret(flag))
    }

    /// Whether any flag chooses what to disclose.
    pub fn has_selectors(&self) -> bool {
        SELECTOR_FLAGS.iter().any(|(name, ..)| self.has(name))
    }
}

/// Whether this is a method, which curl takes after `--request` and Jurat only after `-X`.
pub fn is_method(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_alphabetic())
}

/// All groups. There is at least one. It is not derived, since the order of flags matters.
pub struct Groups(pub Vec<Group>);

impl Args for Groups {
    fn augment_args(command: clap::Command) -> clap::Command {
        let arg = |&(name, short, value, help): &Flag, heading| {
            let arg = clap::Arg::new(name)
                .long(name)
                .short(short)
                .help(help)
                .hide(help.is_empty())
                .help_heading(heading)
                .action(ArgAction::Append)
                .value_parser(value_parser!(OsString));
            match value {
                "" => arg.num_args(0).default_missing_value(""),
                _ => arg.value_name(value).allow_hyphen_values(true),
            }
        };
        let urls = clap::Arg::new("urls")
            .value_name("URL")
            .help("What to fetch. Several URLs of one site make one attestation")
            .action(ArgAction::Append)
            .value_parser(value_parser!(OsString));
        command
            .arg(urls)
            .args(SELECTOR_FLAGS.iter().map(|flag| arg(flag, "What to disclose")))
            .args(REQUEST_FLAGS.iter().map(|flag| arg(flag, "The request, as in curl")))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Groups {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut given = Vec::new();
        for id in REQUEST_FLAGS.iter().chain(SELECTOR_FLAGS).map(|flag| flag.0).chain(["urls"]) {
            let name = if id == "urls" { "url" } else { id };
            let positions = matches.indices_of(id).into_iter().flatten();
            let values = matches.get_many::<OsString>(id).into_iter().flatten();
            given.extend(positions.zip(values).map(|(at, value)| (at, name, value.clone())));
        }
        given.sort_by_key(|&(position, ..)| position);
        let groups = given.split(|(_, name, _)| *name == "next").map(|flags| {
            Group(flags.iter().map(|(_, name, value)| (*name, value.clone())).collect())
        });
        Ok(Self(groups.collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|groups| *self = groups)
    }
}

#[cfg(test)]
mod tests;
