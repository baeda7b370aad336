//! The files of `--hide-among` and `--save-chain`.

use std::collections::BTreeSet;
use std::path::Path;

use jurat::SiteReport;
use jurat_ring::{Member, read_pem};

use crate::failure::Failure;
use crate::output::Output;

/// The names in a ring, from the text of its files.
pub fn names(files: &[String]) -> Result<Vec<String>, Failure> {
    let members = files.iter().map(|text| members(text)).collect::<Result<Vec<_>, _>>()?;
    let names = members.iter().flatten().map(|member| member.name.to_ascii_lowercase());
    Ok(names.collect::<BTreeSet<_>>().into_iter().collect())
}

/// Puts the site's chain into a file, in place of any earlier one under its name.
pub fn save(path: &Path, name: &str, report: &SiteReport) -> Result<(), Failure> {
    if report.tls.version != "1.3" {
        let message = format!("{name} does not speak TLS 1.3, so it cannot be in a ring.");
        return Err(Failure::refused("needs_tls13", message));
    }
    let output = Output::public(Some(path))?;
    let mut others = Vec::new();
    if matches!(output, Output::File(_)) && path.metadata().is_ok_and(|file| file.len() > 0) {
        let text = jurat_net::read_text(path).map_err(Failure::usage)?;
        others = members(&text).map_err(|failure| failure.within(path.display()))?;
        others.retain(|member| !member.name.eq_ignore_ascii_case(name));
    }
    output.write(&(others.iter().map(Member::to_pem).collect::<String>() + &report.chain))
}

fn members(text: &str) -> Result<Vec<Member>, Failure> {
    read_pem(text.as_bytes())
        .map_err(|error| Failure::wrong_input(Failure::refused(error.code(), error.to_string())))
}
