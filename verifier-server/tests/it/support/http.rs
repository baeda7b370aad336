//! HTTP through curl, which shares no code with the server.

use std::process::Command;

use serde_json::Value;

use super::Run;

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    /// In lower case.
    pub head: String,
    pub body: String,
}

pub fn curl(url: &str, args: &[&str]) -> Reply {
    let mut command = Command::new("curl");
    command.args(["--disable", "-sSi", "--noproxy", "*", "--max-time", "60", url]).args(args);
    let output = Run::of(&mut command).ok();
    let (head, body) = output.split_once("\r\n\r\n").unwrap();
    let status = head.split(' ').nth(1).unwrap().parse().unwrap();
    Reply { status, head: head.to_lowercase(), body: body.into() }
}

impl Reply {
    /// The JSON body of a reply with this status.
    #[track_caller]
    pub fn expect(&self, status: u16) -> Value {
        assert_eq!(self.status, status, "{self:?}");
        serde_json::from_str(&self.body).unwrap()
    }

    #[track_caller]
    pub fn refuses(&self, status: u16, code: &str) {
        assert_eq!(self.expect(status)["code"], code, "{self:?}");
    }
}
