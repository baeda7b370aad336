//! Local TLS sites and a link shaper for tests and benchmarks. Private to Jurat.
//!
//! Everything listens on loopback, stops when it is dropped, and panics with the reason if it
//! cannot start.
//!
//! ```no_run
//! use jurat_testkit::{Group, Script, Site, Stock, Version};
//!
//! let scripted = Site::builder().script(Script::reply("HTTP/1.1 204 No Content\r\n\r\n")).start();
//! let nginx = Site::builder()
//!     .versions(&[Version::Tls12])
//!     .groups(&[Group::P384])
//!     .file("account.json", r#"{"balance":5}"#)
//!     .start_stock(Stock::Nginx);
//! println!("{} {} {}", scripted.url("/"), nginx.url("/account.json"), nginx.root_pem());
//! ```

mod ca;
pub mod gcm;
mod keys;
mod link;
mod listener;
pub mod rfc8448;
mod settings;
mod site;
mod stock;

pub use ca::{Ca, Chain, Identity, Leaf, Validity};
pub use keys::Key;
pub use link::{Link, Shape};
pub use settings::{ClientCertificate, Group, SiteBuilder, Suite, Version};
pub use site::{Script, Site, http_response};
pub use stock::{Stock, StockSite};
