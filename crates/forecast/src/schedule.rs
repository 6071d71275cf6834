//! Doing whatever the cache lacks, on every thread of the pool.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, OnceLock},
};

use features::Series;

use crate::{
    cache::{Cache, Records, locked},
    conclude::{Concluded, conclude},
    error::{Refusal, Result},
    findings::{CONCLUDED, Findings, Summary},
    observer::{Event, Observer},
    plan::{Plan, Shard, SymbolPlan, Unit},
    spec::Design,
    sweep::{Leaders, Step, try_unit},
};

/// Plans and runs `design` on `panel`. A series that cannot be forecast is left out, unless none is left.
pub fn run<'a>(
    design: &'a Design,
    panel: &'a [Series],
    cache: &'a dyn Cache,
    observer: &dyn Observer,
) -> Result<Findings<'a>> {
    let findings = Plan::new(design, panel).run(cache, observer)?;
    if findings.symbols.is_empty() {
        let first = findings.plan.refused.into_iter().chain(findings.failed).next();
        let empty = || Refusal::new("data.source", "the panel is empty", "give at least one series");
        return Err(first.map_or_else(empty, |(_, refusal)| refusal).into());
    }
    Ok(findings)
}

impl<'a> Plan<'a> {
    /// Trains, chooses and tests. Each symbol is concluded as its last unit ends, so that only a few are
    /// ever in memory.
    pub fn run(self, cache: &'a dyn Cache, observer: &dyn Observer) -> Result<Findings<'a>> {
        let ended = Mutex::new(BTreeMap::new());
        self.sweep(None, cache, observer, &|symbol| {
            let Concluded { networks, diverged, conclusion } = symbol.conclude()?;
            let summary = conclusion.map(|conclusion| Summary::new(symbol.place, symbol.plan, conclusion));
            locked(&ended).insert(symbol.place, (networks, diverged, summary));
            Ok(())
        })?;
        let (symbols, failed) = (Vec::new(), Vec::new());
        let mut findings = Findings { plan: self, symbols, failed, networks: 0, diverged: 0, cache };
        for (place, (networks, diverged, summary)) in std::mem::take(&mut *locked(&ended)) {
            findings.networks += networks;
            findings.diverged += diverged;
            match summary {
                Some(summary) => findings.symbols.push(summary),
                None => findings.failed.push((findings.plan.symbols[place].series, Refusal::all_diverged())),
            }
        }
        findings.correct();
        Ok(findings)
    }

    /// Trains one shard's units into the cache, where [`Self::run`] will find them.
    pub fn train(&self, shard: Shard, cache: &dyn Cache, observer: &dyn Observer) -> Result<()> {
        self.sweep(Some(shard), cache, observer, &|_| Ok(()))
    }

    /// All threads draw from one queue. Were symbols and units nested parallel loops, a thread that
    /// waits for help with a unit could take up a whole symbol, and leave that unit unsaved.
    fn sweep(
        &self,
        shard: Option<Shard>,
        cache: &dyn Cache,
        observer: &dyn Observer,
        after_last_unit: &(dyn Fn(&Symbol) -> Result<()> + Sync),
    ) -> Result<()> {
        let failure = OnceLock::new();
        let turns = self.share(shard).enumerate().flat_map(|(place, (plan, units))| {
            let records = cache.open(&plan.position.to_string()).map_err(|error| failure.set(error.into()));
            let Ok(records) = records else { return Vec::new() };
            let symbol =
                Arc::new(Symbol { place, plan, records, leaders: Leaders::new(plan), cache, observer });
            units.into_iter().map(|unit| (symbol.clone(), unit)).collect()
        });
        let turns = Mutex::new(turns);
        let next_turn = || locked(&turns).next().filter(|_| failure.get().is_none());
        rayon::broadcast(|_| {
            while let Some((symbol, unit)) = next_turn() {
                _ = symbol.train(unit).map_err(|error| failure.set(error));
                // Whoever holds the symbol last has seen all its units end.
                if let Some(symbol) = Arc::into_inner(symbol).filter(|_| failure.get().is_none()) {
                    _ = after_last_unit(&symbol).map_err(|error| failure.set(error));
                }
            }
        });
        drop(turns);
        failure.into_inner().map_or(Ok(()), Err)
    }
}

/// A symbol that is being swept.
struct Symbol<'a> {
    place: usize,
    plan: &'a SymbolPlan<'a>,
    records: Box<dyn Records>,
    leaders: Leaders,
    cache: &'a dyn Cache,
    observer: &'a dyn Observer,
}

impl Symbol<'_> {
    /// The step whose result goes under `key`, unless that is there.
    fn begin(&self, key: &str, work: f64) -> Result<Option<Step<'_>>> {
        if self.records.contains(key) {
            self.observer.observe(Event::Skipped(work));
            return Ok(None);
        }
        Ok(Some(Step::new(self.cache.open(&format!("{}/{key}", self.plan.position))?, self.observer, work)))
    }

    fn train(&self, unit: Unit) -> Result<()> {
        let Self { plan, records, leaders, observer, .. } = self;
        let Some(step) = self.begin(&unit.name(), plan.work(unit))? else { return Ok(()) };
        let (sealed, repeats): (Vec<_>, Vec<_>) = try_unit(plan, unit, &step)?.into_iter().unzip();
        records.write(&unit.name(), &sealed)?;
        step.finish();
        let outcomes = Vec::from_iter(sealed.into_iter().map(|sealed| sealed.outcome));
        observer.observe(Event::Trained {
            symbol: &plan.series.symbol,
            fold: unit.fold,
            outcomes: &outcomes,
        });
        let survivors =
            outcomes.iter().zip(repeats).filter_map(|(outcome, own)| Some((outcome.survivor()?, own)));
        leaders.offer(plan, unit.fold, survivors.collect());
        Ok(())
    }

    fn conclude(&self) -> Result<Concluded> {
        let Self { plan, records, leaders, observer, .. } = self;
        let Some(step) = self.begin(CONCLUDED, plan.retraining_work())? else {
            return Ok(records.read(CONCLUDED)?);
        };
        let concluded = conclude(plan, &**records, leaders, &step)?;
        records.write(CONCLUDED, &concluded)?;
        step.finish();
        observer.observe(Event::Concluded { symbol: &plan.series.symbol });
        Ok(concluded)
    }
}
