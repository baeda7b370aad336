use super::*;

/// The AND gates for each byte of a stretch of `filler` that is put in a page's `{}`.
fn gates_a_byte(page: &str, filler: &str, selector: &str) -> u64 {
    let gates = |blocks: usize| {
        let page = page.replace("{}", &filler.repeat(blocks * BLOCK_LEN / filler.len()));
        plan(&page, &[selector], &announced(&page, &[selector]).unwrap()).unwrap().and_gates
    };
    (gates(8) - gates(4)) / (4 * BLOCK_LEN as u64)
}

#[test]
fn the_and_counts_of_a_page_are_pinned() {
    let (selector, table) =
        ("css:#accounts tr td.sum", "<table id=accounts><tr><td class=sum>1</table>");
    let counts = [
        gates_a_byte(&format!("<style>{{}}</style>{table}"), "a{b}", selector),
        gates_a_byte(&format!("<script>{{}}</script>{table}"), "a<b;", selector),
        gates_a_byte(&format!("{{}}{table}"), "<b>x</b>", selector),
        gates_a_byte("<table id=accounts><tr><td>{}<td class=sum>1</table>", "text", selector),
        gates_a_byte("<table id=accounts><tr><td class=sum>{}</table>", "text", selector),
        gates_a_byte("{}Balance: 5 EUR", "<b>x</b>", "text:Balance: {} EUR"),
    ];
    assert_eq!(counts, [21, 60, 250, 368, 474, 238]);
}
