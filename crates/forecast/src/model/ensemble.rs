//! A choice as it is saved, and its forecast past the end of a series.

use features::{Extra, Inputs, Series, Target};
use serde::{Deserialize, Serialize};

use super::{member::Member, source::Source, vote::Ballot};
use crate::{error::Refusal, note::Note, spec::Combine};

/// One symbol's choice, trained on all its rows. Any serde format saves it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Model {
    /// Of the series that it learnt from.
    pub symbol: String,
    pub(crate) members: Vec<Member>,
    pub(crate) combine: Combine,
    pub(crate) calibration: skill::Calibration,
    /// None in a model of format 1, which forecasts as it did when it was made.
    pub(crate) trained_on: Option<Source>,
}

/// A forecast past the last date.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NextStep {
    /// Steps ahead, from 1.
    pub step: usize,
    /// In the series' units.
    pub forecast: f64,
    /// The lower and upper ends of its interval.
    pub bounds: Option<(f64, f64)>,
}

impl Model {
    /// Whether its features, scalers and weights fit together, as those read from a file may not.
    pub fn is_whole(&self) -> bool {
        let fits =
            |member: &Member| member.is_whole() && member.features.steps == self.members[0].features.steps;
        !self.members.is_empty() && self.members.iter().all(fits)
    }

    /// The columns that a series needs beside its values.
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.members.iter().flat_map(|member| &member.features.extra).filter_map(Extra::column)
    }

    /// The forecast past the last row of `series`, and what should be said of it.
    ///
    /// # Panics
    /// Unless it [is whole](Self::is_whole).
    pub fn predict(&self, series: &Series) -> Result<(Vec<NextStep>, Vec<Note>), Refusal> {
        let (source, last) = (Source::of(series), self.check_length(series)?);
        self.trained_on.as_ref().map_or(Ok(()), |own| own.check_frequency(&source))?;
        let other_scale = self.trained_on.as_ref().and_then(|own| own.other_scale(&source));
        let (mut votes, mut is_complete) = (Vec::new(), true);
        for member in &self.members {
            let inputs = Inputs::new(&member.features, series).map_err(|missing| {
                Refusal::new(
                    "data.source",
                    missing,
                    "give data with the columns that the model was trained on",
                )
            })?;
            is_complete &= inputs.is_complete(last);
            let mut vote = member.vote(&inputs, last..last + 1, self.combine);
            vote.takes_part[0] &= other_scale.is_none() || member.features.target == Target::LogReturn;
            votes.push(vote);
        }
        let ballot = Ballot(votes.iter().collect());
        let floor =
            self.trained_on.as_ref().map_or(f64::NEG_INFINITY, |_| skill::floors(&series.values)[last]);
        let step = |(step, forecast): (usize, f64)| {
            let forecast = forecast.max(floor);
            NextStep {
                step,
                forecast,
                bounds: self.calibration.bounds(&series.values, step, forecast, floor),
            }
        };
        let path = ballot.combined(self.combine, &series.values, |vote| &vote.forecasts).values;
        let notes = [
            other_scale.map(Note::OtherScale),
            ballot.abandoned().next().map(|_| Note::NextIsTheWalks),
            (!is_complete).then_some(Note::NextLacksInput),
        ];
        Ok(((1..).zip(path).map(step).collect(), notes.into_iter().flatten().collect()))
    }

    /// The last row, if there are enough before it.
    fn check_length(&self, series: &Series) -> Result<usize, Refusal> {
        let features = || self.members.iter().map(|member| &member.features);
        let reach = features().map(|features| features.reach()).max().unwrap_or(1);
        let settled = features().map(|features| features.rows_to_settle()).max().unwrap_or(1);
        // Its indicators need be no more settled than they were in training.
        let settled = settled.min(self.trained_on.as_ref().map_or(0, |source| source.rows));
        let cause = match series.values.len() {
            rows if rows >= reach.max(settled) => return Ok(rows - 1),
            rows if settled > reach => {
                format!("too few rows: the model's indicators take {settled} to settle, and there are {rows}")
            }
            rows => format!("too few rows: the model's inputs reach back {reach}, and there are {rows}"),
        };
        Err(Refusal::new("data.source", cause, "give a longer series"))
    }
}
