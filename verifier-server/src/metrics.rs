//! Prometheus metrics. No label holds anything that a prover chose.

use std::time::Duration;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use crate::limits::Capacity;

type Labels<const N: usize> = [(&'static str, &'static str); N];

pub struct Metrics {
    registry: Registry,
    sessions: Family<Labels<3>, Counter>,
    seconds: Family<Labels<1>, Histogram>,
    pub received: Counter,
    pub sent: Counter,
    webhooks: Family<Labels<1>, Counter>,
    active: Gauge,
    memory: Gauge,
}

impl Metrics {
    pub fn new() -> Self {
        let mut metrics = Self {
            registry: Registry::with_prefix("jurat"),
            sessions: Family::default(),
            seconds: Family::new_with_constructor(|| {
                Histogram::new(exponential_buckets(0.25, 2.0, 12))
            }),
            received: Counter::default(),
            sent: Counter::default(),
            webhooks: Family::default(),
            active: Gauge::default(),
            memory: Gauge::default(),
        };
        let Self { registry, sessions, seconds, received, sent, webhooks, active, memory } =
            &mut metrics;
        registry.register("sessions", "Sessions that have ended", sessions.clone());
        registry.register("proof_seconds", "The length of attested sessions", seconds.clone());
        registry.register("received_bytes", "Bytes that provers uploaded", received.clone());
        registry.register("sent_bytes", "Bytes that provers were sent", sent.clone());
        registry.register("webhooks", "Attempts to deliver a webhook", webhooks.clone());
        registry.register("active_sessions", "Slots in use", active.clone());
        registry.register("reserved_memory_bytes", "Memory that sessions hold", memory.clone());
        metrics
    }

    pub fn session(
        &self,
        mode: &'static str,
        engine: &'static str,
        outcome: &'static str,
        time: Duration,
    ) {
        let labels = [("mode", mode), ("engine", engine), ("outcome", outcome)];
        self.sessions.get_or_create(&labels).inc();
        if outcome == "attested" {
            self.seconds.get_or_create(&[("mode", mode)]).observe(time.as_secs_f64());
        }
    }

    pub fn webhook(&self, outcome: &'static str) {
        self.webhooks.get_or_create(&[("outcome", outcome)]).inc();
    }

    /// Everything, in the OpenMetrics text format.
    pub fn render(&self, capacity: &Capacity) -> String {
        self.active.set(capacity.sessions() as i64);
        self.memory.set(capacity.memory_reserved() as i64);
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry)
            .expect("writing to a string cannot fail");
        text
    }
}
