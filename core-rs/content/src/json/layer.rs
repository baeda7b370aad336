//! The escapes in which JSON can be wrapped, decoded in the clear. The proof has the same as circuits.

use zeroize::Zeroizing;

/// The entities that a proof decodes by name. Any other ends the JSON.
pub const ENTITIES: [(&str, u8); 5] =
    [("quot;", b'"'), ("amp;", b'&'), ("lt;", b'<'), ("gt;", b'>'), ("apos;", b'\'')];

/// One wrapping of a JSON document.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    /// The content of a JSON string, up to its closing quote.
    String,
    /// An attribute's value, with entities.
    Attribute,
    /// An element's text, with entities, up to the next tag.
    Text,
}

impl Layer {
    /// Decodes `source` as far as it can. Also gives the offset in `source` of each decoded byte, and
    /// last the offset at which it stopped.
    pub fn decode(self, source: &[u8]) -> (Zeroizing<Vec<u8>>, Vec<u32>) {
        let (mut bytes, mut offsets, mut at) =
            (Zeroizing::new(Vec::with_capacity(source.len())), Vec::new(), 0);
        while let Some(&byte) = source.get(at) {
            let escape = match (self, byte) {
                (Self::String, b'"') | (Self::Text, b'<') => None,
                (Self::String, b'\\') => json_escape(&source[at..]),
                (Self::Attribute | Self::Text, b'&') => entity(&source[at..]),
                _ => {
                    bytes.push(byte);
                    offsets.push(at as u32);
                    at += 1;
                    continue;
                }
            };
            let Some((character, len)) = escape else { break };
            bytes.extend(character.encode_utf8(&mut [0; 4]).bytes());
            offsets.resize(bytes.len(), at as u32);
            at += len;
        }
        offsets.push(at as u32);
        (bytes, offsets)
    }
}

/// The character that `source` starts with, and the length of its spelling.
fn json_escape(source: &[u8]) -> Option<(char, usize)> {
    let decode = |len: usize| {
        let character =
            serde_json::from_slice(&[b"\"", source.get(..len)?, b"\""].concat()).ok()?;
        Some((character, len))
    };
    [2, 6, 12].into_iter().find_map(decode)
}

fn entity(source: &[u8]) -> Option<(char, usize)> {
    let len = source.iter().take(12).position(|&byte| byte == b';')? + 1;
    let name = str::from_utf8(&source[1..len]).ok()?;
    let Some(number) = name.strip_prefix('#') else {
        return ENTITIES
            .iter()
            .find(|(known, _)| *known == name)
            .map(|(_, byte)| (char::from(*byte), len));
    };
    let (digits, radix) =
        number.strip_prefix(['x', 'X']).map_or((number, 10), |digits| (digits, 16));
    let code =
        u32::from_str_radix(digits.strip_suffix(';').filter(|it| !it.starts_with('+'))?, radix)
            .ok()?;
    // Browsers read these as other characters than the ones that they name.
    char::from_u32(code).filter(|_| code != 0 && !(0x80..0xa0).contains(&code)).map(|it| (it, len))
}
