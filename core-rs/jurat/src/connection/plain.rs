//! An ordinary TLS connection, with no verifier.

use jurat_primitives::Prg;
use jurat_tls::{ClientHello, Ephemeral, Offer};

use super::handshake::{Checked, Greeted};
use super::probe::find_profile;
use super::{Connection, Source};
use crate::failure::Result;
use crate::schedule::clear::{self, ClearKeys};
use crate::{Host, Roots};

/// Probes the site, connects, checks its certificate, and hands the connection to `exchange`.
pub(crate) async fn connect<T>(
    host: &dyn Host,
    (name, port): (&str, u16),
    roots: &Roots,
    exchange: impl AsyncFnOnce(&Connection<'_>, Checked<'_>, ClearKeys) -> Result<T>,
) -> Result<T> {
    let prg = &mut Prg::new(host.entropy());
    let profile = find_profile(host, name, port, prg).await?;
    let (key, offer) = (Ephemeral::new(profile.group, prg), Offer::exact(profile)?);
    let share = key.share();
    let offered_share = offer.share_group().map(|_| share.as_slice());
    let hello = ClientHello::new(name, prg.bytes(), prg.bytes(), offer, offered_share)?;
    let (connection, socket) = (Connection::new(host), host.dial(name, port).await?);
    let live = async {
        let greeted = Greeted::read(&connection, hello, roots, host.now().as_secs(), None).await?;
        let shared_secret = key.agree(&greeted.site_share)?;
        let (keys, handshake) = clear::derive(&shared_secret, greeted.answer(share)?).await?;
        let outcome = exchange(&connection, handshake, keys).await?;
        connection.hang_up();
        Ok(outcome)
    };
    Ok(connection.record(Source::OwnSocket(socket), |_| Ok(()), live).await?.0)
}
