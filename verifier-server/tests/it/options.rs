//! The hidden site, the garbled proof and the batch, from the command line against stock nginx.

use jurat_testkit::{Key, Leaf, Stock};
use serde_json::json;

use crate::support::{AUDIENCE, Folder, Lender, World, bank, template, text};

const CLAIM: &str = "--claim $.balance~>=~10000";

#[test]
fn a_site_is_hidden_among_saved_chains() {
    let banks = [("a.example", Key::P256), ("bb.example", Key::RsaPss), ("ccc.example", Key::P384)];
    let banks = banks.map(|(name, key)| {
        (name, bank().leaf(Leaf { key, ..Leaf::named(&[name]) }).start_stock(Stock::Nginx))
    });
    let folder = Folder::new();
    let verifier = folder.verifier(&[], "");
    let pages = banks.each_ref().map(|(name, nginx)| {
        let port = nginx.address().port();
        format!("https://{name}:{port}/account.json --resolve {name}:{port}:127.0.0.1")
    });
    for page in pages.iter().chain(&pages[..1]) {
        folder.jurat(&format!("probe {page} --cacert ca.pem --save-chain ring.pem")).ok();
    }
    assert_eq!(folder.read("ring.pem").matches("Site: ").count(), 3);

    folder
        .prove(&verifier.url, &format!("{} --hide-among ring.pem {CLAIM} -o a.jwt", pages[1]))
        .ok();
    let summary = folder.jurat(&format!("verify a.jwt --jwks {}", verifier.url)).ok();
    for words in ["one of a.example, bb.example, ccc.example", "hidden-site.", "$.balance >= 10000"]
    {
        assert!(summary.contains(words), "{summary}");
    }

    // The template names one bank, and the user's is another of its list.
    let mut template = template("10000");
    template["requests"][0]["site"] = json!("a.example");
    template["allow"]["routes"] = json!(["prover"]);
    template["allow"]["hidden_among"] = json!(["a.example", "bb.example", "ccc.example"]);
    let lender = Lender::new(&folder, "");
    let request = lender.ask(&verifier.url, &json!({ "template": &template }));
    let answer =
        format!("{} --hide-among ring.pem --yes --request {}", pages[2], text(&request["link"]));
    folder.write("b.jwt", folder.prove(&verifier.url, &answer).ok());
    folder.write("template.json", template.to_string());
    let checks = format!(
        "--template template.json --audience {AUDIENCE} --nonce={}",
        text(&request["nonce"])
    );
    folder.jurat(&format!("verify b.jwt --jwks {} {checks}", verifier.url)).ok();

    // A template that lists only the user's site must not be able to tell that it is theirs.
    template["allow"]["hidden_among"] = json!(["a.example"]);
    folder.write("template.json", template.to_string());
    for page in &pages[..2] {
        let args = format!("{page} --hide-among ring.pem --template template.json");
        folder.prove(&verifier.url, &args).fails(1, "The ring holds bb.example");
    }

    let picky = folder.verifier(&[], "--only-site a.example,bb.example");
    folder
        .prove(&picky.url, &format!("{} --hide-among ring.pem", pages[0]))
        .fails(1, "ccc.example");
    folder.write("ring.pem", "not a certificate");
    folder
        .prove(&verifier.url, &format!("{} --hide-among ring.pem", pages[0]))
        .fails(2, "certificate");
}

#[test]
fn a_garbled_proof_and_a_batch_are_attested_and_described() {
    let (folder, nginx) = (Folder::new(), bank().start_stock(Stock::Nginx));
    let verifier = folder.verifier(&[nginx.address().port()], "");
    let page = format!("https://localhost:{}/account.json {CLAIM}", nginx.address().port());
    let describe = |file| folder.jurat(&format!("verify {file} --jwks {}", verifier.url)).ok();

    folder.prove(&verifier.url, &format!("{page} --proof garbled -o one.jwt")).ok();
    let summary = describe("one.jwt");
    assert!(
        summary.contains("garbled-proof.") && summary.contains("$.balance >= 10000"),
        "{summary}"
    );

    let batch = "--mode split --batch 2 --every 2 -o feed.jwt --stats stats.json";
    folder.prove(&verifier.url, &format!("{page} {batch}")).ok();
    let summary = describe("feed.1.jwt");
    assert!(summary.contains("split.") && summary.contains("batch."), "{summary}");
    let [first, second] =
        ["feed.1.jwt", "feed.2.jwt"].map(|file| folder.payload(&verifier.url, file));
    assert_eq!(first["exchanges"], second["exchanges"]);
    assert_ne!(first["jti"], second["jti"]);
    let stats: serde_json::Value = serde_json::from_str(&folder.read("stats.json")).unwrap();
    assert!(stats["bytes_down"].as_u64() > Some(120_000_000), "{stats}");
    assert_eq!(verifier.log().matches(r#""outcome":"attested""#).count(), 3);
    assert!(stats["proofs"][1]["bytes_down"].as_u64() < Some(5_000_000), "{stats}");
}

#[test]
fn the_policy_says_which_options_are_accepted() {
    let world = World::start("--options batch --max-batch 4");
    world.prove("--proof garbled").fails(1, "option_not_allowed");
    world.prove("--mode split --batch 5").fails(1, "allows 4 proofs");
    world.prove("--batch 2").fails(2, "--mode split");
    World::start("--issuer https://verifier.example")
        .prove("--mode split --batch 2")
        .fails(1, "option_not_allowed");
    World::start("--options none").prove("--mode split --batch 2").fails(1, "option_not_allowed");
    assert_eq!(world.site.connections(), 0);
}

#[test]
fn a_batch_ends_at_the_verifiers_deadline() {
    World::start("--batch-seconds 1")
        .prove("--mode split --batch 8 --every 600")
        .fails(3, "the batch to end");
}
