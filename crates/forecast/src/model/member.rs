//! One configuration's networks, between a series and its forecasts.

use std::ops::Range;

use bp::Network;
use features::{Domain, Features, Inputs, Mode, PanelMeans, Pca, Scaler, Series};
use serde::{Deserialize, Serialize};
use skill::{Forecasts, moments::average};

use super::vote::Vote;
use crate::{
    error::Refusal,
    regressor::{Prepared, Preprocessor},
    spec::{Combine, limits},
};

/// So many of a member's networks are also judged alone.
const SINGLES: usize = 32;

/// A preprocessor, applied to some origins of a series.
pub(crate) struct Forecaster<'a> {
    preprocessor: &'a Preprocessor,
    inputs: &'a Inputs<'a>,
    origins: Range<usize>,
    /// The rows that all networks share, unless each feeds on its own forecasts.
    direct: Option<Prepared<'a>>,
}

impl<'a> Forecaster<'a> {
    pub(crate) fn new(preprocessor: &'a Preprocessor, inputs: &'a Inputs, origins: Range<usize>) -> Self {
        let is_direct = inputs.features().mode != Mode::Rolling;
        let direct = is_direct.then(|| preprocessor.prepare(inputs.at(origins.clone())));
        Self { preprocessor, inputs, origins, direct }
    }

    /// The forecasts of `network`, or without one, of the linear part alone.
    pub(crate) fn forecast(&self, network: Option<&Network>) -> Forecasts {
        let Self { preprocessor, inputs, origins, direct } = self;
        self.table(match direct {
            Some(rows) => inputs.decode(origins.clone(), rows.predict(network)),
            None => inputs.roll(origins.clone(), |rows| preprocessor.prepare(rows).predict(network)),
        })
    }

    /// The mean forecast of at least one network.
    pub(crate) fn mean<'n>(&self, networks: impl IntoIterator<Item = &'n Network>) -> Forecasts {
        self.table(average(networks.into_iter().map(|network| self.forecast(Some(network)).values)))
    }

    fn table(&self, values: Vec<f64>) -> Forecasts {
        Forecasts { first_origin: self.origins.start, steps: self.inputs.features().steps, values }
    }
}

/// A chosen configuration, trained.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "Saved", into = "Saved")]
pub(crate) struct Member {
    pub(crate) features: Features,
    pub(crate) preprocessor: Preprocessor,
    /// About the least and greatest training target, if the forecasts cannot go far beyond them.
    pub(crate) range: Option<(f64, f64)>,
    /// None in a model of format 1.
    pub(crate) domain: Option<Domain>,
    pub(crate) networks: Vec<Network>,
}

impl Member {
    pub(super) fn inputs<'a>(
        &'a self,
        series: &'a Series,
        means: &PanelMeans,
    ) -> Result<Inputs<'a>, Refusal> {
        let help = "give data with the columns that the model was trained on";
        Inputs::new(&self.features, series, means)
            .map_err(|missing| Refusal::new("data.source", missing, help))
    }

    /// Its forecasts, and the origins at which it knows enough to take part.
    pub(crate) fn vote(&self, inputs: &Inputs, origins: Range<usize>, how: Combine) -> Vote {
        let forecaster = Forecaster::new(&self.preprocessor, inputs, origins.clone());
        let mut singles =
            Vec::from_iter(self.networks.iter().map(|network| forecaster.forecast(Some(network))));
        let forecasts = forecaster.table(average(singles.iter().map(|single| &single.values)));
        singles.truncate(SINGLES);
        let range = self.range.filter(|_| how == Combine::Robust);
        let takes_part = |origin: usize| {
            range.is_none_or(|(least, greatest)| (least..=greatest).contains(&inputs.latest(origin)))
                && self.domain.as_ref().is_none_or(|domain| domain.holds(inputs, origin))
        };
        Vote { forecasts, singles, takes_part: origins.map(takes_part).collect() }
    }

    /// Whether its parts agree in every size, as those read from a file may not.
    pub(super) fn is_whole(&self) -> bool {
        let Self { features, preprocessor, networks, .. } = self;
        [features.lags, features.steps].iter().all(|size| limits::STEPS.contains(size))
            && (features.mode != Mode::SingleStep || features.steps == 1)
            && features.unknown_future().is_none()
            && preprocessor.fits(networks)
            && preprocessor.shape() == features.shape()
    }
}

/// A member as `model.json` lays it out.
#[derive(Serialize, Deserialize)]
struct Saved {
    adapter: Adapter,
    networks: Vec<Network>,
}

#[derive(Serialize, Deserialize)]
struct Adapter {
    features: Features,
    pca: Option<Pca>,
    input_scaler: Scaler,
    linear: Option<Network>,
    target_scaler: Scaler,
    range: Option<(f64, f64)>,
    domain: Option<Domain>,
}

impl From<Saved> for Member {
    fn from(Saved { adapter, networks }: Saved) -> Self {
        let Adapter { features, pca, input_scaler, linear, target_scaler, range, domain } = adapter;
        Self {
            features,
            preprocessor: Preprocessor { pca, input_scaler, linear, target_scaler },
            range,
            domain,
            networks,
        }
    }
}

impl From<Member> for Saved {
    fn from(Member { features, preprocessor, range, domain, networks }: Member) -> Self {
        let Preprocessor { pca, input_scaler, linear, target_scaler } = preprocessor;
        Self {
            adapter: Adapter { features, pca, input_scaler, linear, target_scaler, range, domain },
            networks,
        }
    }
}
