//! Which elements end which, after the HTML standard's tree construction.

pub(crate) const HEADINGS: &[&str] = &["h1", "h2", "h3", "h4", "h5", "h6"];

pub(crate) fn is_void(name: &str) -> bool {
    matches!(
        name,
        "area"
            | "base"
            | "br"
            | "col"
            | "embed"
            | "hr"
            | "img"
            | "input"
            | "link"
            | "meta"
            | "param"
            | "source"
            | "track"
            | "wbr"
    )
}

pub(crate) fn belongs_in_head(name: &str) -> bool {
    matches!(
        name,
        "base" | "link" | "meta" | "noscript" | "script" | "style" | "template" | "title"
    )
}

/// Whether a start tag ends an open paragraph.
pub(crate) fn is_block(name: &str) -> bool {
    HEADINGS.contains(&name)
        || matches!(
            name,
            "address"
                | "article"
                | "aside"
                | "blockquote"
                | "center"
                | "dd"
                | "details"
                | "dialog"
                | "dir"
                | "div"
                | "dl"
                | "dt"
                | "fieldset"
                | "figcaption"
                | "figure"
                | "footer"
                | "form"
                | "header"
                | "hgroup"
                | "hr"
                | "li"
                | "main"
                | "menu"
                | "nav"
                | "ol"
                | "p"
                | "pre"
                | "search"
                | "section"
                | "summary"
                | "table"
                | "ul"
        )
}

/// Whether only its own end tag, or a table's tags, can end an element from within.
pub(crate) fn is_boundary(name: &str) -> bool {
    matches!(name, "table" | "td" | "th" | "caption" | "template" | "object" | "marquee")
}

/// Whether the end tag of an inline element stops at this one.
pub(crate) fn is_special(name: &str) -> bool {
    is_block(name)
        || is_boundary(name)
        || table_level(name).is_some()
        || matches!(name, "button" | "select")
}

/// Whether a list item can end an earlier one across this element.
pub(crate) fn hides_list_items(name: &str) -> bool {
    is_special(name) && !matches!(name, "address" | "div" | "p")
}

/// How deep in a table an element lies.
pub(crate) fn table_level(name: &str) -> Option<u8> {
    match name {
        "table" => Some(0),
        "thead" | "tbody" | "tfoot" | "caption" | "colgroup" => Some(1),
        "tr" | "col" => Some(2),
        "td" | "th" => Some(3),
        _ => None,
    }
}

/// Whether a part of a table can lie in `container`, perhaps with implied elements in between.
pub(crate) fn fits_in_table(part: &str, container: &str) -> bool {
    match container {
        "table" | "template" => true,
        "thead" | "tbody" | "tfoot" => matches!(part, "tr" | "td" | "th"),
        "tr" => matches!(part, "td" | "th"),
        "colgroup" => part == "col",
        _ => false,
    }
}

/// The elements that are implied between a part of a table and its container.
pub(crate) fn implied_in_table(part: &str, container: &str) -> &'static [&'static str] {
    match (part, container) {
        ("td" | "th", "table") => &["tbody", "tr"],
        ("td" | "th", "thead" | "tbody" | "tfoot") => &["tr"],
        ("tr", "table") => &["tbody"],
        ("col", "table") => &["colgroup"],
        _ => &[],
    }
}

/// Whether `name` may omit its end tag when `parent` ends.
pub(crate) fn ends_with_parent(name: &str, parent: &str) -> bool {
    let ends_page = matches!(parent, "body" | "html");
    match name {
        "li" => matches!(parent, "ul" | "ol" | "menu"),
        "dd" | "dt" => matches!(parent, "dl" | "div"),
        "option" | "optgroup" => matches!(parent, "select" | "optgroup" | "datalist"),
        "p" => ends_page || (is_special(parent) && !matches!(parent, "form" | "hr" | "col")),
        _ => {
            matches!((table_level(name), table_level(parent)), (Some(inner), Some(outer)) if outer < inner)
        }
    }
}
