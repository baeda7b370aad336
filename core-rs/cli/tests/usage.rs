//! Wrong usage, which ends before any connection. Whole proofs are tested in `verifier-server`.

use std::net::TcpListener;
use std::process::Command;

#[test]
fn wrong_usage_names_its_cause_and_exits_with_2() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("junk"), "s3cret").unwrap();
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
        ("prove bank.example --next", "needs a URL"),
        ("prove bank.example --next other.example", "site"),
        ("prove bank.example --reveal balance", "selector"),
        ("prove bank.example --claim $.balance", "claim"),
        ("prove bank.example --commit $.balance", "give -o"),
        ("prove bank.example -o missing/p.jwt", "cannot write missing/p.jwt"),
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
