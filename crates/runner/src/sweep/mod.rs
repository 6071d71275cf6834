//! Training every unit of every symbol on the thread pool, and journalling each as it ends.

mod bench;
pub(crate) mod estimate;
mod leaders;
mod progress;
mod sealed;
mod shard;
mod trial;
mod watch;

use std::sync::{Arc, Mutex, Once, OnceLock};

pub(crate) use self::{
    bench::Workbench,
    leaders::Leaders,
    progress::Progress,
    shard::{Dealer, Shard},
    trial::{Outcome, run_unit, standard_deviation},
    watch::Watch,
};
use crate::{
    conclude::conclude,
    error::Result,
    plan::{Plan, Unit},
    store::{Journal, Step, SymbolJournal},
    survey::Survey,
};

/// Does whatever the journal lacks of the shard's units. Without a shard, that is all units, and
/// each symbol is concluded as its last unit ends, so that only a few are ever in memory.
///
/// All threads draw from one queue. Were symbols and units nested parallel loops, a thread that
/// waits for help with a unit could take up a whole symbol, and leave that unit unjournalled.
pub(crate) fn sweep(survey: &Survey, journal: &Journal, shard: Option<Shard>) -> Result<()> {
    let sweep = Sweep { progress: Progress::new(survey.work + survey.retraining_work), resumed: Once::new() };
    let (mut dealer, failure) = (Dealer::new(shard), OnceLock::new());
    let turns = survey.plans().flat_map(|plan| {
        let units = dealer.deal(&plan);
        let journal = journal.share_of_symbol(plan.number, shard.unwrap_or(Shard::WHOLE));
        let Ok(journal) = journal.map_err(|error| failure.set(error)) else { return Vec::new() };
        let symbol = Arc::new(Symbol { leaders: Leaders::new(&plan), plan, journal });
        units.into_iter().map(|unit| (symbol.clone(), unit)).collect()
    });
    let turns = Mutex::new(turns);
    let next_turn = || turns.lock().expect("no thread panics").next().filter(|_| failure.get().is_none());
    rayon::broadcast(|_| {
        while let Some((symbol, unit)) = next_turn() {
            _ = sweep.step(&symbol, Step::Unit(unit)).map_err(|error| failure.set(error));
            // Whoever holds the symbol last has seen all its units end.
            if let Some(symbol) = Arc::into_inner(symbol)
                && shard.is_none()
                && failure.get().is_none()
            {
                _ = sweep.step(&symbol, Step::Ending).map_err(|error| failure.set(error));
            }
        }
    });
    failure.get().cloned().map_or(Ok(()), Err)
}

struct Sweep {
    progress: Progress,
    resumed: Once,
}

impl Sweep {
    fn step(&self, symbol: &Symbol, step: Step) -> Result<()> {
        let Self { progress, resumed } = self;
        let work = match step {
            Step::Unit(unit) => symbol.plan.work(unit),
            Step::Ending => symbol.plan.retraining_work(),
        };
        if symbol.journal.has(step) {
            resumed.call_once(|| progress.say("Carrying on from the finished work in the journal."));
            progress.skip(work);
            return Ok(());
        }
        let watch = Watch::new(symbol.journal.checkpoints(step)?, progress, work);
        match step {
            Step::Unit(unit) => symbol.train(unit, &watch)?,
            Step::Ending => symbol.conclude(&watch)?,
        }
        watch.finish();
        Ok(())
    }
}

/// A symbol that is being swept.
struct Symbol<'a> {
    plan: Plan<'a>,
    journal: SymbolJournal,
    leaders: Leaders,
}

impl Symbol<'_> {
    fn train(&self, unit: Unit, watch: &Watch) -> Result<()> {
        let Self { plan, journal, leaders } = self;
        let results = run_unit(plan, unit, |bench, jobs| watch.train(bench, jobs));
        journal.write_unit(unit, &results.iter().map(|(outcome, _)| outcome).collect::<Vec<_>>())?;
        let (symbol, fold) = (&plan.series.symbol, unit.fold + 1);
        tracing::info!(symbol, fold, configurations = results.len(), "trained a unit");
        for (outcome, _) in &results {
            tracing::debug!(
                configuration = plan.experiment.grid.describe(outcome.config),
                outcome.validation_rmse,
                diverged = outcome.diverged()
            );
        }
        leaders.offer(plan, unit.fold, results);
        Ok(())
    }

    fn conclude(&self, watch: &Watch) -> Result<()> {
        let Self { plan, journal, leaders } = self;
        journal.write_ending(&conclude(plan, journal, leaders, watch)?)?;
        tracing::info!(symbol = plan.series.symbol, "concluded");
        Ok(())
    }
}
