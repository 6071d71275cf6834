//! Finished work, kept on disk until the results are in place.
//!
//! `.journal/<fingerprint>/<symbol's number>/` holds a symbol's units and its ending. Its subfolders
//! hold the finished networks of slow work that is still under way.

use std::{fs, path::PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{Folder, PROGRAM_VERSION, json, manifest::Hashes, records::Records};
use crate::{
    conclude::Ending,
    error::{AtPath, Result},
    plan::{Plan, Unit},
    sweep::{Outcome, Shard},
};

/// The journal of one experiment on one set of data.
pub(crate) struct Journal(PathBuf);

impl Journal {
    /// Other settings, data or program versions have another fingerprint, and so another journal.
    pub(crate) fn new(folder: &Folder, settings: &str, data: &Hashes) -> Self {
        let fingerprint = Sha256::digest(json(&(PROGRAM_VERSION, settings, data)));
        Self(folder.path.join(".journal").join(format!("{fingerprint:.32x}")))
    }

    /// Reads what all processes have finished of the symbol at this position.
    pub(crate) fn symbol(&self, number: usize) -> Result<SymbolJournal> {
        self.share_of_symbol(number, Shard::WHOLE)
    }

    /// The same, but for the other shards' logs. They hold none of this one's units, and if each
    /// shard read them, the reading would grow with the number of shards.
    pub(crate) fn share_of_symbol(&self, number: usize, shard: Shard) -> Result<SymbolJournal> {
        let folder = self.0.join(number.to_string());
        let siblings = format!("{}-", shard.count);
        let own = format!("{siblings}{}-", shard.number);
        let wanted = |log: &str| log.starts_with(&own) || !log.starts_with(&siblings);
        Records::open(folder.clone(), own.clone(), wanted).map(SymbolJournal).reading(&folder)
    }

    pub(crate) fn remove(self) -> Result<()> {
        fs::remove_dir_all(&self.0).writing(&self.0)?;
        // This fails, as it should, while an unfinished run with other settings has its journal here.
        _ = self.0.parent().map(fs::remove_dir);
        Ok(())
    }
}

/// A piece of the work on one symbol.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Step {
    Unit(Unit),
    /// Choosing, retraining and testing, once every unit is done.
    Ending,
}

/// Names some networks of a step that one thread trains together.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Task {
    pub(crate) config: usize,
    pub(crate) rows: (usize, usize),
    pub(crate) number: usize,
    /// As against retraining.
    pub(crate) is_trial: bool,
}

/// The finished work on one symbol.
pub(crate) struct SymbolJournal(Records<Step>);

impl SymbolJournal {
    pub(crate) fn has(&self, step: Step) -> bool {
        self.0.has(&step)
    }

    pub(crate) fn write_unit(&self, unit: Unit, outcomes: &[&Outcome]) -> Result<()> {
        self.0.write(Step::Unit(unit), &outcomes).writing(&self.0.folder)
    }

    pub(crate) fn write_ending(&self, ending: &Ending) -> Result<()> {
        self.0.write(Step::Ending, ending).writing(&self.0.folder)
    }

    /// Every outcome of one fold, in the grid's order.
    pub(crate) fn outcomes(&self, plan: &Plan, fold: usize) -> Result<Vec<Outcome>> {
        let mut outcomes: Vec<Outcome> = Vec::new();
        for unit in plan.units_of(fold) {
            outcomes.extend(self.0.read::<Vec<Outcome>>(&Step::Unit(unit)).reading(&self.0.folder)?);
        }
        outcomes.sort_by_key(|outcome| outcome.config);
        Ok(outcomes)
    }

    pub(crate) fn ending(&self) -> Result<Ending> {
        self.0.read(&Step::Ending).reading(&self.0.folder)
    }

    /// The networks that are finished of a step that is not.
    pub(crate) fn checkpoints(&self, step: Step) -> Result<Records<Task>> {
        let folder = self.0.folder.join(match step {
            Step::Unit(Unit { fold, bundle }) => format!("unit-{fold}-{bundle}"),
            Step::Ending => "ending".into(),
        });
        Records::open(folder.clone(), String::new(), |_| true).reading(&folder)
    }
}
