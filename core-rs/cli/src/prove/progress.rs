//! The progress bar, on standard error and only on a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use jurat::{Phase, Progress};

const STYLE: &str = "{spinner} {prefix:15} {bar:20} {msg}";

#[derive(Clone)]
pub struct Bar(ProgressBar);

impl Bar {
    pub fn new(silent: bool) -> Self {
        let bar = if silent { ProgressBar::hidden() } else { ProgressBar::new(1) };
        bar.set_style(ProgressStyle::with_template(STYLE).expect("the style is valid"));
        bar.set_prefix(label(Phase::Start));
        bar.enable_steady_tick(Duration::from_millis(100));
        Self(bar)
    }

    pub fn updater(&self) -> impl Fn(Progress) + 'static {
        let bar = self.0.clone();
        move |progress| {
            if !bar.is_hidden() {
                let Progress { phase, bytes_up, bytes_down, expected_up, expected_down, .. } =
                    progress;
                let (up, down) =
                    (traffic(bytes_up, expected_up), traffic(bytes_down, expected_down));
                bar.set_prefix(label(phase));
                bar.set_message(format!("{up} up, {down} down"));
                bar.set_length((expected_up.max(bytes_up) + expected_down.max(bytes_down)).max(1));
                // With no estimate, as in a batch's preparation, the bar stays empty.
                bar.set_position(if expected_up == 0 { 0 } else { bytes_up + bytes_down });
            }
        }
    }

    pub fn clear(&self) {
        self.0.finish_and_clear();
    }

    /// Lets `write` have the terminal.
    pub fn aside<T>(&self, write: impl FnOnce() -> T) -> T {
        self.0.suspend(write)
    }

    /// A line for a person who is watching.
    pub fn say(&self, line: &str) {
        if !self.0.is_hidden() {
            self.aside(|| eprintln!("{line}"));
        }
    }
}

/// One direction's bytes so far, and their expected total once that is known.
fn traffic(bytes: u64, expected: u64) -> String {
    let [done, total] = [bytes, expected.max(bytes)].map(|bytes| bytes as f64 / 1e6);
    if expected == 0 { format!("{done:.1} MB") } else { format!("{done:.1}/{total:.1} MB") }
}

fn label(phase: Phase) -> &'static str {
    match phase {
        Phase::Start => "Starting",
        Phase::Connect => "Asking the site",
        Phase::Prove => "Proving",
        _ => "Preparing",
    }
}
