//! A first look at every symbol, before any training: which can be run, and how much work they are.

use features::Series;
use market::Dataset;

use crate::{
    error::{Error, Result},
    experiment::Experiment,
    note::Note,
    plan::Plan,
    sweep::{Dealer, Shard},
    terminal::{counted, say},
};

/// The most symbols whose notes or errors are printed; the results have them all.
pub(crate) const MOST_MENTIONS: usize = 5;

/// An experiment with its data.
pub(crate) struct Survey<'a> {
    pub(crate) experiment: &'a Experiment,
    pub(crate) dataset: &'a Dataset,
    /// The symbols that can be run, by position.
    usable: Vec<(usize, &'a Series)>,
    /// The others, with the reason.
    pub(crate) rejected: Vec<(String, Error)>,
    /// Over all symbols and folds.
    pub(crate) networks: u64,
    /// This process's share of the relative cost.
    pub(crate) work: f64,
    /// What comes on top of that, unless this is a shard.
    pub(crate) retraining_work: f64,
    remarks: Vec<String>,
}

impl<'a> Survey<'a> {
    /// Fails only if no symbol can be run.
    pub(crate) fn new(
        experiment: &'a Experiment,
        dataset: &'a Dataset,
        shard: Option<Shard>,
    ) -> Result<Self> {
        let mut survey = Self {
            experiment,
            dataset,
            usable: Vec::new(),
            rejected: Vec::new(),
            networks: 0,
            work: 0.0,
            retraining_work: 0.0,
            remarks: Vec::new(),
        };
        let mut dealer = Dealer::new(shard);
        for (number, series) in dataset.series.iter().enumerate() {
            match Plan::new(experiment, number, series) {
                Ok(plan) => {
                    survey.usable.push((number, series));
                    survey.networks += plan.networks();
                    survey.work += dealer.deal(&plan).into_iter().map(|unit| plan.work(unit)).sum::<f64>();
                    survey.retraining_work += if shard.is_none() { plan.retraining_work() } else { 0.0 };
                    survey.add_remarks(&plan);
                }
                Err(error) => survey.rejected.push((series.symbol.clone(), error)),
            }
        }
        survey.rejected.extend(unreadable(dataset));
        if survey.usable.is_empty() {
            return Err(survey.rejected.swap_remove(0).1);
        }
        Ok(survey)
    }

    /// A plan for each usable symbol, made when it is asked for: there may be too many to keep.
    pub(crate) fn plans(&self) -> impl Iterator<Item = Plan<'a>> + Send {
        self.usable.iter().map(|&(number, series)| {
            Plan::new(self.experiment, number, series).expect("it was planned before")
        })
    }

    pub(crate) fn symbols(&self) -> usize {
        self.usable.len()
    }

    /// What was found in the data and the plan of one symbol.
    pub(crate) fn early_notes(&self, plan: &Plan) -> Vec<Note> {
        self.dataset
            .findings(&plan.series.symbol)
            .iter()
            .map(Note::finding)
            .chain(plan.notes.iter().cloned())
            .collect()
    }

    fn add_remarks(&mut self, plan: &Plan) {
        let prefix =
            if self.dataset.series.len() > 1 { format!("{}: ", plan.series.symbol) } else { String::new() };
        let lines: Vec<String> =
            self.early_notes(plan).iter().map(|note| format!("note: {prefix}{}", note.english)).collect();
        self.remarks.extend((!lines.is_empty()).then(|| lines.join("\n")));
    }

    /// Says what was read, what is wrong with it, and what will be trained.
    pub(crate) fn announce(&self) {
        say(self.dataset.summary());
        mention(self.remarks.iter().cloned(), MOST_MENTIONS);
        mention_rejected(&self.rejected, MOST_MENTIONS);
        let configurations = counted(self.experiment.grid.configs.len() as u64, "configuration");
        say(format!("{} from a grid of {configurations}", counted(self.networks, "network")));
    }
}

/// The symbols that could not be read, with the reason.
pub(crate) fn unreadable(dataset: &Dataset) -> Vec<(String, Error)> {
    dataset.rejected.iter().map(|bad| (bad.symbol.clone(), bad.error.clone().into())).collect()
}

pub(crate) fn mention_rejected(rejected: &[(String, Error)], most: usize) {
    mention(rejected.iter().map(|(symbol, error)| format!("warning: {symbol} is left out: {error}")), most);
}

fn mention(symbols: impl ExactSizeIterator<Item = String>, most: usize) {
    let more = symbols.len().saturating_sub(most);
    symbols.take(most).for_each(say);
    if more > 0 {
        say(format!("... and likewise {}; summary.json has them all.", counted(more as u64, "more symbol")));
    }
}
