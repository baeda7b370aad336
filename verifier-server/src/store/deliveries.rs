//! The queue of webhooks, which all replicas work on.

use sqlx::Row;
use zeroize::Zeroizing;

use super::{Result, Store};
use crate::util::now;

/// One attempt at a webhook, held by this replica for as long as it renews its lease.
pub struct Delivery {
    pub request: String,
    /// Counts from 1, and tells this attempt from any later one.
    pub attempt: i64,
    pub url: String,
    pub secret: Zeroizing<String>,
    pub audience: String,
    pub nonce: String,
    pub fulfilled_at: i64,
    pub attestation: String,
}

impl Store {
    /// Takes the delivery that has been due longest, and hides it from others until `lease_end`.
    pub async fn claim_delivery(&self, lease_end: i64) -> Result<Option<Delivery>> {
        loop {
            let row = sqlx::query(
                "SELECT d.request, d.attempts, r.webhook, k.webhook_secret, r.audience, r.nonce,
                        r.fulfilled_at, r.attestation
                 FROM deliveries d
                 JOIN requests r ON r.id = d.request JOIN api_keys k ON k.id = r.owner
                 WHERE d.due_at <= $1 AND r.delete_at > $1 AND k.revoked_at IS NULL
                 ORDER BY d.due_at LIMIT 1",
            )
            .bind(now())
            .fetch_optional(&self.pool)
            .await?;
            let Some(row) = row else { return Ok(None) };
            let delivery = Delivery {
                request: row.try_get("request")?,
                attempt: row.try_get::<i64, _>("attempts")? + 1,
                url: row.try_get("webhook")?,
                secret: row.try_get::<String, _>("webhook_secret")?.into(),
                audience: row.try_get("audience")?,
                nonce: row.try_get("nonce")?,
                fulfilled_at: row.try_get("fulfilled_at")?,
                attestation: row.try_get("attestation")?,
            };
            let claimed = sqlx::query(
                "UPDATE deliveries SET attempts = $1, due_at = $2
                 WHERE request = $3 AND attempts = $1 - 1 AND due_at <= $4",
            )
            .bind(delivery.attempt)
            .bind(lease_end)
            .bind(&delivery.request)
            .bind(now())
            .execute(&self.pool)
            .await?;
            if claimed.rows_affected() == 1 {
                return Ok(Some(delivery));
            }
        }
    }

    /// Moves the time at which the delivery is due again.
    pub async fn postpone(&self, delivery: &Delivery, due_at: i64) -> Result<()> {
        sqlx::query(
            "UPDATE deliveries SET due_at = $1
             WHERE request = $2 AND attempts = $3 AND due_at IS NOT NULL",
        )
        .bind(due_at)
        .bind(&delivery.request)
        .bind(delivery.attempt)
        .execute(&self.pool)
        .await
        .map(drop)
    }

    /// Ends a delivery, as received or as given up.
    pub async fn end_delivery(&self, delivery: &Delivery, received: bool) -> Result<()> {
        sqlx::query(
            "UPDATE deliveries SET due_at = NULL, delivered_at = COALESCE(delivered_at, $1)
             WHERE request = $2",
        )
        .bind(received.then(now))
        .bind(&delivery.request)
        .execute(&self.pool)
        .await
        .map(drop)
    }

    /// `pending`, `delivered` or `failed`, once a request with a webhook is fulfilled.
    pub async fn delivery_status(&self, request: &str) -> Result<Option<&'static str>> {
        let row: Option<(Option<i64>, Option<i64>)> =
            sqlx::query_as("SELECT due_at, delivered_at FROM deliveries WHERE request = $1")
                .bind(request)
                .fetch_optional(&self.pool)
                .await?;
        Ok(row.map(|times| match times {
            (_, Some(_)) => "delivered",
            (Some(_), None) => "pending",
            (None, None) => "failed",
        }))
    }
}
