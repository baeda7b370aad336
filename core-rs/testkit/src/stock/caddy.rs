//! Caddy, with everything that would reach beyond its port and its folder turned off.

use serde_json::json;

use super::Launch;
use crate::{ClientCertificate, Group, Suite, Version};

pub(super) fn caddy(launch: &mut Launch<'_>) -> String {
    let settings = launch.settings;
    let (min, max) = launch.version_range();
    let version_name = |version| if version == Version::Tls13 { "tls1.3" } else { "tls1.2" };
    let groups = settings.groups.iter().map(|group| match group {
        Group::X25519 => "x25519",
        Group::P256 => "secp256r1",
        Group::P384 => "secp384r1",
        Group::P521 => "secp521r1",
    });
    let suites = settings.suites.iter().flat_map(|suite| {
        let cipher = match suite {
            Suite::Aes128 => "AES_128_GCM_SHA256",
            Suite::Aes256 => "AES_256_GCM_SHA384",
            Suite::ChaCha20 => "CHACHA20_POLY1305_SHA256",
            Suite::Cbc => "AES_128_CBC_SHA",
        };
        ["ECDSA", "RSA"].map(|signature| format!("TLS_ECDHE_{signature}_WITH_{cipher}"))
    });
    let policy = json!({
        "protocol_min": version_name(min),
        "protocol_max": version_name(max),
        "curves": groups.collect::<Vec<_>>(),
        "cipher_suites": suites.collect::<Vec<_>>(),
        "client_authentication": match settings.client_certificate {
            ClientCertificate::None => json!(null),
            ClientCertificate::Optional => json!({ "mode": "request" }),
            ClientCertificate::Required => json!({ "mode": "require" }),
        },
    });
    let server = json!({
        "listen": [format!("127.0.0.1:{}", launch.port)],
        "protocols": ["h1", "h2"],
        "automatic_https": { "disable": true },
        "tls_connection_policies": [policy],
        "routes": [{ "handle": [{ "handler": "file_server", "root": "www", "canonical_uris": false }] }],
    });
    let config = json!({
        "admin": { "disabled": true, "config": { "persist": false } },
        "storage": { "module": "file_system", "root": "storage" },
        "apps": {
            "http": { "servers": { "site": server } },
            "tls": {
                "disable_ocsp_stapling": true,
                "certificates": { "load_files": [{ "certificate": "chain.pem", "key": "key.pem" }] },
            },
        },
    });
    launch.write("caddy.json", config.to_string());
    launch.command.args(["run", "--config", "caddy.json"]);
    launch
        .command
        .envs(["HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"].map(|name| (name, launch.folder)));
    "serving initial configuration".into()
}
