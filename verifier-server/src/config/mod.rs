//! Settings. Each is a flag, a `JURAT_` variable and a key of the TOML file, in that precedence.

mod commands;
mod settings;
mod sources;

pub use self::commands::{ApiKeysCommand, Cli, Command, KeysCommand};
pub use self::settings::{Config, Limits, LogFormat};
pub use self::sources::load;
