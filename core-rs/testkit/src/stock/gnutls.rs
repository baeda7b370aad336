//! gnutls-serv, kept on loopback.

use std::process::Command;
use std::sync::LazyLock;

use super::{Launch, find_program};
use crate::{ClientCertificate, Group, Suite, Version};

/// gnutls-serv has no option for its address, and would listen on every interface. Preloaded, this
/// answers its request for the wildcard address with 127.0.0.1.
const LOOPBACK_SOURCE: &str = r#"
    #define _GNU_SOURCE
    #include <dlfcn.h>
    #include <netdb.h>
    int getaddrinfo(const char *host, const char *port, const struct addrinfo *hints, struct addrinfo **result) {
        __typeof__(getaddrinfo) *next = dlsym(RTLD_NEXT, "getaddrinfo");
        return next(host ? host : "127.0.0.1", port, hints, result);
    }"#;

static LOOPBACK_LIBRARY: LazyLock<Vec<u8>> = LazyLock::new(|| {
    if !cfg!(target_os = "linux") {
        panic!("gnutls-serv can be kept on loopback only on Linux");
    }
    let folder = tempfile::tempdir().expect("a temporary folder");
    std::fs::write(folder.path().join("loopback.c"), LOOPBACK_SOURCE).expect("a temporary file");
    let built = Command::new(find_program("cc", "gcc"))
        .args(["-shared", "-fPIC", "-o", "loopback.so", "loopback.c", "-ldl"])
        .current_dir(folder.path())
        .output()
        .expect("the C compiler");
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    std::fs::read(folder.path().join("loopback.so")).expect("the compiled library")
});

pub(super) fn gnutls_serv(launch: &mut Launch<'_>) -> String {
    let settings = launch.settings;
    let mut priority =
        vec!["NORMAL:%SERVER_PRECEDENCE:-VERS-ALL:-GROUP-ALL:-CIPHER-ALL:-RSA:-DHE-RSA"];
    priority.extend(settings.usable_versions().iter().map(|version| match version {
        Version::Tls11 => "+VERS-TLS1.1",
        Version::Tls12 => "+VERS-TLS1.2",
        Version::Tls13 => "+VERS-TLS1.3",
    }));
    priority.extend(settings.groups.iter().map(|group| match group {
        Group::X25519 => "+GROUP-X25519",
        Group::P256 => "+GROUP-SECP256R1",
        Group::P384 => "+GROUP-SECP384R1",
        Group::P521 => "+GROUP-SECP521R1",
    }));
    priority.extend(settings.suites.iter().map(|suite| match suite {
        Suite::Aes128 => "+AES-128-GCM",
        Suite::Aes256 => "+AES-256-GCM",
        Suite::ChaCha20 => "+CHACHA20-POLY1305",
        Suite::Cbc => "+AES-128-CBC",
    }));
    priority.extend((!settings.extended_master_secret).then_some("%NO_SESSION_HASH"));

    launch.write("loopback.so", &*LOOPBACK_LIBRARY);
    let command = &mut launch.command;
    command.env("LD_PRELOAD", "./loopback.so");
    command.args(["--http", "--x509certfile=chain.pem", "--x509keyfile=key.pem"]);
    command.args([format!("--port={}", launch.port), format!("--priority={}", priority.join(":"))]);
    command.args(match settings.client_certificate {
        ClientCertificate::None => Some("--disable-client-cert"),
        ClientCertificate::Optional => None,
        ClientCertificate::Required => Some("--require-client-cert"),
    });
    for protocol in settings.alpn.iter().flatten() {
        command.arg(format!("--alpn={protocol}"));
    }
    command.args(settings.alpn.iter().flatten().next().map(|_| "--alpn-fatal"));
    command.args(settings.files.first().map(|(name, _)| format!("--httpdata=www/{name}")));
    format!("127.0.0.1 port {}...done", launch.port)
}
