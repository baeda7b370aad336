//! Whatever the prover locates is also put through the verifier's check.

mod charsets;
mod elements;
mod lying_prover;
mod oracle;
mod patterns;
mod suggestions;

use jurat_markup::{Checked, Error, Target, locate};

const HTML: Option<&str> = Some("text/html; charset=utf-8");

fn target(selector: &str) -> Target {
    match selector.split_once(':').unwrap() {
        ("css", css) => Target::Css(css.into()),
        (_, pattern) => {
            let (left, right) = pattern.split_once("{}").unwrap();
            Target::Text { left: left.into(), right: right.into() }
        }
    }
}

/// The attested selector, and what the verifier makes of the opened bytes.
fn prove(
    body: &[u8],
    content_type: Option<&str>,
    selector: &str,
) -> Result<(String, Checked), Error> {
    let located = locate(body, content_type, &target(selector))?;
    assert_eq!((located.left.end, located.value.end), (located.value.start, located.right.start));
    Ok((located.target.to_string(), located.check(body, content_type).unwrap()))
}

/// `selector | left | value | right`, as attested.
fn shown(body: &str, selector: &str) -> Result<String, Error> {
    let (selector, Checked { left, value, right, .. }) = prove(body.as_bytes(), HTML, selector)?;
    Ok([selector, left, value.unwrap(), right].join("|"))
}
