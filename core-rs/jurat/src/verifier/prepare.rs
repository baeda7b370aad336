//! All that needs no site.

use futures::channel::oneshot;
use futures::future::try_join;
use jurat_channel::{Error as Mpc, Lane};
use jurat_mpc::e2f::VerifierShare;
use jurat_mpc::garble::Tables;
use jurat_mpc::ot::RandomOtReceiver;
use jurat_mpc::zk;
use jurat_primitives::Prg;

use super::{Terms, Verifier};
use crate::failure::{Failure, Result};
use crate::later::Later;
use crate::messages::{Probed, TlsChoice, lanes};
use crate::options::batch::verifier::Buckets;
use crate::probe::find_profile;
use crate::setup::{Setup, transfers_needed};
use crate::{Mode, Phase, Profile};

/// What every mode prepares.
pub(super) struct Session {
    pub terms: Terms,
    pub zk: Later<zk::Verifier>,
    /// Unknown only in `proxy`.
    pub profile: Option<Profile>,
}

/// What `mpc` and `split` prepare besides.
pub(super) struct Material {
    pub setup: Setup,
    pub transfers: RandomOtReceiver,
    pub share: VerifierShare,
    /// Bits that the prover alone will get.
    pub mask_bits: usize,
    pub schedule: Schedule,
}

/// How the key schedule will run.
pub(super) enum Schedule {
    Garbled(Tables),
    Batched(Box<Buckets>),
}

impl Verifier<'_> {
    pub(super) async fn prepare(
        &self,
        lane: &mut Lane,
        session: &mut Session,
        buckets: Option<Buckets>,
        prg: &mut Prg,
    ) -> Result<Option<Material>> {
        self.enter(Phase::Prepare);
        let Session { terms: Terms { id, hello, memory, .. }, zk, profile } = session;
        let [mut share_lane, mut table_lane] =
            [lanes::KEY_SHARE, lanes::TABLES].map(|id| lane.fork(id));
        let mut share_prg = prg.fork();
        let (tell_setup, setup) = oneshot::channel::<Setup>();
        let schedule = async {
            if hello.tls == TlsChoice::Probe {
                let found =
                    *profile.insert(find_profile(self.host, &hello.site, hello.port, prg).await?);
                table_lane.send(&Probed(found)).await?;
            }
            if hello.mode == Mode::Proxy {
                return Ok::<_, Failure>(None);
            }
            let setup = hello.setup(*profile);
            tell_setup.send(setup).ok();
            let tally = setup.tally();
            let schedule = match buckets {
                Some(buckets) => Schedule::Batched(buckets.into()),
                None => {
                    self.reserve(memory, Tables::limit(&tally))?;
                    Schedule::Garbled(Tables::receive(&mut table_lane, &tally).await?)
                }
            };
            Ok(Some((schedule, tally.mask_bits)))
        };
        let share = async {
            if hello.mode == Mode::Proxy {
                return Ok(None);
            }
            let (lane, prg) = (&mut share_lane, &mut share_prg);
            let mut transfers = RandomOtReceiver::setup(lane, id, prg, transfers_needed()).await?;
            let setup = setup.await.or(Err(Mpc::Closed))?;
            let share =
                VerifierShare::prepare(lane, id, setup.curve(), prg, &mut transfers).await?;
            Ok(Some((setup, transfers, share)))
        };
        let (schedule, share) = try_join(schedule, share).await?;
        lane.join(share_lane);
        lane.join(table_lane);
        let Some(((setup, transfers, share), (schedule, mask_bits))) = share.zip(schedule) else {
            return Ok(None);
        };
        zk.get(lane).await?;
        Ok(Some(Material { setup, transfers, share, mask_bits, schedule }))
    }
}
