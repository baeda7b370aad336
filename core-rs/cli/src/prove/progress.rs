//! The progress bar, on standard error and only on a terminal.

use std::time::Duration;

use indicatif::{DecimalBytes, ProgressBar, ProgressStyle};
use jurat::{Phase, Progress};

const STYLE: &str = "{spinner} {msg:20} {bar:28} {decimal_bytes} of {decimal_total_bytes} sent";

#[derive(Clone)]
pub struct Bar(ProgressBar);

impl Bar {
    pub fn new(silent: bool) -> Self {
        let bar = if silent { ProgressBar::hidden() } else { ProgressBar::new(1) };
        bar.set_style(ProgressStyle::with_template(STYLE).expect("the style is valid"));
        bar.set_message(label(Phase::Start));
        bar.enable_steady_tick(Duration::from_millis(100));
        Self(bar)
    }

    pub fn updater(&self) -> impl Fn(Progress) + 'static {
        let bar = self.0.clone();
        move |progress| {
            if !bar.is_hidden() {
                bar.set_message(match progress.phase {
                    Phase::Batch => format!("{} of circuits", DecimalBytes(progress.bytes_down)),
                    phase => label(phase).into(),
                });
                bar.set_length(progress.expected_up.max(progress.bytes_up).max(1));
                bar.set_position(progress.bytes_up);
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

fn label(phase: Phase) -> &'static str {
    match phase {
        Phase::Start => "Starting",
        Phase::Connect => "Asking the site",
        Phase::Prove => "Proving",
        _ => "Preparing",
    }
}
