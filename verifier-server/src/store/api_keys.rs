//! API keys. The database holds only their hashes.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use jurat_net::random;
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::{Result, Store};
use crate::util::{now, random_hex};

/// What a key may do.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum KeyRole {
    /// Create proof requests and read their results
    RelyingParty,
    /// Run proofs, as the `--token` of `jurat prove`
    Prover,
}

impl KeyRole {
    fn name(self) -> &'static str {
        match self {
            Self::RelyingParty => "relying-party",
            Self::Prover => "prover",
        }
    }
}

/// A key that was presented and is good.
pub struct ApiKey {
    pub id: String,
    /// The only audience that its requests may name.
    pub audience: Option<String>,
}

/// A new key, with the secrets that are shown once.
#[derive(Serialize)]
pub struct NewApiKey {
    pub id: String,
    pub key: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub webhook_secret: Option<String>,
}

/// One line of `api-keys list`.
#[derive(Serialize)]
pub struct ListedKey {
    pub id: String,
    pub name: String,
    pub role: String,
    pub audience: Option<String>,
    pub revoked: bool,
}

/// A key has 256 random bits, so a fast hash is enough and the look-up's timing tells nothing.
fn hash(secret: &str) -> String {
    hex::encode(Sha256::digest(secret))
}

impl Store {
    pub async fn create_api_key(
        &self,
        name: &str,
        role: KeyRole,
        audience: Option<&str>,
    ) -> Result<NewApiKey> {
        let key = NewApiKey {
            id: random_hex::<6>(),
            key: format!("jurat_{}", random_hex::<32>()),
            webhook_secret: (role == KeyRole::RelyingParty)
                .then(|| format!("whsec_{}", BASE64_STANDARD.encode(random::<32>()))),
        };
        sqlx::query(
            "INSERT INTO api_keys (id, name, role, hash, audience, webhook_secret, created_at)
             VALUES ($1, $2, $3, $4, $5, $6, $7)",
        )
        .bind(&key.id)
        .bind(name)
        .bind(role.name())
        .bind(hash(&key.key))
        .bind(audience)
        .bind(key.webhook_secret.as_deref())
        .bind(now())
        .execute(&self.pool)
        .await?;
        Ok(key)
    }

    /// The key with this secret, if it has this role and was not revoked.
    pub async fn authenticate(&self, secret: &str, role: KeyRole) -> Result<Option<ApiKey>> {
        let row = sqlx::query_as(
            "SELECT id, audience FROM api_keys
             WHERE hash = $1 AND role = $2 AND revoked_at IS NULL",
        )
        .bind(hash(secret))
        .bind(role.name())
        .fetch_optional(&self.pool)
        .await?;
        Ok(row.map(|(id, audience)| ApiKey { id, audience }))
    }

    /// Returns whether there is such a key.
    pub async fn revoke_api_key(&self, id: &str) -> Result<bool> {
        let done =
            sqlx::query("UPDATE api_keys SET revoked_at = COALESCE(revoked_at, $1) WHERE id = $2")
                .bind(now())
                .bind(id)
                .execute(&self.pool)
                .await?;
        Ok(done.rows_affected() == 1)
    }

    pub async fn list_api_keys(&self) -> Result<Vec<ListedKey>> {
        let rows: Vec<(_, _, _, _, Option<i64>)> = sqlx::query_as(
            "SELECT id, name, role, audience, revoked_at FROM api_keys ORDER BY created_at, id",
        )
        .fetch_all(&self.pool)
        .await?;
        let listed = rows.into_iter().map(|(id, name, role, audience, revoked_at)| ListedKey {
            id,
            name,
            role,
            audience,
            revoked: revoked_at.is_some(),
        });
        Ok(listed.collect())
    }
}
