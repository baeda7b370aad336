//! Reads JSON as JavaScript does, so that a program in any language sees the values that were checked.
//!
//! Left to itself, serde takes a list for a struct and an object for a name, tells `1.0` from `1`, and in some
//! builds reads the text under a magic key as JSON.

use std::{cell::Cell, fmt};

use serde::de::{
    self, DeserializeOwned, DeserializeSeed, Deserializer, Error as _, IntoDeserializer, MapAccess,
    SeqAccess, Visitor,
    value::{MapDeserializer, SeqDeserializer},
};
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
    let mut parser = serde_json::Deserializer::from_slice(text);
    let json = Reader { repeats, left }.deserialize(&mut parser)?;
    parser.end().map(|()| json)
}

/// Gives parsed JSON its type.
pub fn typed<T: DeserializeOwned>(json: &Value) -> Result<T, Error> {
    T::deserialize(Strict(json))
}

/// For a member that may hold any JSON.
pub fn any<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Value>, D::Error> {
    let reader = Reader { repeats: Repeats::Refused, left: &Cell::new(MAX_VALUES) };
    Ok(Some(reader.deserialize(from)?).filter(|json| !json.is_null()))
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    repeats: Repeats,
    left: &'a Cell<usize>,
}

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Value, D::Error> {
        self.left.set(self.left.get().saturating_sub(1));
        if self.left.get() == 0 {
            return Err(D::Error::custom("it holds too many values"));
        }
        from.deserialize_any(self)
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
        std::iter::from_fn(|| from.next_element_seed(self).transpose()).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut from: A) -> Result<Value, A::Error> {
        let mut members = Map::new();
        while let Some(name) = from.next_key::<String>()? {
            if self.repeats == Repeats::Refused && members.contains_key(&name) {
                let name = crate::text::quoted(&name);
                return Err(de::Error::custom(format!("the member {name} is repeated")));
            }
            members.insert(name, from.next_value_seed(self)?);
        }
        Ok(members.into())
    }
}

struct Strict<'a>(&'a Value);

impl<'de> IntoDeserializer<'de, Error> for Strict<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

fn visit_object<'de, V: Visitor<'de>>(
    members: &'de Map<String, Value>,
    visitor: V,
) -> Result<V::Value, Error> {
    let members = members.iter().map(|(name, value)| (name.as_str(), Strict(value)));
    MapDeserializer::new(members).deserialize_any(visitor)
}

impl<'de> Deserializer<'de> for Strict<'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.0 {
            Value::Array(items) => {
                SeqDeserializer::new(items.iter().map(Strict)).deserialize_any(visitor)
            }
            Value::Object(members) => visit_object(members, visitor),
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
            Value::Object(members) => visit_object(members, visitor),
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
