//! Where a link's page sends a person who lacks the extension.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use axum::body::Bytes;
use serde_json::{Value, json};

use crate::config::Config;

/// For each browser, its store's page or else the packed extension, which this verifier then serves.
pub struct Install([(&'static str, Option<Source>); 2]);

enum Source {
    Store(String),
    Zip(Bytes),
}

impl Install {
    /// Looks for each zip in the data folder, and then beside this program, where the build puts it.
    pub fn new(config: &Config, data_dir: &Path) -> Result<Self, String> {
        let beside = std::env::current_exe().ok().and_then(|it| Some(it.parent()?.into()));
        let folders: Vec<PathBuf> = [data_dir.into()].into_iter().chain(beside).collect();
        let find = |browser, store: &Option<String>| -> Result<_, String> {
            let source = match store {
                Some(url) => Some(Source::Store(url.clone())),
                None => read_zip(&folders, browser)?.map(Source::Zip),
            };
            Ok((browser, source))
        };
        Ok(Self([find("chrome", &config.chrome_store)?, find("firefox", &config.firefox_store)?]))
    }

    /// For each browser `{"store": URL}`, `{"zip": NAME}` or null.
    pub fn describe(&self) -> Value {
        let describe = |(browser, source): &(&str, Option<Source>)| {
            let source = source.as_ref().map(|source| match source {
                Source::Store(url) => json!({ "store": url }),
                Source::Zip(_) => json!({ "zip": zip_name(browser) }),
            });
            (browser.to_string(), source.unwrap_or_default())
        };
        Value::Object(self.0.iter().map(describe).collect())
    }

    pub fn zip(&self, name: &str) -> Option<Bytes> {
        self.0.iter().find_map(|(browser, source)| match source {
            Some(Source::Zip(bytes)) if zip_name(browser) == name => Some(bytes.clone()),
            _ => None,
        })
    }
}

fn zip_name(browser: &str) -> String {
    format!("jurat-{browser}.zip")
}

fn read_zip(folders: &[PathBuf], browser: &str) -> Result<Option<Bytes>, String> {
    for path in folders.iter().map(|folder| folder.join(zip_name(browser))) {
        match std::fs::read(&path) {
            Ok(bytes) => return Ok(Some(bytes.into())),
            Err(cause) if cause.kind() == ErrorKind::NotFound => {}
            Err(cause) => return Err(format!("cannot read {}: {cause}", path.display())),
        }
    }
    Ok(None)
}
