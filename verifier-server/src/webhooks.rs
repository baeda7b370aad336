//! Sends results to relying parties in the Standard Webhooks format, at least once each.

use std::sync::Arc;
use std::time::Duration;

use jurat_net::ClientError;
use serde_json::json;
use standardwebhooks::Webhook;
use time::OffsetDateTime;
use time::format_description::well_known::Rfc3339;
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};

use crate::api::{Event, EventData, FULFILLED};
use crate::app::App;
use crate::store::Delivery;
use crate::util::now;

/// Seconds to wait after each failed attempt: 21 hours in all.
const BACKOFF: [i64; 11] = [1, 5, 30, 120, 600, 1800, 3600, 7200, 14_400, 21_600, 25_200];
/// How long a replica that died keeps others from the delivery that it held.
const LEASE_SECONDS: i64 = 5;
const RENEWAL: Duration = Duration::from_secs(2);
/// How often to look for retries, and for what other replicas queued.
const POLL: Duration = Duration::from_secs(1);
const AT_ONCE: usize = 16;

/// Works on the queue until the process ends.
pub async fn run(app: Arc<App>) {
    let slots = Arc::new(Semaphore::new(AT_ONCE));
    while let Ok(slot) = slots.clone().acquire_owned().await {
        match app.store.claim_delivery(now() + LEASE_SECONDS).await {
            Ok(Some(delivery)) => {
                let app = app.clone();
                tokio::spawn(async move {
                    if let Err(error) = attempt(&app, &delivery).await {
                        tracing::error!(%error, "cannot record a webhook's outcome");
                    }
                    drop(slot);
                });
            }
            Ok(None) => drop(timeout(POLL, app.webhook_queued.notified()).await),
            Err(error) => {
                tracing::error!(%error, "cannot read the webhook queue");
                sleep(5 * POLL).await;
            }
        }
    }
}

async fn attempt(app: &App, delivery: &Delivery) -> sqlx::Result<()> {
    let mut sending = std::pin::pin!(send(app, delivery));
    let outcome = loop {
        match timeout(RENEWAL, &mut sending).await {
            Ok(outcome) => break outcome,
            Err(_) => app.store.postpone(delivery, now() + LEASE_SECONDS).await?,
        }
    };
    let Err(cause) = outcome else {
        app.metrics.webhook("delivered");
        return app.store.end_delivery(delivery, true).await;
    };
    let wait = usize::try_from(delivery.attempt - 1).ok().and_then(|index| BACKOFF.get(index));
    tracing::warn!(attempt = delivery.attempt, retry_in = wait, cause, "a webhook failed");
    app.metrics.webhook(if wait.is_some() { "retried" } else { "failed" });
    match wait {
        Some(wait) => app.store.postpone(delivery, now() + wait).await,
        None => app.store.end_delivery(delivery, false).await,
    }
}

async fn send(app: &App, delivery: &Delivery) -> Result<(), String> {
    let time = OffsetDateTime::from_unix_timestamp(delivery.fulfilled_at).ok();
    let Delivery { request: id, audience, nonce, attestation, .. } = delivery;
    let timestamp = time.and_then(|time| time.format(&Rfc3339).ok());
    let data = EventData { id, audience, nonce, attestation };
    let body = json!(Event { kind: FULFILLED, timestamp, data }).to_string();
    let (id, sent_at) = (format!("msg_{}", delivery.request), now());
    let signature = Webhook::new(&delivery.secret)
        .and_then(|webhook| webhook.sign(&id, sent_at, body.as_bytes()))
        .map_err(|_| "the stored webhook secret is damaged")?;
    let headers = [
        ("content-type", "application/json"),
        ("webhook-id", &id),
        ("webhook-timestamp", &sent_at.to_string()),
        ("webhook-signature", &signature),
    ];
    let url = delivery.url.parse().map_err(|_| "the stored URL is damaged")?;
    match app.webhook_client.post(&url, &headers, body).await.map(|response| response.status) {
        Ok(200..=299) => Ok(()),
        Ok(status) => Err(format!("the receiver answered {status}")),
        // An error's own text may name the receiver, and the cause is logged.
        Err(ClientError::Dial(_)) => Err("the receiver is unreachable or not allowed".into()),
        Err(ClientError::Timeout) => Err("the receiver did not answer in time".into()),
        Err(_) => Err("TLS or HTTP failed".into()),
    }
}
