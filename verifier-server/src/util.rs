//! The clock, randomness and audiences, in the forms that the database holds.

/// Unix seconds.
pub fn now() -> i64 {
    jurat_net::unix_time().cast_signed()
}

/// `N` random bytes in hex.
pub fn random_hex<const N: usize>() -> String {
    hex::encode(jurat_net::random::<N>())
}

/// Users read the audience before they consent, so it must be short and say what it seems to.
pub fn check_audience(text: &str) -> Result<String, &'static str> {
    if (1..=256).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Ok(text.into());
    }
    Err("an audience is up to 256 ASCII characters with no space, such as https://lender.example")
}
