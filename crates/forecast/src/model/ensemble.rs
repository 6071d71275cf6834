//! A choice as it is saved, and its forecast past the end of a series.

use features::{Date, Extra, PanelMeans, Series, Target};
use serde::{Deserialize, Serialize};

use super::{member::Member, source::Source, vote::Ballot};
use crate::{error::Refusal, note::Note, spec::Combine};

/// A choice, trained on all rows. Any serde format saves it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Model {
    /// Of the series that it learnt from, or `pooled`.
    pub symbol: String,
    /// Whether it learnt from a whole panel, and so suits any symbol like those.
    #[serde(default)]
    pub is_pooled: bool,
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
    /// When that will be, by the series' own calendar; holidays are unknown.
    pub date: Option<Date>,
}

impl Model {
    /// Whether its features, scalers and weights fit together, as those read from a file may not.
    pub fn is_whole(&self) -> bool {
        let fits =
            |member: &Member| member.is_whole() && member.features.steps == self.members[0].features.steps;
        !self.members.is_empty() && self.members.iter().all(fits)
    }

    /// How many networks it holds.
    pub fn networks(&self) -> usize {
        self.members.iter().map(|member| member.networks.len()).sum()
    }

    /// The columns that a series needs beside its values.
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.members.iter().flat_map(|member| member.features.columns())
    }

    /// Whether one of its inputs is a mean over all symbols.
    pub fn reads_the_panel(&self) -> bool {
        self.members.iter().flat_map(|member| &member.features.extra).any(Extra::reads_the_panel)
    }

    /// Those means over `panel`, for all of `models`.
    pub fn panel_means(models: &[Self], panel: &[Series]) -> PanelMeans {
        let features = models.iter().flat_map(|model| &model.members).map(|member| &member.features);
        PanelMeans::new(features, &Vec::from_iter(panel))
    }

    /// The forecast past the last row of `series`, and what should be said of it. Only a model that
    /// reads the panel needs more `means` than the default.
    ///
    /// # Panics
    /// Unless it [is whole](Self::is_whole).
    pub fn predict(
        &self,
        series: &Series,
        means: &PanelMeans,
    ) -> Result<(Vec<NextStep>, Vec<Note>), Refusal> {
        self.check_length(series)?;
        self.trained_on.as_ref().map_or(Ok(()), |own| own.check_frequency(&Source::of(series)))?;
        self.next(series, means)
    }

    /// The same without those checks.
    pub(crate) fn next(
        &self,
        series: &Series,
        means: &PanelMeans,
    ) -> Result<(Vec<NextStep>, Vec<Note>), Refusal> {
        let (last, is_framed) =
            (series.values.len() - 1, |member: &Member| member.features.framing.is_some());
        let trained_on = self.trained_on.as_ref().filter(|_| !self.members.iter().all(is_framed));
        let other_scale = trained_on.and_then(|own| own.other_scale(&Source::of(series)));
        let (mut votes, mut is_complete) = (Vec::new(), true);
        for member in &self.members {
            let inputs = member.inputs(series, means)?;
            is_complete &= inputs.is_complete(last);
            let mut vote = member.vote(&inputs, last..last + 1, self.combine);
            vote.takes_part[0] &=
                other_scale.is_none() || is_framed(member) || member.features.target == Target::LogReturn;
            votes.push(vote);
        }
        let ballot = Ballot(votes.iter().collect());
        let floor =
            self.trained_on.as_ref().map_or(f64::NEG_INFINITY, |_| skill::floors(&series.values)[last]);
        let dates = features::dates_after(&series.dates, self.members[0].features.steps);
        let step = |(step, forecast): (usize, f64)| {
            let forecast = forecast.max(floor);
            NextStep {
                step,
                forecast,
                bounds: self.calibration.bounds(&series.values, step, forecast, floor),
                date: dates.get(step - 1).copied(),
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

    fn check_length(&self, series: &Series) -> Result<(), Refusal> {
        let features = || self.members.iter().map(|member| &member.features);
        let reach = features().map(|features| features.reach()).max().unwrap_or(1);
        let settled = features().map(|features| features.rows_to_settle()).max().unwrap_or(1);
        // Its indicators need be no more settled than they were in training.
        let settled = settled.min(self.trained_on.as_ref().map_or(0, |source| source.rows));
        let cause = match series.values.len() {
            rows if rows >= reach.max(settled) => return Ok(()),
            rows if settled > reach => {
                format!("too few rows: the model's indicators take {settled} to settle, and there are {rows}")
            }
            rows => format!("too few rows: the model's inputs reach back {reach}, and there are {rows}"),
        };
        Err(Refusal::new("data.source", cause, "give a longer series"))
    }
}
