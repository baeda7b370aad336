//! Wrong usage, which ends before any connection. Whole proofs are tested in `verifier-server`.

use std::net::TcpListener;
use std::process::Command;

#[test]
fn wrong_usage_names_its_cause_and_exits_with_2() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("junk"), "s3cret").unwrap();
    let template = r#"{"v": 1, "requests": [{"site": "localhost", "method": "POST", "path": [],
        "body": {"form": [["id", null]]}, "content_type": null}]}"#;
    std::fs::write(folder.path().join("t.json"), template).unwrap();
    let verifier = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = verifier.local_addr().unwrap();
    for (args, cause) in [
        ("prove", "give the URL"),
        ("prove http://bank.example?key=s3cret", "only https://"),
        ("prove bank.example -sk", "--cacert"),
        ("prove bank.example -H s3cret", "'Name: value'"),
        ("prove bank.example -b missing.txt", "cannot read missing.txt"),
        ("prove bank.example -b junk", "junk: line 1"),
        ("prove bank.example --cacert junk", "holds no certificate"),
        ("prove bank.example --request POST", "write -X POST"),
        ("prove bank.example --mode proxy --direct", "leave out --direct"),
        ("prove bank.example --mode proxy --engine prover-garbles", "leave out --engine"),
        ("prove bank.example --engine nobody", "verifier-garbles, prover-garbles"),
        ("prove bank.example --next", "needs a URL"),
        ("prove bank.example --next other.example", "site"),
        ("prove bank.example --reveal balance", "selector"),
        ("prove bank.example --claim $.balance", "claim"),
        ("prove bank.example --commit $.balance", "give -o"),
        ("prove bank.example -o missing/p.jwt", "cannot write missing/p.jwt"),
        ("prove bank.example --nonce a --nonce b", "'--nonce <NONCE>' cannot be used multiple"),
        ("prove bank.example -o a.jwt -o b.jwt", "cannot be used multiple"),
        ("prove bank.example -ss -X PUT -X POST", "--request-method is given twice"),
        ("prove bank.example -I -X POST", "different methods"),
        ("prove bank.example -u a:s3cret -u b:s3cret", "--user is given twice"),
        ("prove bank.example -u a:s3cret --oauth2-bearer s3cret", "only one of"),
        ("prove bank.example -u a:s3cret -H authorization:s3cret", "set Authorization"),
        ("prove bank.example -b a=s3cret -H Cookie:", "set Cookie"),
        ("prove bank.example --openings o.json", "give --commit"),
        ("prove bank.example --yes", "--allow-showing"),
        ("prove bank.example --status teapot", "--status takes a number"),
        ("prove bank.example --status 100", "200 to 599"),
        ("prove --template t.json --status 404", "leave out"),
        ("prove --template t.json --input request:form:id=1 -X PUT", "is POST, not PUT"),
        ("prove --template t.json --input request:form:id=1 -d id=s3cret", "not both"),
        (
            "prove --template t.json --input request:form:id=s3cret --input request:form:id=2",
            "gives request:form:id twice",
        ),
        ("prove --template junk", "junk: "),
        ("verify missing.jwt --jwks junk", "cannot read missing.jwt"),
        ("verify junk --jwks junk", "not a key set"),
        ("present junk --audience a --nonce n", "junk.openings"),
        ("relay --listen 192.0.2.1:0", "loopback only"),
    ] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_jurat"));
        command.args(args.split(' ')).current_dir(&folder).env("HOME", folder.path());
        let output = command.env("JURAT_VERIFIER", format!("http://{address}")).output().unwrap();
        let error = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && error.contains(cause), "{args}: {error}");
        assert!(!error.contains("s3cret"), "{args}: {error}");
    }
    verifier.set_nonblocking(true).unwrap();
    assert!(verifier.accept().is_err());
}
