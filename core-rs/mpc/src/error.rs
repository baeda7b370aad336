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
}
