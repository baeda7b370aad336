//! All that needs no site, and so comes before any timeout of the site's runs.

use futures::channel::oneshot;
use futures::future::try_join;
use jurat_channel::{Error as Mpc, Lane};
use jurat_mpc::e2f::ProverShare;
use jurat_mpc::garble::{Garbled, Garbler, Tally};
use jurat_mpc::ot::RandomOtSender;
use jurat_mpc::zk;
use jurat_primitives::{Block, Prg};
use zeroize::Zeroizing;

use super::{Prover, Task};
use crate::failure::{Failure, Result};
use crate::later::Later;
use crate::messages::{Hello, Probed, TlsChoice, Version, Welcome, lanes, session_id};
use crate::options::batch::prover::Buckets;
use crate::options::hidden::Members;
use crate::options::require_tls13;
use crate::records::Keystream;
use crate::schedule::Blank;
use crate::setup::{Setup, transfers_needed};
use crate::{Mode, PROTOCOL_VERSIONS, Phase, Profile};

/// What every mode prepares.
pub(super) struct Session {
    pub id: [u8; 32],
    pub zk: Later<zk::Prover>,
    /// Unknown only in `proxy`.
    pub profile: Option<Profile>,
}

/// What `mpc` and `split` prepare besides.
pub(super) struct Material<'a> {
    pub setup: Setup,
    pub transfers: RandomOtSender,
    pub share: ProverShare,
    /// Bits that the prover alone will get.
    pub mask_bits: usize,
    pub schedule: Schedule<'a>,
}

/// How the key schedule will run.
pub(super) enum Schedule<'a> {
    Garbled(Box<Circuit>),
    Batched(Box<Buckets<'a>>),
}

/// The prover's side of the garbled program. Wires are labels for zero.
pub(super) struct Circuit {
    pub garbled: Garbled,
    pub prover_share: Zeroizing<Vec<Block>>,
    pub verifier_share: Zeroizing<Vec<Block>>,
    pub keystream: Option<Keystream<Block>>,
}

impl Material<'_> {
    pub fn outgrown_by(&self, task: &Task) -> bool {
        self.setup.mode == Mode::Mpc && task.encoded.bytes.len() > self.setup.capacity
    }
}

impl Prover<'_> {
    /// Names the terms. Returns them, with the session's id.
    pub(crate) async fn introduce(
        &self,
        lane: &mut Lane,
        task: &Task,
        tls: TlsChoice,
    ) -> Result<(Hello, [u8; 32])> {
        let (job, target, prg) = (&task.job, &task.encoded, &mut Prg::new(self.host.entropy()));
        let (site, port) = match (&task.ring, tls) {
            (Some(_), TlsChoice::Known(profile)) => {
                require_tls13("Hiding the site", profile).map(|_| Default::default())?
            }
            (Some(_), _) => unreachable!("a hidden site is probed by the prover"),
            (None, _) => (target.site.clone(), target.port),
        };
        let hello = Hello {
            random: prg.bytes(),
            site,
            port,
            mode: job.mode,
            route: job.route,
            tls,
            capacity: target.bytes.len(),
            audience: job.audience.clone(),
            nonce: job.nonce.clone(),
            token: job.token.clone(),
            request_id: job.request_id.clone(),
            options: task.options.clone(),
        };
        lane.send(&Version(PROTOCOL_VERSIONS[0])).await?;
        lane.send(&hello).await?;
        let id = session_id(&hello, &lane.recv::<Welcome>().await?);
        if let Some(ring) = &task.ring {
            lane.send(&Members(ring.members().into())).await?;
        }
        Ok((hello, id))
    }

    /// Ends once the session is prepared and the user has approved it.
    pub(super) async fn prepare<'b>(
        &self,
        lane: &mut Lane,
        task: &mut Task,
        hello: &Hello,
        session: &mut Session,
        buckets: Option<Buckets<'b>>,
        prg: &mut Prg,
    ) -> Result<Option<Material<'b>>> {
        self.meter.enter(Phase::Prepare);
        let preparation = async {
            let prepared = self.set_up(lane, hello, session, buckets, prg).await?;
            self.meter.enter(Phase::Wait);
            self.paused.set(true);
            Ok(prepared)
        };
        let approval = async {
            if !task.approved {
                self.host
                    .approve()
                    .await
                    .and_then(|plan| task.approve(plan, self.host))
                    .map_err(Failure::Private)?;
            }
            Ok::<_, Failure>(())
        };
        let outcome = try_join(preparation, approval).await;
        self.paused.set(false);
        Ok(outcome?.0)
    }

    async fn set_up<'b>(
        &self,
        lane: &mut Lane,
        hello: &Hello,
        session: &mut Session,
        buckets: Option<Buckets<'b>>,
        prg: &mut Prg,
    ) -> Result<Option<Material<'b>>> {
        let [mut share_lane, mut table_lane] =
            [lanes::KEY_SHARE, lanes::TABLES].map(|id| lane.fork(id));
        let (id, mut share_prg) = (session.id, prg.fork());
        let (tell_setup, setup) = oneshot::channel::<Setup>();
        let share = async {
            if hello.mode == Mode::Proxy {
                return Ok::<_, Failure>(None);
            }
            let (lane, prg) = (&mut share_lane, &mut share_prg);
            let mut transfers = RandomOtSender::setup(lane, &id, prg, transfers_needed()).await?;
            let setup = setup.await.or(Err(Mpc::Closed))?;
            let share = ProverShare::prepare(lane, &id, setup.curve(), prg, &mut transfers).await?;
            Ok(Some((setup, transfers, share)))
        };
        let schedule = async {
            if hello.tls == TlsChoice::Probe {
                hello.setup(None).build_circuits();
                let Probed(found) = table_lane.recv().await?;
                found.validate().or(Err(Failure::malformed("Probed")))?;
                session.profile = Some(found);
            }
            let setup = hello.setup(session.profile);
            let tally = setup.tally();
            self.expected_up.set(setup.upload(&if buckets.is_some() {
                Tally::default()
            } else {
                tally
            }));
            if hello.mode == Mode::Proxy {
                return Ok(None);
            }
            tell_setup.send(setup).ok();
            let schedule = match buckets {
                Some(buckets) => Schedule::Batched(buckets.into()),
                None => Schedule::Garbled(garble(&mut table_lane, setup, prg).await?.into()),
            };
            Ok(Some((schedule, tally.mask_bits)))
        };
        let (share, schedule) = try_join(share, schedule).await?;
        lane.join(share_lane);
        lane.join(table_lane);
        let Some(((setup, transfers, share), (schedule, mask_bits))) = share.zip(schedule) else {
            return Ok(None);
        };
        // These modes commit during the handshake, which must not have to wait.
        session.zk.get(lane).await?;
        Ok(Some(Material { setup, transfers, share, mask_bits, schedule }))
    }
}

async fn garble(lane: &mut Lane, setup: Setup, prg: &mut Prg) -> Result<Circuit> {
    let mut garbler = Garbler::new(lane, prg);
    let [prover_share, verifier_share] =
        [(); 2].map(|()| Zeroizing::new(garbler.input(setup.curve().field_bits())));
    let program =
        setup.program(&mut garbler, &prover_share, &verifier_share, &mut Blank(setup)).await?;
    Ok(Circuit {
        garbled: garbler.finish().await?,
        prover_share,
        verifier_share,
        keystream: program.keystream,
    })
}
