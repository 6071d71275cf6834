//! A choice as it is saved, and its forecast past the end of a series.

use features::{Extra, Inputs, Series};
use serde::{Deserialize, Serialize};

use super::{member::Member, vote::combined};
use crate::{error::Refusal, note::Note, spec::Combine};

/// One symbol's choice, trained on all its rows. Any serde format saves it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Model {
    /// Of the series that it learnt from.
    pub symbol: String,
    pub(crate) members: Vec<Member>,
    pub(crate) combine: Combine,
    pub(crate) calibration: skill::Calibration,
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
        let reach = self.members.iter().map(|member| member.features.reach()).max().unwrap_or(1);
        let rows = series.values.len();
        if rows < reach {
            let cause = format!("too few rows: the model's inputs reach back {reach}, and there are {rows}");
            return Err(Refusal::new("data.source", cause, "give a longer series"));
        }
        let (last, mut votes, mut is_complete) = (rows - 1, Vec::new(), true);
        for member in &self.members {
            let inputs = Inputs::new(&member.features, series).map_err(|missing| {
                Refusal::new(
                    "data.source",
                    missing,
                    "give data with the columns that the model was trained on",
                )
            })?;
            is_complete &= inputs.is_complete(last);
            votes.push(member.vote(&inputs, last..rows));
        }
        let step = |(step, forecast)| NextStep {
            step,
            forecast,
            bounds: self.calibration.bounds(&series.values, step, forecast),
        };
        let path = (1..).zip(combined(self.combine, &series.values, &votes).values).map(step).collect();
        let note = (!is_complete).then(|| Note::MissingInput { origins: 1, first: series.dates[last] });
        Ok((path, Vec::from_iter(note)))
    }
}
