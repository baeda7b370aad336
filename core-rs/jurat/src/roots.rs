use crate::Error;

/// The usual roots, and any extra ones. Make it once and share it between sessions.
#[derive(Clone, Debug, Default)]
pub struct Roots(pub(crate) jurat_tls::Roots);

impl Roots {
    /// `extra` holds the text of PEM files.
    pub fn new(extra: &[String]) -> Result<Self, Error> {
        jurat_tls::Roots::new(extra).map(Self).map_err(Error::from_tls)
    }
}
