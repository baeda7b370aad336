//! Times in seconds since 1970, and how they are written for people.

use jurat_claims::Date;

/// How far two clocks may differ, in seconds.
pub(crate) const CLOCK_SKEW: u64 = 300;
/// The seconds in a day.
pub(crate) const DAY: u64 = 86_400;
/// Stands for a day that no [`Date`] holds. A token may be dated at any time.
const FAR_FUTURE: &str = "a day after the year 9999";

/// The day of this time in UTC, unless its year has more than four digits.
fn day(seconds: u64) -> Option<Date> {
    Date::from_days((seconds / DAY) as i64)
}

/// A time as `2026-12-25 08:00:00 UTC`.
pub(crate) fn timestamp(seconds: u64) -> String {
    let day = day(seconds).map_or(FAR_FUTURE.into(), |day| day.to_string());
    format!("{day} {:02}:{:02}:{:02} UTC", seconds / 3600 % 24, seconds / 60 % 60, seconds % 60)
}

/// The day of this time in UTC, as `25 December 2026`.
pub(crate) fn day_in_words(seconds: u64) -> String {
    day(seconds).map_or(FAR_FUTURE.into(), Date::in_words)
}

/// A length of time, rounded down to its largest sensible unit.
pub(crate) fn duration(seconds: u64) -> String {
    match seconds {
        1 => "1 second".into(),
        0..120 => format!("{seconds} seconds"),
        120..7200 => format!("{} minutes", seconds / 60),
        7200..172_800 => format!("{} hours", seconds / 3600),
        _ => format!("{} days", seconds / DAY),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn timestamps_follow_the_calendar() {
        assert_eq!(timestamp(0), "1970-01-01 00:00:00 UTC");
        assert_eq!(timestamp(951_868_799), "2000-02-29 23:59:59 UTC");
        assert_eq!(timestamp(1_798_761_600), "2027-01-01 00:00:00 UTC");
        assert_eq!(timestamp(4_107_542_400), "2100-03-01 00:00:00 UTC");
        assert!(timestamp(u64::MAX).ends_with("UTC"));
    }
}
