//! What a start tag passes or fails by itself. The proof has the same tests as a circuit.

use memchr::memmem;

/// Names are in lower case in HTML. Values are in the page's charset.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Test {
    /// With `in_any_namespace`, a prefix and a colon may come first.
    Name {
        name: Vec<u8>,
        in_any_namespace: bool,
    },
    Attribute(AttributeTest),
    Not(Box<Test>),
    All(Vec<Test>),
    Any(Vec<Test>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct AttributeTest {
    pub name: Vec<u8>,
    pub operator: Operator,
    /// In lower case if case is ignored. Only [`Operator::Present`] and [`Operator::Equals`] take an
    /// empty one.
    pub value: Vec<u8>,
    pub ignores_case: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Present,
    Equals,
    HasWord,
    StartsWith,
    EndsWith,
    Contains,
}

impl Test {
    /// `attribute` gives the value of the tag's first attribute with a name.
    pub fn passes<'v>(&self, tag: &[u8], attribute: &dyn Fn(&[u8]) -> Option<&'v [u8]>) -> bool {
        match self {
            Self::Name { name, in_any_namespace } => {
                tag.strip_suffix(&name[..]).is_some_and(|prefix| {
                    prefix.is_empty() || (*in_any_namespace && prefix.ends_with(b":"))
                })
            }
            Self::Attribute(test) => attribute(&test.name).is_some_and(|value| test.passes(value)),
            Self::Not(inner) => !inner.passes(tag, attribute),
            Self::All(parts) => parts.iter().all(|part| part.passes(tag, attribute)),
            Self::Any(parts) => parts.iter().any(|part| part.passes(tag, attribute)),
        }
    }

    /// How many names and attributes it tests.
    pub fn size(&self) -> usize {
        match self {
            Self::Name { .. } | Self::Attribute(_) => 1,
            Self::Not(inner) => inner.size(),
            Self::All(parts) | Self::Any(parts) => parts.iter().map(Self::size).sum(),
        }
    }

    /// Otherwise the verifier can decide it from the tag's name.
    pub fn reads_attributes(&self) -> bool {
        match self {
            Self::Name { .. } => false,
            Self::Attribute(_) => true,
            Self::Not(inner) => inner.reads_attributes(),
            Self::All(parts) | Self::Any(parts) => parts.iter().any(Self::reads_attributes),
        }
    }
}

impl AttributeTest {
    fn passes(&self, value: &[u8]) -> bool {
        let lowered = self.ignores_case.then(|| value.to_ascii_lowercase());
        let (value, wanted) = (lowered.as_deref().unwrap_or(value), &self.value[..]);
        match self.operator {
            Operator::Present => true,
            Operator::Equals => value == wanted,
            Operator::HasWord => value.split(u8::is_ascii_whitespace).any(|word| word == wanted),
            Operator::StartsWith => value.starts_with(wanted),
            Operator::EndsWith => value.ends_with(wanted),
            Operator::Contains => memmem::find(value, wanted).is_some(),
        }
    }
}

/// Whether `name` is one of `names`, which have spaces between them.
pub(crate) fn is_named(name: &[u8], names: &str) -> bool {
    names.split(' ').any(|known| known.as_bytes() == name)
}
