//! Reads JSON as JavaScript does, so that a program in any language sees the values that were checked.
//!
//! Left to itself, serde takes a list for a struct and an object for a name, tells `1.0` from `1`, and in some
//! builds reads the text under a magic key as JSON.

use std::cell::Cell;
use std::{fmt, ptr};

use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{
    self, DeserializeOwned, DeserializeSeed, Deserializer, Error as _, IntoDeserializer, MapAccess,
    SeqAccess, Visitor,
};
use serde_json::value::Index;
use serde_json::{Error, Map, Value};

/// The greatest integer that every JSON parser reads exactly.
pub const MAX_INTEGER: u64 = (1 << 53) - 1;

/// What a repeated member of an object means.
#[derive(Clone, Copy, PartialEq)]
pub enum Repeats {
    /// As RFC 7515 and RFC 7517 allow.
    LastCounts,
    Refused,
}

/// The most values in one document. A parsed value takes many times the memory of its text. The
/// largest attestation, with every list at its limit, has under 300,000.
pub const MAX_VALUES: usize = 1 << 19;

pub fn parse(text: &[u8], repeats: Repeats) -> Result<Value, Error> {
    parse_counting(text, repeats, &Cell::new(MAX_VALUES))
}

/// Takes one from `left` for each value, and fails when that reaches 0.
pub fn parse_counting(text: &[u8], repeats: Repeats, left: &Cell<usize>) -> Result<Value, Error> {
    Reader { repeats, left, fault: None }.read(text)
}

/// Gives parsed JSON its type.
pub fn typed<T: DeserializeOwned>(json: &Value) -> Result<T, Error> {
    T::deserialize(Strict(json, &Cell::new(json)))
}

/// [`typed`], with the line of a fault in the `text` that `json` was parsed from.
///
/// Only a parser knows lines. Giving it the type would compile each type's reader a second time, so it
/// reads the text again and stops at the value that failed.
pub fn typed_with_line<T: DeserializeOwned>(json: &Value, text: &str) -> Result<T, Error> {
    let reached = Cell::new(ptr::from_ref(json));
    T::deserialize(Strict(json, &reached)).map_err(|cause| {
        let fault = Some(Fault { here: json, at: reached.get(), cause: &cause });
        let reader = Reader { repeats: Repeats::Refused, left: &Cell::new(MAX_VALUES), fault };
        reader.read(text.as_bytes()).err().unwrap_or(cause)
    })
}

/// For a member that may hold any JSON.
pub fn any<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Value>, D::Error> {
    let reader = Reader { repeats: Repeats::Refused, left: &Cell::new(MAX_VALUES), fault: None };
    Ok(Some(reader.deserialize(from)?).filter(|json| !json.is_null()))
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    repeats: Repeats,
    left: &'a Cell<usize>,
    fault: Option<Fault<'a>>,
}

/// An error to raise at one value of a text that was parsed before.
#[derive(Clone, Copy)]
struct Fault<'a> {
    /// What the text that is being read was parsed to.
    here: &'a Value,
    at: *const Value,
    cause: &'a Error,
}

impl Reader<'_> {
    fn read(self, text: &[u8]) -> Result<Value, Error> {
        let mut parser = serde_json::Deserializer::from_slice(text);
        let json = self.deserialize(&mut parser)?;
        parser.end().map(|()| json)
    }

    /// The reader of one element or member.
    fn inner(self, index: impl Index) -> Self {
        let fault =
            self.fault.and_then(|fault| Some(Fault { here: fault.here.get(index)?, ..fault }));
        Self { fault, ..self }
    }
}

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Value, D::Error> {
        self.left.set(self.left.get().saturating_sub(1));
        if self.left.get() == 0 {
            return Err(D::Error::custom("it holds too many values"));
        }
        match self.fault {
            Some(Fault { here, at, cause }) if ptr::eq(here, at) => Err(D::Error::custom(cause)),
            _ => from.deserialize_any(self),
        }
    }
}

impl<'de> Visitor<'de> for Reader<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        let is_integer = value.fract() == 0.0 && value.abs() <= MAX_INTEGER as f64;
        Ok(if is_integer { (value as i64).into() } else { value.into() })
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut from: A) -> Result<Value, A::Error> {
        (0..)
            .map_while(|index: usize| from.next_element_seed(self.inner(index)).transpose())
            .collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut from: A) -> Result<Value, A::Error> {
        let mut members = Map::new();
        while let Some(name) = from.next_key::<String>()? {
            if self.repeats == Repeats::Refused && members.contains_key(&name) {
                let name = crate::text::quoted(&name);
                return Err(de::Error::custom(format!("the member {name} is repeated")));
            }
            let value = from.next_value_seed(self.inner(name.as_str()))?;
            members.insert(name, value);
        }
        Ok(members.into())
    }
}

/// A value, and a note of the one that is being read, where a fault then lies.
#[derive(Clone, Copy)]
struct Strict<'a>(&'a Value, &'a Cell<*const Value>);

impl<'a> Strict<'a> {
    /// Goes on to an element or a member, or after the last one, back to this value.
    fn enter(self, inner: Option<&'a Value>) -> Option<Self> {
        self.1.set(inner.unwrap_or(self.0));
        Some(Self(inner?, self.1))
    }
}

impl<'de> IntoDeserializer<'de, Error> for Strict<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

fn visit_object<'de, V: Visitor<'de>>(
    object: Strict<'de>,
    members: &'de Map<String, Value>,
    visitor: V,
) -> Result<V::Value, Error> {
    let mut members = members.iter();
    let members = std::iter::from_fn(move || {
        let (name, value) = members.next().unzip();
        name.map(String::as_str).zip(object.enter(value))
    });
    MapDeserializer::new(members).deserialize_any(visitor)
}

impl<'de> Deserializer<'de> for Strict<'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.0 {
            Value::Array(items) => {
                let mut items = items.iter();
                let items = std::iter::from_fn(move || self.enter(items.next()));
                SeqDeserializer::new(items).deserialize_any(visitor)
            }
            Value::Object(members) => visit_object(self, members, visitor),
            // `Value`'s own deserializer would compile each type's reader of lists and objects once more.
            Value::String(text) => visitor.visit_borrowed_str(text),
            Value::Number(number) => number.deserialize_any(visitor),
            Value::Bool(value) => visitor.visit_bool(*value),
            Value::Null => visitor.visit_unit(),
        }
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.0.as_u64() {
            Some(number) if number > MAX_INTEGER => {
                Err(Error::custom(format!("{number} is above {MAX_INTEGER}")))
            }
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.0.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self.0 {
            Value::Object(members) => visit_object(self, members, visitor),
            _ => Err(Error::custom("expected an object")),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        variants: &[&str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self.0.as_str() {
            Some(name) => visitor.visit_enum(name.into_deserializer()),
            None => Err(Error::custom(format!("expected one of {}", variants.join(", ")))),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 f32 f64 char str string bytes byte_buf unit unit_struct
        newtype_struct seq tuple tuple_struct map identifier
    }
}
