//! What the targets share. An input's first byte chooses a case, and the rest is its [`parts`].

pub mod connection;
pub mod samples;
pub mod site;

use std::fmt::{Debug, Display};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::str::FromStr;

const SEPARATOR: &[u8] = b"\n--\n";

/// Cuts an input at each line of two dashes. Unlike lengths, these survive insertions.
pub fn parts(mut data: &[u8]) -> Vec<&[u8]> {
    let mut parts = Vec::new();
    while let Some(at) = position(data, SEPARATOR) {
        parts.push(&data[..at]);
        data = &data[at + SEPARATOR.len()..];
    }
    parts.push(data);
    parts
}

/// The first `N` parts. Missing ones are empty.
pub fn first_parts<const N: usize>(data: &[u8]) -> [&[u8]; N] {
    let parts = parts(data);
    std::array::from_fn(|index| parts.get(index).copied().unwrap_or_default())
}

/// The first `N` parts as text.
pub fn texts<const N: usize>(data: &[u8]) -> [String; N] {
    first_parts(data).map(|part| String::from_utf8_lossy(part).into())
}

pub fn position(data: &[u8], needle: &[u8]) -> Option<usize> {
    data.windows(needle.len()).position(|window| window == needle)
}

/// The input that starts with `choices` and goes on with these parts.
pub fn seed(choices: &[u8], parts: &[impl AsRef<[u8]>]) -> Vec<u8> {
    let parts: Vec<&[u8]> = parts.iter().map(AsRef::as_ref).collect();
    [choices, &parts.join(SEPARATOR)].concat()
}

/// `bytes` with some overwritten. Each three of `edits` are an offset, which wraps around, and a byte.
pub fn mutated(bytes: &[u8], edits: &[u8]) -> Vec<u8> {
    let mut edited = bytes.to_vec();
    for &[high, low, byte] in edits.as_chunks().0.iter().filter(|_| !bytes.is_empty()) {
        edited[usize::from(u16::from_be_bytes([high, low])) % bytes.len()] = byte;
    }
    edited
}

/// Writes the seeds to the folder that `JURAT_FUZZ_CORPUS` names, before the fuzzer reads it.
pub fn plant(seeds: fn() -> Vec<Vec<u8>>) {
    let Some(folder) = std::env::var_os("JURAT_FUZZ_CORPUS") else { return };
    for (index, seed) in seeds().iter().enumerate() {
        std::fs::write(Path::new(&folder).join(format!("seed-{index}")), seed).unwrap();
    }
}

/// True of one input in `odds`, and not of its mutations: the fuzzer cannot settle on slow paths.
pub fn rarely(data: &[u8], odds: u64) -> bool {
    let mut hasher = DefaultHasher::new();
    data.hash(&mut hasher);
    hasher.finish().is_multiple_of(odds)
}

/// Parses `text`, and checks that what is printed of the value parses to the same value.
pub fn reprinted<T>(text: &str) -> Option<T>
where
    T: FromStr<Err: Debug> + Display + PartialEq + Debug,
{
    let value: T = text.parse().ok()?;
    let printed = value.to_string();
    let again = printed.parse::<T>();
    assert_eq!(again.as_ref().ok(), Some(&value), "{text:?} is printed as {printed:?}: {again:?}");
    Some(value)
}

/// Text that is shown to a person must not be able to drive a terminal.
pub fn assert_printable(text: &impl Display) {
    let text = text.to_string();
    assert_eq!(jurat_attestation::printable(&text), text);
}

/// A request from its text: `METHOD URL`, then a header on each line, a blank line and the body.
pub fn request(text: &str) -> jurat::Request {
    let (head, body) = text.split_once("\n\n").unwrap_or((text, ""));
    let pair = |line: &str, mark| {
        let (left, right) = line.split_once(mark).unwrap_or((line, ""));
        (left.to_owned(), right.to_owned())
    };
    let mut lines = head.split('\n');
    let (method, url) = pair(lines.next().unwrap_or_default(), ' ');
    let mut request = jurat::Request::new(method, url);
    request.headers = lines.map(|line| pair(line, ':')).collect();
    request.body = Some(body.into());
    request
}

/// A response with a Content-Length if `chunk_len` is 0, and otherwise in chunks and with a trailer.
pub fn response(content_type: &str, body: &[u8], chunk_len: u8) -> Vec<u8> {
    let head = format!("HTTP/1.1 200 OK\r\nContent-Type: {content_type}\r\nX-Total: 1,204.50\r\n");
    if chunk_len == 0 {
        return [format!("{head}Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat();
    }
    let mut response = format!("{head}Transfer-Encoding: chunked\r\n\r\n").into_bytes();
    for chunk in body.chunks(chunk_len.into()) {
        response.extend([format!("{:x}\r\n", chunk.len()).as_bytes(), chunk, b"\r\n"].concat());
    }
    [&response, &b"0\r\nDigest: 7\r\n\r\n"[..]].concat()
}
