//! The database: SQLite or PostgreSQL, through the same statements.

mod api_keys;
mod deliveries;
mod requests;
mod secrets;

use std::path::Path;
use std::time::Duration;

use sqlx::any::AnyPoolOptions;
use sqlx::migrate::{Migration, MigrationType, Migrator};
use sqlx::{AnyPool, SqlSafeStr};
use url::Url;

pub use self::api_keys::{ApiKey, KeyRole};
pub use self::deliveries::Delivery;
pub use self::requests::{ProofRequest, Status};

const MIGRATIONS: [(i64, &str, &str); 2] = [
    (1, "start", include_str!("../../migrations/0001_start.sql")),
    (2, "secrets", include_str!("../../migrations/0002_secrets.sql")),
];

/// A commit survives a power cut, and a deleted attestation is overwritten.
const SQLITE_SETUP: &str =
    "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON";

pub type Result<T> = sqlx::Result<T>;

/// A pool of connections to the database.
#[derive(Clone)]
pub struct Store {
    pool: AnyPool,
    is_sqlite: bool,
}

impl Store {
    /// Connects to `url`, or else to a SQLite file in `data_dir`, and brings the schema up to date.
    pub async fn open(url: Option<&str>, data_dir: &Path) -> std::result::Result<Self, String> {
        let url = match url {
            Some(url) => url.to_owned(),
            None => sqlite_url(&data_dir.join("jurat.db"))?,
        };
        let is_sqlite = url.starts_with("sqlite:");
        if !is_sqlite && !url.starts_with("postgres:") && !url.starts_with("postgresql:") {
            return Err("--database-url must start with postgres:// or sqlite://".into());
        }
        sqlx::any::install_default_drivers();
        let pool = AnyPoolOptions::new()
            .max_connections(8)
            .acquire_timeout(Duration::from_secs(10))
            .after_connect(move |connection, _| {
                Box::pin(async move {
                    if is_sqlite {
                        sqlx::query(SQLITE_SETUP).execute(connection).await?;
                    }
                    Ok(())
                })
            })
            .connect(&url)
            .await
            .map_err(|error| format!("cannot open the database: {error}"))?;
        let migrations = MIGRATIONS.map(|(version, name, sql)| {
            Migration::new(version, name.into(), MigrationType::Simple, sql.into_sql_str(), false)
        });
        Migrator::with_migrations(migrations.into())
            .run(&pool)
            .await
            .map_err(|error| format!("cannot migrate the database: {error}"))?;
        Ok(Self { pool, is_sqlite })
    }

    /// Whether the database answers.
    pub async fn ping(&self) -> Result<()> {
        sqlx::query("SELECT 1").execute(&self.pool).await.map(drop)
    }

    /// Ends every connection, which lets SQLite fold its log into the main file.
    pub async fn close(&self) {
        self.pool.close().await;
    }
}

/// Makes the file first, so that only its owner can read it.
fn sqlite_url(path: &Path) -> std::result::Result<String, String> {
    let cannot = |error| format!("cannot create {}: {error}", path.display());
    crate::private_file::open(path).map_err(cannot)?;
    let absolute = std::path::absolute(path).map_err(cannot)?;
    let url = Url::from_file_path(absolute).map_err(|()| "--data-dir is not a usable path")?;
    Ok(format!("sqlite://{}", url.path()))
}
