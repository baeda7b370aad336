//! Totals, absence and the user's row, through both programs.

use serde_json::{Value, json};

use crate::support::{Run, World, bank};

const PAYMENTS: &str = r#"{"next":null,"tx":[
  {"kind":"salary","payee":"Acme","amount":3000.10},
  {"kind":"rent","payee":"Landlord","amount":-900},
  {"kind":"salary","payee":"Initech","amount":3100.20}]}"#;

fn world() -> World {
    World::with(bank().file("payments.json", PAYMENTS), "")
}

fn prove(world: &World, selectors: &str) -> Run {
    let url = world.site.url("/payments.json");
    world.folder.prove(&world.verifier.url, &format!("{url} --mode proxy {selectors} -o p.jwt"))
}

fn exchange(world: &World) -> Value {
    world.payload("p.jwt")["exchanges"][0].take()
}

#[test]
fn a_sum_is_exact_and_shows_no_payment() {
    let world = world();
    let sum = "sum($.tx[?@.kind=='salary'].amount)";
    prove(&world, &format!("--claim {sum}>6100.30")).fails(1, "[false_claim]");
    prove(&world, &format!("--claim {sum}==6100.30 --claim $.next==null")).ok();
    let attested = exchange(&world);
    assert_eq!(attested["claims"].as_array().unwrap().len(), 2);
    for hidden in ["Acme", "Landlord", "3000.1", "3100.2"] {
        assert!(!attested.to_string().contains(hidden), "{attested}");
    }
}

#[test]
fn none_does_not_hold_of_a_renamed_key() {
    let world = world();
    prove(&world, "--claim count($.tx[?@.kind=='overdraft'])==0").ok();
    prove(&world, "--claim count($.tx[?@.type=='overdraft'])==0").fails(1, "type");
}

#[test]
fn the_user_names_a_row_where_several_fit() {
    let world = world();
    let wanted = "--reveal $.tx[any].payee --claim $.tx[any].amount>=3000";
    prove(&world, wanted).fails(1, "--row");
    prove(&world, &format!("{wanted} --row 2")).fails(1, "[false_claim]");
    prove(&world, &format!("{wanted} --row 3")).ok();
    assert_eq!(exchange(&world)["fields"][0]["value"], json!("Initech"));
}
