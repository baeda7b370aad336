//! The operator's commands. They print JSON, one object a line, and take effect on a running server.

use serde_json::json;

use crate::config::{ApiKeysCommand, Config, KeysCommand};
use crate::keys::KeyFile;
use crate::store::Store;

pub fn keys(command: KeysCommand, config: &Config) -> Result<(), String> {
    let file = KeyFile::open(&config.data_dir()?)?;
    match command {
        KeysCommand::List => {}
        KeysCommand::Prepare => file.prepare()?,
        KeysCommand::Rotate => file.rotate()?,
        KeysCommand::Revoke { kid } => file.revoke(&kid)?,
    }
    for key in file.jwks()?.keys {
        println!("{}", json!({ "kid": key.kid, "created_at": key.nbf, "retired_at": key.exp }));
    }
    Ok(())
}

pub async fn api_keys(command: ApiKeysCommand, config: &Config) -> Result<(), String> {
    let store = Store::open(config.database_url.as_deref(), &config.data_dir()?).await?;
    let failed = |error| format!("the database failed: {error}");
    match command {
        ApiKeysCommand::Create { name, role, audience } => {
            let key = store.create_api_key(&name, role, audience.as_deref()).await;
            println!("{}", json!(key.map_err(failed)?));
        }
        ApiKeysCommand::List => {
            for key in store.list_api_keys().await.map_err(failed)? {
                println!("{}", json!(key));
            }
        }
        ApiKeysCommand::Revoke { id } => {
            if !store.revoke_api_key(&id).await.map_err(failed)? {
                return Err("there is no API key with that id; see `api-keys list`".into());
            }
        }
    }
    store.close().await;
    Ok(())
}
