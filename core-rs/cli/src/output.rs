//! Output that appears whole or not at all.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::failure::Failure;

/// Where the openings of the attestation at `path` are kept.
pub fn openings_beside(path: &Path) -> PathBuf {
    path.with_added_extension("openings")
}

/// A place for output, checked before any work is spent on its contents.
pub enum Output {
    Stdout,
    /// A device, a pipe or a link, which is written to and never replaced.
    Special(PathBuf),
    File(PathBuf),
    /// A new file that only its owner can read.
    Secret(PathBuf),
}

impl Output {
    /// No path, or `-`, is standard output. An old file is replaced, unless openings depend on it:
    /// those cannot be made again.
    pub fn public(path: Option<&Path>) -> Result<Self, Failure> {
        let Some(path) = path.filter(|path| path.as_os_str() != "-") else {
            return Ok(Self::Stdout);
        };
        let is_openings = path.extension().is_some_and(|extension| extension == "openings");
        let openings = if is_openings { path.into() } else { openings_beside(path) };
        refuse_existing(&openings)?;
        match path.symlink_metadata() {
            Ok(_) if path.is_dir() => Err(cannot_write(path, &io::ErrorKind::IsADirectory.into())),
            Ok(found) if !found.is_file() => Ok(Self::Special(path.into())),
            _ => check_folder(path).map(|()| Self::File(path.into())),
        }
    }

    pub fn secret(path: &Path) -> Result<Self, Failure> {
        refuse_existing(path)?;
        check_folder(path).map(|()| Self::Secret(path.into()))
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Stdout => None,
            Self::Special(path) | Self::File(path) | Self::Secret(path) => Some(path),
        }
    }

    /// Writes `text` and a line break.
    pub fn write(&self, text: &str) -> Result<(), Failure> {
        let text = text.trim_end();
        let staged = |path, private| -> io::Result<NamedTempFile> {
            let mut file = temporary_beside(path, private)?;
            writeln!(file, "{text}")?;
            file.as_file().sync_all().map(|()| file)
        };
        let write = || match self {
            // A reader that left early, such as `head`, is no failure.
            Self::Stdout => writeln!(io::stdout(), "{text}").or_else(|error| {
                if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) }
            }),
            Self::Special(path) => std::fs::write(path, format!("{text}\n")),
            Self::File(path) => Ok(staged(path, false)?.persist(path).map(drop)?),
            Self::Secret(path) => Ok(staged(path, true)?.persist_noclobber(path).map(drop)?),
        };
        write().map_err(|error| {
            cannot_write(self.path().unwrap_or(Path::new("standard output")), &error)
        })
    }
}

fn temporary_beside(path: &Path, private: bool) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    if !private {
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    builder.prefix(".jurat").tempfile_in(folder.unwrap_or(Path::new(".")))
}

fn check_folder(path: &Path) -> Result<(), Failure> {
    temporary_beside(path, true).map(drop).map_err(|error| cannot_write(path, &error))
}

fn refuse_existing(openings: &Path) -> Result<(), Failure> {
    if openings.symlink_metadata().is_err() {
        return Ok(());
    }
    let path = openings.display();
    Err(Failure::usage(format!(
        "{path} belongs to an earlier proof; remove it or use another name"
    )))
}

fn cannot_write(path: &Path, error: &io::Error) -> Failure {
    Failure::usage(format!("cannot write {}: {}", path.display(), error.kind()))
}
