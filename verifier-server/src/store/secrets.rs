//! Secrets that all replicas share.

use jurat_net::random;
use zeroize::Zeroizing;

use super::Store;

impl Store {
    /// The key of pseudonyms. The first replica to start makes it, and it never changes.
    pub async fn pseudonym_key(&self) -> Result<Zeroizing<[u8; 32]>, String> {
        let cannot =
            |error| format!("cannot read the key of pseudonyms from the database: {error}");
        let mut key = Zeroizing::new(random());
        sqlx::query(
            "INSERT INTO secrets (name, value) VALUES ('pseudonyms', $1) ON CONFLICT (name) DO NOTHING",
        )
        .bind(hex::encode(key.as_slice()))
        .execute(&self.pool)
        .await
        .map_err(cannot)?;
        let stored = sqlx::query_scalar("SELECT value FROM secrets WHERE name = 'pseudonyms'");
        let stored: Zeroizing<String> =
            Zeroizing::new(stored.fetch_one(&self.pool).await.map_err(cannot)?);
        hex::decode_to_slice(&*stored, key.as_mut_slice()).map_err(
            |_| "the key of pseudonyms is damaged; restore the table `secrets` from a backup",
        )?;
        Ok(key)
    }
}
