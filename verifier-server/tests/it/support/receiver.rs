//! A relying party's webhook endpoint. Each call waits until the test takes it.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use hmac::{Hmac, KeyInit, Mac};
use serde_json::Value;
use sha2::Sha256;

use super::{Lender, eventually, text};

pub struct Receiver(TcpListener);

/// A call whose signature is right, and which is not answered yet.
pub struct Call {
    pub id: String,
    pub event: Value,
    stream: TcpStream,
}

impl Receiver {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        Self(listener)
    }

    pub fn address(&self) -> SocketAddr {
        self.0.local_addr().unwrap()
    }

    pub fn url(&self) -> String {
        format!("http://{}/hook", self.address())
    }

    pub fn is_quiet(&self) -> bool {
        self.0.accept().is_err()
    }

    pub fn next(&self, lender: &Lender) -> Call {
        let (stream, _) = eventually("a webhook", || self.0.accept().ok());
        stream.set_nonblocking(false).unwrap();
        let mut reader = BufReader::new(&stream);
        let lines = (&mut reader).lines().skip(1).map(Result::unwrap);
        let headers: HashMap<String, String> = lines
            .map_while(|line| {
                line.split_once(": ").map(|(name, value)| (name.into(), value.into()))
            })
            .collect();
        let mut body = String::new();
        reader.take(headers["content-length"].parse().unwrap()).read_to_string(&mut body).unwrap();

        let secret = text(&lender.key["webhook_secret"]).strip_prefix("whsec_").unwrap();
        let mut mac =
            Hmac::<Sha256>::new_from_slice(&BASE64_STANDARD.decode(secret).unwrap()).unwrap();
        let (id, time) = (&headers["webhook-id"], &headers["webhook-timestamp"]);
        mac.update(format!("{id}.{time}.{body}").as_bytes());
        let signature = BASE64_STANDARD.encode(mac.finalize().into_bytes());
        assert_eq!(headers["webhook-signature"], format!("v1,{signature}"));
        Call { id: id.clone(), event: serde_json::from_str(&body).unwrap(), stream }
    }
}

impl Call {
    pub fn answer(&mut self, status: u16) {
        write!(self.stream, "HTTP/1.1 {status} X\r\nContent-Length: 0\r\n\r\n").unwrap();
    }
}
