//! Where a link's page sends a person who lacks the extension.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::Path;

use axum::body::Bytes;
use serde_json::{Value, json};

use crate::config::Config;

/// For each browser, its store's page or else the packed extension, which this verifier then serves.
#[derive(Default)]
pub struct Install {
    /// For each browser `{"store": URL}`, `{"zip": NAME}` or null.
    pub sources: Value,
    /// The packed extensions, by name.
    pub zips: BTreeMap<String, Bytes>,
}

impl Install {
    pub fn new(config: &Config, data_dir: &Path) -> Result<Self, String> {
        let mut install = Self::default();
        let stores = [("chrome", &config.chrome_store), ("firefox", &config.firefox_store)];
        for (browser, store) in stores {
            let name = format!("jurat-{browser}.zip");
            install.sources[browser] = if let Some(url) = store {
                json!({ "store": url })
            } else if let Some(zip) = read_zip(data_dir, &name)? {
                install.zips.insert(name.clone(), zip);
                json!({ "zip": name })
            } else {
                Value::Null
            };
        }
        Ok(install)
    }
}

/// Looks in the data folder, and then beside this program, where the build puts it.
fn read_zip(data_dir: &Path, name: &str) -> Result<Option<Bytes>, String> {
    let beside = std::env::current_exe().map(|program| program.with_file_name(name));
    for path in [data_dir.join(name)].into_iter().chain(beside) {
        match std::fs::read(&path) {
            Ok(bytes) => return Ok(Some(bytes.into())),
            Err(cause) if cause.kind() == ErrorKind::NotFound => {}
            Err(cause) => return Err(format!("cannot read {}: {cause}", path.display())),
        }
    }
    Ok(None)
}
