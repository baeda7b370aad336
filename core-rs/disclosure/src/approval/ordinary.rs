//! The values of always-open headers that say nothing about a user, and so need no approval.
//!
//! Each list is one string of words between spaces.

use encoding_rs::Encoding;

const CODINGS: &str = "aws-chunked br chunked compress dcb dcz deflate gzip identity none \
    x-compress x-gzip zstd";
/// Labels that servers send, besides those of the WHATWG Encoding Standard.
const OTHER_CHARSETS: &str = "binary cp850 cp932 latin-1 utf-32 utf-32be utf-32le utf8mb4 utf_8";

const APPLICATION_SUBTYPES: &str = "cbor csv dns-json dns-message ecmascript graphql grpc grpc-web \
    grpc-web-text gzip hjson ion java-archive javascript jose json json-rpc json-seq json5 jsonl \
    jsonlines jsonp jwt mbox mp4 msgpack msword n-quads n-triples ndjson octet-stream ogg \
    pem-certificate-chain pdf pgp-keys pgp-signature pkcs7-mime pkcs7-signature pkix-cert pkix-crl \
    postscript protobuf rtf sql text toml trig wasm x-amz-json-1.0 x-amz-json-1.1 x-bzip2 x-csv \
    x-gzip x-javascript x-json x-jsonlines x-msgpack x-ndjson x-ofx x-pem-file x-protobuf x-qfx \
    x-sh x-tar x-www-form-urlencoded x-x509-ca-cert x-yaml x-zip-compressed xml xml-dtd yaml zip \
    zlib zstd";
const TEXT_SUBTYPES: &str = "cache-manifest calendar comma-separated-values css csv directory \
    ecmascript enriched event-stream html javascript json jsonl markdown n3 plain richtext rtf \
    tab-separated-values turtle uri-list vcard vtt x-component x-csv x-gwt-rpc x-javascript x-json \
    x-markdown x-vcard x-yaml xml xsl yaml";
const MEDIA_SUBTYPES: &str = "3gpp aac apng avif bmp collection flac gif heic heif jp2 jpeg jpg jxl \
    midi mp2t mp3 mp4 mpeg ogg opus otf png quicktime sfnt tiff ttf wav webm webp woff woff2 x-icon \
    x-msvideo x-wav";
const MESSAGE_SUBTYPES: &str = "alternative byteranges form-data http mixed related rfc822";
/// They say how a subtype is written, as in `application/hal+json`.
const SUFFIXES: &str = "cbor json json-seq jwt proto xml yaml zip";

/// Parameters whose value is one of a few fixed words.
const FIXED_PARAMETERS: &str = "delsp=no delsp=yes format=fixed format=flowed format=json \
    header=absent header=present ieee754compatible=false ieee754compatible=true metadata=full \
    metadata=minimal metadata=none odata.metadata=full odata.metadata=minimal odata.metadata=none \
    odata.streaming=false odata.streaming=true odata=fullmetadata odata=minimalmetadata \
    odata=nometadata odata=verbose streaming=false streaming=true type=entry type=feed \
    variant=commonmark variant=gfm";
const VERSION_PARAMETERS: &str = "api-version level qs v ver version x-api-version";

/// Words after a status, without their spaces.
const REASONS: &str = "accepted badgateway badrequest conflict continue created earlyhints \
    forbidden found gone internalservererror methodnotallowed movedpermanently movedtemporarily \
    nocontent notfound notmodified ok permanentredirect processing seeother serviceunavailable \
    temporaryredirect toomanyrequests unauthorized 200";

fn lists(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

pub fn is_reason(words: &[u8]) -> bool {
    let words = String::from_utf8_lossy(words).to_ascii_lowercase().replace(' ', "");
    words.is_empty() || lists(REASONS, &words)
}

/// The parts of an always-open header's value that are neither ordinary nor `expected`, in lower
/// case and without blanks or quotes. `name` is in lower case.
pub fn unusual_parts(name: &str, value: &str, expected: Option<&str>) -> Vec<String> {
    let parts_of = |value: &str| -> Vec<String> {
        let plain = value.to_ascii_lowercase().replace([' ', '\t', '"', '\''], "");
        plain.split([';', ',']).filter(|part| !part.is_empty()).map(String::from).collect()
    };
    let mut parts = parts_of(value);
    match name {
        "content-length" => parts.clear(),
        "content-type" => {
            let expected = expected.map(parts_of).unwrap_or_default();
            parts.retain(|part| {
                !(is_media_type(part) || is_parameter(part) || expected.contains(part))
            });
        }
        // Some servers put their charset here.
        _ => parts.retain(|part| !lists(CODINGS, part) && !is_charset(part)),
    }
    parts
}

fn is_charset(label: &str) -> bool {
    Encoding::for_label(label.as_bytes()).is_some() || lists(OTHER_CHARSETS, label)
}

fn is_media_type(text: &str) -> bool {
    let Some((kind, subtype)) = text.split_once('/') else { return false };
    let known = match kind {
        "application" => APPLICATION_SUBTYPES,
        "text" => TEXT_SUBTYPES,
        "audio" | "font" | "image" | "model" | "video" => MEDIA_SUBTYPES,
        "message" | "multipart" => MESSAGE_SUBTYPES,
        _ => return false,
    };
    // A vendor's subtype names a format, which is the same for all its users.
    let is_name = subtype.len() <= 127
        && subtype.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-._".contains(&byte));
    let has_suffix = subtype.rsplit_once('+').is_some_and(|(_, suffix)| lists(SUFFIXES, suffix));
    lists(known, subtype) || (is_name && (has_suffix || subtype.starts_with("vnd.")))
}

fn is_parameter(text: &str) -> bool {
    match text.split_once('=') {
        Some(("charset" | "encoding", label)) => label.is_empty() || is_charset(label),
        Some((name, value)) if lists(VERSION_PARAMETERS, name) => is_version(value),
        Some(_) => lists(FIXED_PARAMETERS, text),
        None => is_charset(text),
    }
}

/// Such as `2`, `v1.0` or `2024-06-01`. A longer number could be somebody's id.
fn is_version(text: &str) -> bool {
    let numbers = || text.strip_prefix('v').unwrap_or(text).split(['.', '-']);
    numbers().count() <= 3
        && numbers().all(|it| (1..=4).contains(&it.len()) && it.bytes().all(|b| b.is_ascii_digit()))
}
