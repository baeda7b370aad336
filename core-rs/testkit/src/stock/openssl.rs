//! nginx and Node, which name things as OpenSSL does.

use serde_json::json;

use super::Launch;
use crate::{ClientCertificate, Group, SiteBuilder, Suite, Version};

fn version_name(version: Version) -> &'static str {
    match version {
        Version::Tls11 => "TLSv1.1",
        Version::Tls12 => "TLSv1.2",
        Version::Tls13 => "TLSv1.3",
    }
}

fn groups(settings: &SiteBuilder) -> String {
    let names = settings.groups.iter().map(|group| match group {
        Group::X25519 => "X25519",
        Group::P256 => "prime256v1",
        Group::P384 => "secp384r1",
        Group::P521 => "secp521r1",
    });
    names.collect::<Vec<_>>().join(":")
}

fn suites_13(settings: &SiteBuilder) -> String {
    let names = settings.suites.iter().filter_map(|suite| match suite {
        Suite::Aes128 => Some("TLS_AES_128_GCM_SHA256"),
        Suite::Aes256 => Some("TLS_AES_256_GCM_SHA384"),
        Suite::ChaCha20 => Some("TLS_CHACHA20_POLY1305_SHA256"),
        Suite::Cbc => None,
    });
    names.collect::<Vec<_>>().join(":")
}

fn suites_12(settings: &SiteBuilder) -> String {
    let names = settings.suites.iter().map(|suite| match suite {
        Suite::Aes128 => "ECDHE-ECDSA-AES128-GCM-SHA256:ECDHE-RSA-AES128-GCM-SHA256",
        Suite::Aes256 => "ECDHE-ECDSA-AES256-GCM-SHA384:ECDHE-RSA-AES256-GCM-SHA384",
        Suite::ChaCha20 => "ECDHE-ECDSA-CHACHA20-POLY1305:ECDHE-RSA-CHACHA20-POLY1305",
        Suite::Cbc => "ECDHE-ECDSA-AES128-SHA:ECDHE-RSA-AES128-SHA",
    });
    let old_versions = settings.versions.contains(&Version::Tls11).then_some("@SECLEVEL=0");
    names.chain(old_versions).collect::<Vec<_>>().join(":")
}

pub(super) fn nginx(launch: &mut Launch<'_>) -> String {
    let (settings, port) = (launch.settings, launch.port);
    let versions =
        settings.usable_versions().into_iter().map(version_name).collect::<Vec<_>>().join(" ");
    let (groups, suites_12, suites_13) =
        (groups(settings), suites_12(settings), suites_13(settings));
    let extended = if settings.extended_master_secret { '+' } else { '-' };
    let verify_client = match settings.client_certificate {
        ClientCertificate::None => "off",
        ClientCertificate::Optional => "optional",
        ClientCertificate::Required => "on",
    };
    let config = format!(
        "daemon off;
        master_process off;
        pid nginx.pid;
        error_log stderr notice;
        events {{}}
        http {{
            access_log off;
            client_body_temp_path temp;
            proxy_temp_path temp;
            fastcgi_temp_path temp;
            uwsgi_temp_path temp;
            scgi_temp_path temp;
            types {{ application/json json; text/html html; }}
            server {{
                listen 127.0.0.1:{port} ssl;
                root www;
                ssl_certificate chain.pem;
                ssl_certificate_key key.pem;
                ssl_protocols {versions};
                ssl_ecdh_curve {groups};
                ssl_ciphers {suites_12};
                ssl_conf_command Ciphersuites '{suites_13}';
                ssl_conf_command Options {extended}ExtendedMasterSecret;
                ssl_prefer_server_ciphers on;
                ssl_verify_client {verify_client};
                ssl_client_certificate root.pem;
            }}
        }}"
    );
    launch.write("nginx.conf", config);
    launch.command.arg("-p").arg(launch.folder).args(["-c", "nginx.conf", "-e", "stderr"]);
    "event method".into()
}

const NODE_SERVER: &str = "
    const { port, ...options } = JSON.parse(require('node:fs').readFileSync('options.json'));
    const types = { json: 'application/json', html: 'text/html' };
    require('node:https').createServer(options, (request, response) => {
        const path = new URL(request.url, 'https://localhost').pathname;
        require('node:fs').readFile(`www${path}`, (error, content) => {
            response.statusCode = error ? 404 : 200;
            response.setHeader('Content-Type', types[path.split('.').pop()] ?? 'text/plain');
            response.end(content);
        });
    }).listen(port, '127.0.0.1', () => console.log('site is ready'));";

pub(super) fn node(launch: &mut Launch<'_>) -> String {
    const SSL_OP_NO_EXTENDED_MASTER_SECRET: u32 = 1;
    let settings = launch.settings;
    let (min, max) = launch.version_range();
    let options = json!({
        "port": launch.port,
        "cert": settings.identity.chain_pem,
        "key": settings.identity.key_pem,
        "minVersion": version_name(min),
        "maxVersion": version_name(max),
        "ecdhCurve": groups(settings),
        "ciphers": format!("{}:{}", suites_13(settings), suites_12(settings)).trim_start_matches(':'),
        "honorCipherOrder": true,
        "secureOptions": if settings.extended_master_secret { 0 } else { SSL_OP_NO_EXTENDED_MASTER_SECRET },
        "ALPNProtocols": settings.alpn.clone().unwrap_or(vec!["http/1.1".into()]),
        "requestCert": settings.client_certificate != ClientCertificate::None,
        "rejectUnauthorized": settings.client_certificate == ClientCertificate::Required,
    });
    launch.write("options.json", options.to_string());
    launch.command.args(["-e", NODE_SERVER]);
    "site is ready".into()
}
