//! A symbol's networks from close up: what a thesis shows of them.

use bp::Network;
use features::Pca;
use skill::Forecasts;

use crate::{
    conclude::Conclusion,
    model::{Ballot, Member},
    plan::{Pool, SymbolPlan},
};

/// So many origins are forecast at a time, since only the first step of each is kept.
const BLOCK: usize = 4096;

/// The last fold's choice.
#[derive(Clone, Debug)]
pub struct Portrait {
    /// Its one-step forecasts of the training rows, before retraining.
    pub fit: Forecasts,
    /// The first network of the saved model.
    pub network: Network,
    /// How many that model has.
    pub networks: usize,
    /// The names of its inputs, before any principal components.
    pub inputs: Vec<String>,
    /// Those components.
    pub pca: Option<Pca>,
}

impl Portrait {
    pub(crate) fn new(
        pool: &Pool,
        symbol: &SymbolPlan,
        Conclusion { model, trials, .. }: &Conclusion,
    ) -> Self {
        let first = &model.members[0];
        Self {
            fit: fit(pool, symbol, trials),
            network: first.networks[0].clone(),
            networks: model.networks(),
            inputs: first.features.input_names(),
            pca: first.preprocessor.pca.clone(),
        }
    }
}

fn fit(pool: &Pool, symbol: &SymbolPlan, members: &[Member]) -> Forecasts {
    let (series, how) = (&symbol.series.values, pool.design.spec().combine);
    let rows = symbol.folds[symbol.folds.len() - 1].training.range();
    let reach = members.iter().map(|member| member.features.reach()).max().unwrap_or(1);
    let origins = rows.start + reach - 1..rows.end.saturating_sub(1);
    let vote = |member: &Member| {
        // A rolling forecast need not go on.
        let features =
            features::Features { steps: member.features.output_count(), ..member.features.clone() };
        let inputs = pool.inputs(&features, symbol);
        let blocks = origins.clone().step_by(BLOCK).map(|first| first..origins.end.min(first + BLOCK));
        Vec::from_iter(blocks.map(|block| member.vote(&inputs, block, how).into_first_step()))
    };
    let votes = Vec::from_iter(members.iter().map(vote));
    let block = |at: usize| {
        Ballot(votes.iter().map(|own| &own[at]).collect())
            .combined(how, series, |vote| &vote.forecasts)
            .values
    };
    let values = (0..votes[0].len()).flat_map(block).collect();
    Forecasts { first_origin: origins.start, steps: 1, values }.floored(&skill::floors(series))
}
