//! Training every unit of every symbol on the thread pool, and journalling each as it ends.

mod bench;
pub(crate) mod estimate;
mod leaders;
mod progress;
mod sealed;
mod shard;
mod trial;

use std::sync::{
    Once,
    atomic::{AtomicU64, Ordering::Relaxed},
};

use rayon::prelude::*;

use self::progress::Progress;
pub(crate) use self::{
    bench::Workbench,
    leaders::Leaders,
    shard::{Dealer, Shard},
    trial::{Outcome, run_unit, standard_deviation},
};
use crate::{
    conclude::conclude,
    error::Result,
    plan::{Plan, Unit},
    store::{Journal, SymbolJournal},
    survey::Survey,
};

/// Does whatever the journal lacks of the shard's units. Without a shard, that is all units, and
/// each symbol is concluded as its last unit ends, so that only a few are ever in memory.
pub(crate) fn sweep(survey: &Survey, journal: &Journal, shard: Option<Shard>) -> Result<()> {
    let sweep = Sweep { progress: Progress::new(survey.work), resumed: Once::new() };
    let mut dealer = Dealer::new(shard);
    survey.plans().map(|plan| (dealer.deal(&plan), plan)).par_bridge().try_for_each(|(units, plan)| {
        let journal = journal.symbol(plan.number)?;
        let leaders = Leaders::new(&plan);
        units.into_iter().par_bridge().try_for_each(|unit| sweep.unit(&plan, unit, &journal, &leaders))?;
        if shard.is_none() && !journal.has_ending() {
            journal.write_ending(&conclude(&plan, &journal, &leaders)?)?;
            tracing::info!(symbol = plan.series.symbol, "concluded");
        }
        Ok(())
    })
}

struct Sweep {
    progress: Progress,
    resumed: Once,
}

impl Sweep {
    fn unit(&self, plan: &Plan, unit: Unit, journal: &SymbolJournal, leaders: &Leaders) -> Result<()> {
        let Self { progress, resumed } = self;
        let work = plan.work(unit);
        if journal.has(unit) {
            resumed.call_once(|| progress.say("Carrying on from the finished work in the journal."));
            progress.skip(work);
            return Ok(());
        }
        let reported = AtomicU64::new(0);
        let results = run_unit(plan, unit, |_| (), &|work| {
            reported.fetch_add(work as u64, Relaxed);
            progress.advance(work);
        });
        journal.write_unit(unit, &results.iter().map(|(outcome, _)| outcome).collect::<Vec<_>>())?;
        tracing::info!(
            symbol = plan.series.symbol,
            fold = unit.fold + 1,
            configurations = results.len(),
            "trained a unit"
        );
        for (outcome, _) in &results {
            let configuration = || plan.experiment.grid.describe(outcome.config);
            tracing::debug!(
                configuration = configuration(),
                outcome.validation_rmse,
                diverged = outcome.diverged()
            );
        }
        leaders.offer(plan, unit.fold, results);
        // What early stopping saved.
        progress.advance(work - reported.into_inner() as f64);
        progress.log();
        Ok(())
    }
}
