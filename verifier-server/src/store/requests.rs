//! Proof requests and their results.

use sqlx::Row;

use super::{Result, Store};
use crate::util::now;

/// A relying party's request for one proof.
pub struct ProofRequest {
    /// 128 random bits in hex. Whoever has it may answer the request, but not read the result.
    pub id: String,
    /// The id of the API key that made it.
    pub owner: String,
    /// The template, as JSON.
    pub template: String,
    pub audience: String,
    pub nonce: String,
    pub webhook: Option<String>,
    pub expires_at: i64,
    pub fulfilled_at: Option<i64>,
}

#[derive(Clone, Copy, PartialEq, serde::Serialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Pending,
    Fulfilled,
    Expired,
}

impl ProofRequest {
    pub fn status(&self) -> Status {
        match self.fulfilled_at {
            Some(_) => Status::Fulfilled,
            None if self.expires_at <= now() => Status::Expired,
            None => Status::Pending,
        }
    }
}

impl Store {
    /// Stores a request, to be deleted `retention` seconds after it expires.
    pub async fn create_request(&self, request: &ProofRequest, retention: i64) -> Result<()> {
        sqlx::query(
            "INSERT INTO requests
             (id, owner, template, audience, nonce, webhook, created_at, expires_at, delete_at)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)",
        )
        .bind(&request.id)
        .bind(&request.owner)
        .bind(&request.template)
        .bind(&request.audience)
        .bind(&request.nonce)
        .bind(&request.webhook)
        .bind(now())
        .bind(request.expires_at)
        .bind(request.expires_at + retention)
        .execute(&self.pool)
        .await
        .map(drop)
    }

    /// The request with this id, unless it is due for deletion or its key was revoked.
    pub async fn request(&self, id: &str) -> Result<Option<ProofRequest>> {
        // PostgreSQL reports a NUL in text as an error, and a stranger chose these bytes.
        if !id.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return Ok(None);
        }
        let row = sqlx::query(
            "SELECT r.owner, r.template, r.audience, r.nonce, r.webhook, r.expires_at,
                    r.fulfilled_at
             FROM requests r JOIN api_keys k ON k.id = r.owner
             WHERE r.id = $1 AND r.delete_at > $2 AND k.revoked_at IS NULL",
        )
        .bind(id)
        .bind(now())
        .fetch_optional(&self.pool)
        .await?;
        let Some(row) = row else { return Ok(None) };
        Ok(Some(ProofRequest {
            id: id.to_owned(),
            owner: row.try_get("owner")?,
            template: row.try_get("template")?,
            audience: row.try_get("audience")?,
            nonce: row.try_get("nonce")?,
            webhook: row.try_get("webhook")?,
            expires_at: row.try_get("expires_at")?,
            fulfilled_at: row.try_get("fulfilled_at")?,
        }))
    }

    /// The result of a request. It can be large, so it is read only for the owner.
    pub async fn attestation(&self, id: &str) -> Result<Option<String>> {
        let query = sqlx::query_scalar("SELECT attestation FROM requests WHERE id = $1").bind(id);
        Ok(query.fetch_optional(&self.pool).await?.flatten())
    }

    /// Stores the result and queues its webhook, both or neither. Returns false if the request
    /// has expired or another proof came first.
    pub async fn fulfil(&self, id: &str, attestation: &str, retention: i64) -> Result<bool> {
        let now = now();
        let mut transaction = self.pool.begin().await?;
        let updated = sqlx::query(
            "UPDATE requests SET attestation = $1, fulfilled_at = $2, delete_at = $3
             WHERE id = $4 AND fulfilled_at IS NULL AND expires_at > $2",
        )
        .bind(attestation)
        .bind(now)
        .bind(now + retention)
        .bind(id)
        .execute(&mut *transaction)
        .await?;
        if updated.rows_affected() == 0 {
            return Ok(false);
        }
        sqlx::query(
            "INSERT INTO deliveries (request, attempts, due_at)
             SELECT id, 0, fulfilled_at FROM requests WHERE id = $1 AND webhook IS NOT NULL",
        )
        .bind(id)
        .execute(&mut *transaction)
        .await?;
        transaction.commit().await?;
        Ok(true)
    }

    /// Deletes the requests, results and deliveries whose time is up.
    pub async fn purge(&self) -> Result<()> {
        let query = sqlx::query("DELETE FROM requests WHERE delete_at <= $1").bind(now());
        if query.execute(&self.pool).await?.rows_affected() > 0 && self.is_sqlite {
            // Or the log would still hold them.
            sqlx::query("PRAGMA wal_checkpoint(TRUNCATE)").execute(&self.pool).await?;
        }
        Ok(())
    }
}
