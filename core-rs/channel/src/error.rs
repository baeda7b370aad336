/// Why a two-party protocol stopped. Every error ends the session.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("the connection closed")]
    Closed,
    /// The other party gave up, for the reason encoded here.
    #[error("the other party ended the session")]
    Aborted(Vec<u8>),
    /// Names the message that was out of turn, too long or badly formed.
    #[error("a malformed or unexpected message ({0})")]
    Malformed(&'static str),
    /// Names the check that the other party failed.
    #[error("a failed check ({0})")]
    Cheating(&'static str),
    /// Names the requirement that the prover's own values break. That may depend on hidden bits.
    #[error("a statement that does not hold ({0})")]
    Unsatisfied(&'static str),
    /// Names what this party was asked for and cannot do.
    #[error("no support for {0}")]
    Unsupported(&'static str),
}
