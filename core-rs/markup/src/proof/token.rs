//! What the tokenizer says of one hidden byte.

use jurat_circuits::stream::{Signal, Step, Symbol};

/// What one byte is to the page. Where a signal is never used, its gates are dropped.
#[derive(Clone)]
pub(super) struct Token<'a> {
    pub byte: Symbol<'a>,
    pub is_html: bool,
    /// The first byte of a tag's name.
    pub starts_tag: Signal<'a>,
    pub in_name: Signal<'a>,
    /// The byte after a tag's name.
    pub ends_name: Signal<'a>,
    /// The first byte of an attribute's name.
    pub starts_attribute: Signal<'a>,
    /// The byte after an attribute's name.
    pub ends_attribute_name: Signal<'a>,
    /// The first byte of a value, or the quote that ends an empty one.
    pub starts_value: Signal<'a>,
    pub in_value: Signal<'a>,
    /// The byte after a value.
    pub ends_value: Signal<'a>,
    /// The `>` of a tag.
    pub ends_tag: Signal<'a>,
    /// Whether the tag is an end tag, from its `>` back to its name.
    pub is_end_tag: Signal<'a>,
    /// The `>` of `/>`.
    pub self_closes: Signal<'a>,
    /// The `<` of a tag or a comment, or a bare one.
    pub starts_markup: Signal<'a>,
    /// The byte after a `<` that starts nothing.
    pub follows_bare_bracket: Signal<'a>,
    /// It shows that a `<` started a comment or its like.
    pub starts_comment: Signal<'a>,
    /// Text, also where it is hidden.
    pub is_text: Signal<'a>,
    /// In XML: inside a CDATA section.
    pub in_cdata: Signal<'a>,
    /// In XML: it shows that a `]` of a CDATA section was text, and not the section's end.
    pub follows_dropped_bracket: Signal<'a>,
    pub hiding: Hiding<'a>,
}

/// Where one byte stands among the elements that hide things.
#[derive(Clone)]
pub(super) struct Hiding<'a> {
    /// It lies in none.
    pub is_visible: Signal<'a>,
    /// In a script outside templates, up to the name of its end tag.
    pub in_script: Signal<'a>,
    /// The `>` after which bytes are visible again.
    pub ends: Signal<'a>,
    /// The `>` of a visible `br`.
    pub breaks_line: Signal<'a>,
}

impl<'a> Hiding<'a> {
    pub fn nothing(step: &'a Step) -> Self {
        let no = step.constant(false);
        Self { is_visible: !no, in_script: no, ends: no, breaks_line: no }
    }
}
