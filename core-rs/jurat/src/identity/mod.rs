//! How the verifier knows which site answered (steps 1, 4 and 7): [`named`], or [`hidden`] in a ring.
//!
//! Each role chooses once, in [`for_job`] or [`for_hello`], and its session then calls a trait.

pub(crate) mod hidden;
pub(crate) mod named;

use async_trait::async_trait;
use jurat_channel::Lane;
use jurat_tls::Trust;

use self::hidden::{RingProof, RingWitness};
use crate::connection::handshake::{Checked, Greeted};
use crate::connection::{Connection, Source};
use crate::context::{ProverSession, Resources, VerifierSession};
use crate::engine::prover::KeyShare;
use crate::failure::Result;
use crate::messages::Hello;
use crate::{Error, Job, Pipe, Roots};

/// What the prover tells the verifier of the site.
#[async_trait(?Send)]
pub(crate) trait ProverIdentity {
    /// The names in the ring and the trust in it, if the site is hidden.
    fn ring(&self) -> Option<(Vec<String>, Trust)>;

    /// The bytes to which each Host value is padded, if the site is hidden.
    fn host_width(&self) -> Option<usize>;

    /// Refuses a site that cannot be proven in this way.
    fn accept(&self, site: &str) -> Result<(), Error>;

    /// Step 1: sends `hello`, which names the site, or as much of it as the verifier may learn.
    async fn introduce(&self, lane: &mut Lane, hello: &mut Hello) -> Result<()>;

    /// Says what becomes of the site's bytes, if the prover has dialled `socket`.
    fn source(&self, socket: Pipe, to_verifier: Lane) -> Source;

    /// Step 4: sends the ClientHello to the site `name`, and reads its answer.
    async fn greet<'a>(
        &self,
        session: &mut ProverSession<'_>,
        connection: &'a Connection<'a>,
        name: &str,
        share: KeyShare,
        roots: &Roots,
    ) -> Result<Greeted<'a>>;

    /// Step 7: what shows that the checked site `name` is in the ring, if there is one.
    fn witness(&self, name: &str, handshake: &Checked<'_>) -> Result<Option<RingWitness<'_>>>;

    /// Step 9: gives the verifier the site's application `records`, unless it has them already.
    async fn share_records(&self, lane: &Lane, records: &[u8]) -> Result<()>;
}

/// How the verifier checks who the site is.
#[async_trait(?Send)]
pub(crate) trait VerifierIdentity {
    /// Step 4: builds the ClientHello and reads the site's answer, or hears of both. `joint_share` is
    /// the client's key share, unless the prover makes it alone. `now` is in seconds.
    async fn greet<'a>(
        &self,
        session: &mut VerifierSession<'_>,
        connection: &'a Connection<'a>,
        joint_share: Option<Vec<u8>>,
        roots: &Roots,
        now: u64,
    ) -> Result<Greeted<'a>>;

    /// Step 7: checks that one of the ring signed, if there is one.
    async fn check_ring(&self, session: &mut VerifierSession<'_>) -> Result<Option<RingProof>>;

    /// Step 12: what the Host header of each request has to be.
    fn host_header(&self) -> jurat_disclosure::ExpectedHost<'_>;
}

/// The prover's choice. `now` is in seconds.
pub(crate) fn for_job(
    job: &Job,
    roots: &Roots,
    now: u64,
) -> Result<Box<dyn ProverIdentity>, Error> {
    Ok(match job.hide_among.is_empty() {
        true => Box::new(named::prover::Named),
        false => Box::new(hidden::prover::Hidden::new(job, roots, now)?),
    })
}

/// The verifier's choice, by the prover's first message.
pub(crate) async fn for_hello(
    lane: &mut Lane,
    hello: &Hello,
    resources: &Resources<'_>,
    roots: &Roots,
    now: u64,
) -> Result<Box<dyn VerifierIdentity>> {
    Ok(match hello.options.hides_site() {
        false => Box::new(named::verifier::Named { site: hello.site.clone(), port: hello.port }),
        true => {
            Box::new(hidden::verifier::Hidden::receive(lane, hello, resources, roots, now).await?)
        }
    })
}
