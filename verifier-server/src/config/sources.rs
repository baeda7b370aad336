//! Merges flags, variables and the file. All three go through the flags' own parsers.

use std::error::Error;
use std::ffi::OsString;
use std::path::Path;

use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Command, CommandFactory, Parser, ValueHint};
use toml::de::{DeTable, DeValue};

use super::Cli;

/// A setting from a variable or from the file.
struct Setting {
    /// Where it was written, for messages.
    origin: String,
    flag: String,
    values: Vec<OsString>,
}

/// Reads the settings of this process. Wrong flags end it, as clap does.
pub fn load() -> Result<Cli, String> {
    let mut args: Vec<OsString> = std::env::args_os().collect();
    let command = Cli::command();
    let variables = from_variables(&command, std::env::vars_os())?;
    add(&command, &mut args, variables)?;
    if let Some(path) = Cli::parse_from(&args).config.config {
        let text = jurat_net::read_text(&path)?;
        add(&command, &mut args, from_file(&command, &path, &text)?)?;
    }
    Ok(Cli::parse_from(args))
}

/// Turns settings into flags, unless `args` already has them.
fn add(command: &Command, args: &mut Vec<OsString>, settings: Vec<Setting>) -> Result<(), String> {
    let given: ArgMatches = command.clone().get_matches_from(&*args);
    for Setting { origin, flag, values } in settings {
        let flags = values.iter().map(|value| {
            let mut text = OsString::from(format!("--{flag}="));
            text.push(value);
            text
        });
        let alone = command.clone().no_binary_name(true).try_get_matches_from(flags.clone());
        if let Err(error) = alone {
            // clap's own message would quote the value, which may hold a password.
            let cause = error.source().map_or(error.kind().to_string(), ToString::to_string);
            return Err(format!("{origin}: bad value for {flag}: {cause}"));
        }
        if given.value_source(&flag.replace('-', "_")) != Some(ValueSource::CommandLine) {
            args.splice(1..1, flags);
        }
    }
    Ok(())
}

fn find<'a>(command: &'a Command, flag: &str) -> Option<&'a Arg> {
    command.get_arguments().find(|arg| arg.get_long() == Some(flag))
}

/// The flag that `typed` is a slip of.
fn nearest<'a>(command: &'a Command, typed: &str) -> Option<&'a str> {
    let flags = command.get_arguments().filter_map(Arg::get_long);
    let (distance, flag) = flags.map(|flag| (strsim::osa_distance(flag, typed), flag)).min()?;
    (distance <= 2).then_some(flag)
}

/// Other programs have `JURAT_` variables too, so only a near miss counts as a typo.
fn from_variables(
    command: &Command,
    variables: impl Iterator<Item = (OsString, OsString)>,
) -> Result<Vec<Setting>, String> {
    let mut settings = Vec::new();
    for (name, value) in variables {
        let origin = name.to_string_lossy().into_owned();
        let Some(rest) = origin.strip_prefix("JURAT_") else { continue };
        let flag = rest.to_lowercase().replace('_', "-");
        match nearest(command, &flag) {
            Some(known) if known != flag => {
                let meant = known.to_uppercase().replace('-', "_");
                return Err(format!("{origin} is not a setting; did you mean JURAT_{meant}?"));
            }
            Some(_) if !value.is_empty() => {
                settings.push(Setting { origin, flag, values: vec![value] });
            }
            _ => {}
        }
    }
    Ok(settings)
}

