//! Remembers what each site speaks, which saves the next proof a probe. It is only a hint, so
//! a cache that cannot be read or written is no error.

use std::path::PathBuf;

use jurat::Profile;
use jurat_net::Endpoint;
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Entry {
    v: u32,
    profile: Profile,
}

fn path(site: &Endpoint) -> Option<PathBuf> {
    let name: String = url::form_urlencoded::byte_serialize(site.host().as_bytes()).collect();
    Some(dirs::cache_dir()?.join("jurat/profiles").join(format!("{name}_{}.json", site.port())))
}

fn parse(json: &[u8]) -> Option<Profile> {
    let entry: Entry = serde_json::from_slice(json).ok()?;
    (entry.v == VERSION).then_some(entry.profile)
}

pub fn load(site: &Endpoint) -> Option<Profile> {
    parse(&std::fs::read(path(site)?).ok()?)
}

pub fn save(site: &Endpoint, profile: Profile) -> Option<()> {
    let path = path(site)?;
    let mut folder = std::fs::DirBuilder::new();
    // The names in it tell which sites the user has proven.
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
    folder.recursive(true).create(path.parent()?).ok()?;
    std::fs::write(path, serde_json::to_vec(&Entry { v: VERSION, profile }).ok()?).ok()
}

#[cfg(test)]
mod tests {
    use super::parse;

    const FROZEN: &str = r#"{"v":1,"profile":{"version":"Tls13","cipher":"Aes128","group":"X25519",
        "extended_master_secret":false,"lists_p384":false}}"#;

    #[test]
    fn the_first_format_is_read_and_a_later_one_is_a_miss() {
        assert!(parse(FROZEN.as_bytes()).is_some());
        assert!(parse(FROZEN.replace(r#""v":1"#, r#""v":2"#).as_bytes()).is_none());
    }
}
