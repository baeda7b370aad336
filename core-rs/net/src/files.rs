//! Reading files as people save them.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use tokio_rustls::rustls::pki_types::CertificateDer;
use tokio_rustls::rustls::pki_types::pem::PemObject;

/// Above the largest attestation, which opens a 16 MB response whole.
const MAX_FILE: u64 = 256 << 20;

/// Reads a file, or standard input for `-`. The error names the file.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, String> {
    let read = || {
        let source: Box<dyn Read> = match path.to_str() {
            Some("-") => Box::new(io::stdin()),
            _ => Box::new(std::fs::File::open(path)?),
        };
        let mut bytes = Vec::new();
        if source.take(MAX_FILE + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE {
            return Err(io::Error::other("it is larger than 256 MiB"));
        }
        Ok(bytes)
    };
    read().map_err(|error| format!("cannot read {}: {error}", path.display()))
}

/// Reads a text file, decoded as [`jurat_attestation::read_text`] does.
pub fn read_text(path: &Path) -> Result<String, String> {
    jurat_attestation::read_text(&read_bytes(path)?)
        .map_err(|_| format!("{} is not Unicode text; save it as UTF-8", path.display()))
}

/// Certificates to trust besides the public roots.
#[derive(Clone, Default)]
pub struct ExtraRoots {
    /// The text of each file.
    pub pem: Vec<String>,
    pub(crate) der: Vec<CertificateDer<'static>>,
}

impl ExtraRoots {
    /// Reads PEM files, each of which must hold a certificate.
    pub fn read(paths: &[PathBuf]) -> Result<Self, String> {
        let mut roots = Self::default();
        for path in paths {
            let text = read_text(path)?;
            match CertificateDer::pem_slice_iter(text.as_bytes()).collect::<Result<Vec<_>, _>>() {
                Ok(found) if !found.is_empty() => roots.der.extend(found),
                _ => return Err(format!("{} holds no certificate in PEM form", path.display())),
            }
            roots.pem.push(text);
        }
        Ok(roots)
    }
}