fn from_file(command: &Command, path: &Path, text: &str) -> Result<Vec<Setting>, String> {
    let place = |offset: usize| {
        let line = 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        format!("{}, line {line}", path.display())
    };
    let table = DeTable::parse(text).map_err(|error| {
        format!("{}: {}", place(error.span().map_or(0, |span| span.start)), error.message())
    })?;
    let mut settings: Vec<Setting> = Vec::new();
    for (key, value) in table.get_ref() {
        let (origin, flag) = (place(key.span().start), key.get_ref().replace('_', "-"));
        let Some(arg) = find(command, &flag).filter(|_| flag != "config") else {
            let hint = nearest(command, &flag).filter(|known| *known != flag);
            let hint = hint.map(|known| format!("; did you mean {known}?")).unwrap_or_default();
            return Err(format!("{origin}: {} is not a setting{hint}", key.get_ref()));
        };
        if settings.iter().any(|earlier| earlier.flag == flag) {
            return Err(format!("{origin}: {flag} is set twice"));
        }
        let items = match value.get_ref() {
            // An empty list would bring back the default, which allows everything.
            DeValue::Array(items)
                if items.is_empty() && matches!(&*flag, "modes" | "only-site") =>
            {
                return Err(format!("{origin}: {flag} is empty; list something or remove it"));
            }
            DeValue::Array(items) if matches!(arg.get_action(), ArgAction::Append) => &items[..],
            _ => std::slice::from_ref(value),
        };
        let values = items.iter().map(|item| match item.get_ref() {
            DeValue::String(name) if arg.get_value_hint() == ValueHint::AnyPath => {
                Ok(path.with_file_name("").join(&**name).into())
            }
            DeValue::String(text) => Ok((**text).into()),
            DeValue::Integer(number) if number.radix() == 10 => Ok(number.as_str().into()),
            DeValue::Boolean(truth) => Ok(truth.to_string().into()),
            other => Err(format!("{origin}: {flag} cannot be this {}", other.type_str())),
        });
        let values = values.collect::<Result<_, _>>()?;
        settings.push(Setting { origin, flag, values });
    }
    Ok(settings)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Config;

    fn merged(flags: &[&str], variables: &[(&str, &str)], file: &str) -> Result<Config, String> {
        let command = Cli::command();
        let mut args = ["jurat-verifier"].iter().chain(flags).map(OsString::from).collect();
        let variables = variables.iter().map(|(name, value)| (name.into(), value.into()));
        add(&command, &mut args, from_variables(&command, variables)?)?;
        add(&command, &mut args, from_file(&command, Path::new("/etc/j.toml"), file)?)?;
        Ok(Cli::parse_from(args).config)
    }

    #[test]
    fn flags_beat_variables_and_variables_beat_the_file() {
        let file = "max-sessions = 1\r\nmemory_mb = 1\r\nrate-limit = 1_000\r\nanonymous = false\r\n\
                    data-dir = 'data'\r\nonly-site = ['*.Bank.example', 'a.example']\r\n";
        let variables =
            [("JURAT_MAX_SESSIONS", "2"), ("JURAT_MEMORY_MB", "2"), ("JURAT_PORT", "x")];
        let config = merged(&["--max-sessions", "3"], &variables, file).unwrap();
        let limits = &config.limits;
        assert_eq!((limits.max_sessions, limits.memory_mb, limits.rate_limit), (3, 2, 1000));
        assert_eq!(config.data_dir, Some("/etc/data".into()));
        assert!(!config.policy.anonymous);
        let sites = ["www.bank.example", "a.example", "bank.example", "evilbank.example"];
        assert_eq!(sites.map(|site| config.policy.allows_site(site)), [true, true, false, false]);

        let config = merged(&["keys", "list", "--data-dir", "mine"], &[], file).unwrap();
        assert_eq!(config.data_dir, Some("mine".into()));
    }

    #[test]
    fn a_typo_is_reported_with_its_line() {
        for (file, expected) in [
            (
                "\nmax-sesions = 4",
                "line 2: max-sesions is not a setting; did you mean max-sessions?",
            ),
            ("\n\nmodes = ['mcp']", "line 3: bad value for modes: expected mpc, split or proxy"),
            ("\nmodes = []", "line 2: modes is empty"),
            ("\nlisten = [1]", "line 2: listen cannot be this array"),
            ("#\nissuer = https://a.example", "line 2: "),
        ] {
            let error = merged(&[], &[], file).err().unwrap();
            assert!(error.contains(expected), "{error}");
        }
        let error = merged(&[], &[("JURAT_ANONYMUS", "false")], "").err().unwrap();
        assert!(error.ends_with("did you mean JURAT_ANONYMOUS?"), "{error}");
    }

    #[test]
    fn the_shipped_file_is_valid() {
        let config = merged(&[], &[], include_str!("../../deploy/verifier.toml")).unwrap();
        assert_eq!(config.issuer.as_deref(), Some("https://verifier.example"));
    }
}
