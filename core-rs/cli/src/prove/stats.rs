//! The file of `--stats`.

use std::time::Duration;

use serde_json::Value;

/// The protocol's own figures, with the time and memory of this process.
pub fn json(mut json: Value, elapsed: Duration) -> String {
    json["v"] = 1.into();
    json["total_ms"] = (elapsed.as_secs_f64() * 1e3).into();
    if let Some((cpu_ms, peak_memory_bytes)) = usage() {
        json["cpu_ms"] = cpu_ms.into();
        json["peak_memory_bytes"] = peak_memory_bytes.into();
    }
    format!("{json:#}")
}

#[cfg(unix)]
fn usage() -> Option<(f64, u64)> {
    use nix::sys::resource::{UsageWho, getrusage};
    use nix::sys::time::TimeValLike;

    let usage = getrusage(UsageWho::RUSAGE_SELF).ok()?;
    let cpu = (usage.user_time() + usage.system_time()).num_microseconds();
    let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    let peak = own_peak_kib().or(usage.max_rss().try_into().ok())?;
    Some((cpu as f64 / 1e3, peak * unit))
}

/// On Linux, `getrusage` reports the peak of the process that started this one if that is higher.
#[cfg(unix)]
fn own_peak_kib() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()
}

#[cfg(not(unix))]
fn usage() -> Option<(f64, u64)> {
    None
}
