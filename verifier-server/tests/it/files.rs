//! Files as people save them.

use crate::support::{World, template};

/// A byte-order mark, CRLF and blank lines at the end, in UTF-8 and as PowerShell's UTF-16.
fn variants(text: &str) -> [Vec<u8>; 2] {
    let saved = format!("\u{feff}{}\r\n\r\n", text.replace('\n', "\r\n"));
    [saved.clone().into(), saved.encode_utf16().flat_map(u16::to_le_bytes).collect()]
}

#[test]
fn files_saved_on_windows_give_the_same_result() {
    let world = World::start("");
    let (folder, keys) = (&world.folder, world.verifier.get("/.well-known/jwks.json").body);
    let jar = "# Netscape HTTP Cookie File\nlocalhost\tFALSE\t/\tTRUE\t0\tid\ts3cret\n";
    for index in 0..2 {
        let save = |name, text: &str| folder.write(name, &variants(text)[index]);
        save("t.json", &format!("{:#}", template("10000")));
        save("cookies.txt", jar);
        save("root.pem", &folder.read("ca.pem"));
        save("keys.json", &keys);
        let args = "--mode proxy --template t.json -b cookies.txt --cacert root.pem -o clean.jwt";
        world.prove(args).ok();
        let request = String::from_utf8(world.site.requests().remove(index)).unwrap();
        assert!(request.contains("\r\nCookie: id=s3cret\r\n"), "{request}");

        save("saved.jwt", &folder.read("clean.jwt"));
        let saved = folder.jurat("verify saved.jwt --jwks keys.json --template t.json --json");
        let clean = format!("verify clean.jwt --jwks {} --template t.json", world.verifier.url);
        assert_eq!(saved.json(), folder.jurat(&format!("{clean} --json")).json());
    }
}
