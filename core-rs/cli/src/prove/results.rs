//! Where a proof's attestation and openings go.

use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::DecimalBytes;
use jurat::{Job, Proven};

use super::progress::Bar;
use crate::failure::Failure;
use crate::output::{Output, openings_beside};

pub struct Results {
    attestation: Output,
    openings: Option<Output>,
}

impl Results {
    /// One for each proof. The files of a batch are numbered: `feed.jwt` gives `feed.1.jwt` and on.
    pub fn each(
        job: &Job,
        attestation: Option<&Path>,
        openings: Option<&Path>,
        batch: Option<usize>,
    ) -> Result<Vec<Self>, Failure> {
        let Some(count) = batch else { return Ok(vec![Self::new(job, attestation, openings)?]) };
        let attestation = attestation.filter(|path| path.as_os_str() != "-");
        if let Some(folder) = attestation.filter(|path| path.is_dir()) {
            let example = folder.join("feed.jwt");
            return Err(Failure::usage(format!(
                "-o takes a file's name, such as {}",
                example.display()
            )));
        }
        let one = |number| {
            let [attestation, openings] =
                [attestation, openings].map(|path| Some(numbered(path?, number, count)));
            Self::new(job, attestation.as_deref(), openings.as_deref())
        };
        (1..=count).map(one).collect()
    }

    fn new(
        job: &Job,
        attestation: Option<&Path>,
        openings: Option<&Path>,
    ) -> Result<Self, Failure> {
        let attestation = Output::public(attestation)?;
        if job.plan.selections.iter().all(|selection| selection.commit.is_empty()) {
            return match openings {
                None => Ok(Self { attestation, openings: None }),
                Some(_) => Err(Failure::usage("--openings goes with a commitment; give --commit")),
            };
        }
        match openings.map(PathBuf::from).or_else(|| attestation.path().map(openings_beside)) {
            Some(path) if Some(&*path) != attestation.path() => {
                Ok(Self { attestation, openings: Some(Output::secret(&path)?) })
            }
            _ => Err(Failure::usage(
                "the openings of a commitment need a file of their own; give -o",
            )),
        }
    }

    /// The attestation's.
    pub fn path(&self) -> Option<&Path> {
        self.attestation.path()
    }

    /// Writes both or neither, and says where they are.
    pub fn write(&self, proven: &Proven, bar: &Bar, elapsed: Duration) -> Result<(), Failure> {
        let secret = self.openings.as_ref().zip(proven.openings.as_ref());
        secret.map(|(file, text)| file.write(text)).transpose()?;
        if let Err(failure) = bar.aside(|| self.attestation.write(&proven.attestation)) {
            secret.and_then(|(file, _)| file.path()).map(std::fs::remove_file);
            return Err(failure);
        }
        if let Some(path) = self.path() {
            let [up, down] = [proven.stats.bytes_up, proven.stats.bytes_down].map(DecimalBytes);
            bar.say(&format!(
                "Proven in {elapsed:.1?}, with {up} up and {down} down. The attestation is in {}.",
                path.display()
            ));
        }
        if let Some(path) = self.openings.as_ref().and_then(Output::path) {
            bar.say(&format!("Keep {} to yourself: it opens the commitments.", path.display()));
        }
        Ok(())
    }
}

/// With leading zeros, so that the names sort.
fn numbered(path: &Path, number: usize, count: usize) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_os_string();
    name.push(format!(".{number:0width$}", width = count.to_string().len()));
    path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
}
