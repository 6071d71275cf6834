//! Trained networks with all that they need to forecast a series.

mod adapter;
mod combine;
pub(crate) mod file;

use std::ops::Range;

use bp::Network;
use features::{Inputs, MissingColumn, Series};
use serde::{Deserialize, Serialize};

pub(crate) use self::{
    adapter::{Adapter, Forecaster},
    combine::{Combine, Vote, mean},
};

/// One chosen configuration: its repeats, and the adapter that they share.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Member {
    pub(crate) adapter: Adapter,
    pub(crate) networks: Vec<Network>,
}

impl Member {
    /// The mean of its networks' forecasts.
    pub(crate) fn forecast(&self, inputs: &Inputs, origins: Range<usize>) -> Vote {
        let forecaster = self.adapter.forecaster(inputs, origins.clone());
        let repeats: Vec<_> =
            self.networks.iter().map(|network| forecaster.forecast(Some(network))).collect();
        let is_in_range = origins.map(|origin| self.adapter.can_follow(inputs.latest(origin))).collect();
        Vote { forecasts: mean(&repeats), is_in_range }
    }
}

/// A choice as it is saved: trained, and with the width of its intervals.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Model {
    pub(crate) symbol: String,
    pub(crate) members: Vec<Member>,
    pub(crate) combine: Combine,
    pub(crate) calibration: skill::Calibration,
}

impl Model {
    /// How many rows a forecast needs.
    pub(crate) fn reach(&self) -> usize {
        self.members.iter().map(|member| member.adapter.features.reach()).max().unwrap_or(1)
    }

    /// The forecast past the last row of `series`, which has at least [`Self::reach`] rows.
    pub(crate) fn next(&self, series: &Series) -> Result<Vec<report::NextRow>, MissingColumn> {
        let last = series.values.len() - 1;
        let forecast = |member: &Member| {
            Ok(member.forecast(&Inputs::new(&member.adapter.features, series)?, last..last + 1))
        };
        let path = self
            .combine
            .apply(&series.values, &self.members.iter().map(forecast).collect::<Result<Vec<_>, _>>()?);
        let row = |(step, &forecast)| report::NextRow {
            step,
            forecast,
            bounds: self.calibration.bounds(&series.values, step, forecast),
        };
        Ok((1..).zip(&path.values).map(row).collect())
    }

    /// Whether some member lacks an input at `origin`, and so forecasts no change.
    pub(crate) fn lacks_input_at(&self, series: &Series, origin: usize) -> bool {
        let is_complete = |member: &Member| {
            Inputs::new(&member.adapter.features, series).is_ok_and(|inputs| inputs.is_complete(origin))
        };
        !self.members.iter().all(is_complete)
    }
}
