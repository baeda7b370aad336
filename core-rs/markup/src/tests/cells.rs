//! Elements that share one fold.

use super::*;
use crate::proof::faults;

const CELLS: [&str; 3] =
    ["css:#r > :nth-child(1)", "css:#r > :nth-child(2)", "css:#r > :nth-child(3)"];

fn row(cells: [&str; 3]) -> String {
    format!("{:<80}", format!("<table><tr id=r><td>{}</table>", cells.join("<td>")))
}

#[test]
fn values_that_are_read_together_are_those_that_are_read_alone() {
    let long = format!("<script>{0}</script>a<style>{0}</style> b", "x".repeat(2 * BLOCK_LEN));
    let selectors = [CELLS[2], "css:#r", CELLS[0], CELLS[1], "css:#r > :first-child"];
    for cells in [
        ["a ", " b", ""],
        ["", " \n", "c<br>"],
        ["1<!-- -->2x ", "<b>a</b>\t <i>b</i>", "&lt; é<br>f"],
        [&long, "c", &long],
    ] {
        let page = row(cells);
        let alone = selectors.map(|selector| Answer::Shown(value(&page, selector).unwrap()));
        let announcement = announced(&page, &selectors).unwrap();
        assert_eq!(verify(&page, &selectors, &announcement).unwrap(), alone);
    }
}

#[test]
fn a_number_or_an_entity_ends_with_its_cell() {
    let (page, shown) = (row(["1", "2&", "lt;"]), ["1", "2&", "lt;"].map(String::from));
    let announcement = announced(&page, &CELLS).unwrap();
    assert_eq!(verify(&page, &CELLS, &announcement).unwrap(), shown.map(Answer::Shown));
}

#[test]
fn s14_each_cell_has_its_own_text() {
    for (pretended, truth, fault) in [
        (["12", "3", "4"], ["1", "23", "4"], faults::VALUE),
        (["", "1", "2"], ["1", "", "2"], faults::VALUE),
        (["1", "2", "3"], ["1", "2", "30"], faults::VALUE),
        (["1", "23", "4"], ["1", "2 3", "4"], faults::VALUE),
        (["1", "2 3", "4"], ["1", "23", "4"], faults::VALUE),
        (["1", "<i></i>23", "4"], ["1", "2<i>3</i>", "4"], faults::SPLIT_NUMBER),
        (["1", "&lt;", "4"], ["1", "&<!---->lt;", "4"], faults::SPLIT_ENTITY),
        (["1", "2 3", "4"], ["1", "2 < 3", "4"], faults::BARE_BRACKET),
    ] {
        let announcement = announced(&row(pretended), &CELLS).unwrap();
        assert_eq!(verify(&row(truth), &CELLS, &announcement), Err(fault), "{truth:?}");
    }
}

#[test]
fn s14_no_choice_of_blocks_cuts_a_cell_short() {
    let wide = |left: &str, right: &str| format!("{left}{}{right}", " ".repeat(BLOCK_LEN));
    let page = row([&wide("a", "b"), &wide("c", "d"), "e"]);
    let honest = announced(&page, &CELLS).unwrap();
    for (cell, shown) in [(0, "a"), (0, "b"), (1, "c"), (1, "d"), (1, ""), (2, "")] {
        for blocks in [0..1, 1..2, 2..3, 0..2, 1..3] {
            let mut lie = honest.clone();
            let place = &mut lie.places[cell];
            (place.element_blocks, place.value_blocks) = (blocks.clone(), blocks);
            place.shown = shown.into();
            assert!(verify(&page, &CELLS, &lie).is_err(), "{lie:?}");
        }
    }
}

#[test]
fn a_hundred_cells_take_less_than_twice_the_gates_of_the_last() {
    let page = format!("<table><tr id=r>{}</table>", "<td>12,345.67 EUR</td>".repeat(100));
    let all: Vec<_> = (1..=100).map(|at| format!("css:#r > :nth-child({at})")).collect();
    let all: Vec<_> = all.iter().map(String::as_str).collect();
    let gates = |cells| plan(&page, cells, &announced(&page, cells).unwrap()).unwrap().and_gates;
    assert!(gates(&all) < 2 * gates(&all[99..]));
}
