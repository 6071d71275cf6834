//! One row of a series on its way through a saved network, to be followed by hand.

use bp::{Network, Samples};
use features::{Date, PanelMeans, Series};

use super::{Model, member::Forecaster};
use crate::error::Refusal;

/// A model's first network, and the latest row whose outcome is known.
#[derive(Clone, Debug)]
pub struct Worked {
    /// It works on scaled numbers.
    pub network: Network,
    /// The last date that it sees, and the one after.
    pub dates: [Date; 2],
    /// Each input's name and value, before principal components and scaling.
    pub inputs: Vec<(String, f64)>,
    /// The row as the network sees it. A hybrid's targets are what its linear part leaves.
    pub sample: Samples,
    /// Whether its inputs are principal components.
    pub has_pca: bool,
    /// Whether a linear model's output is added to its own.
    pub is_hybrid: bool,
    /// What its first output stands for, in the series' units.
    pub forecast: f64,
    /// The real value there.
    pub actual: f64,
    /// The whole model's forecast of it.
    pub combined: f64,
}

impl Model {
    /// Follows the latest origin of `series` whose targets are all known.
    ///
    /// # Panics
    /// Unless it [is whole](Self::is_whole).
    pub fn work_through(&self, series: &Series, means: &PanelMeans) -> Result<Worked, Refusal> {
        let (member, rows) = (&self.members[0], series.values.len());
        let known = rows.saturating_sub(member.features.output_count());
        let mut past = series.clone();
        past.dates.truncate(known);
        past.columns
            .iter_mut()
            .map(|column| &mut column.values)
            .chain([&mut past.values])
            .for_each(|values| values.truncate(known));
        let combined = self.predict(&past, means)?.0[0].forecast;
        let (origin, network, inputs) = (known - 1, &member.networks[0], member.inputs(series, means)?);
        let window = inputs.window(origin);
        let named =
            |values: &[f64]| member.features.input_names().into_iter().zip(values.iter().copied()).collect();
        let row =
            window.and_then(|window| Some((named(&window.inputs), member.preprocessor.samples(window)?)));
        let (named, sample) = row.ok_or_else(|| {
            let cause = format!("at {}, an input or the target is missing", series.dates[origin]);
            Refusal::new("data.end", cause, "end the data on another row, with --end")
        })?;
        let forecaster = Forecaster::new(&member.preprocessor, &inputs, origin..known);
        Ok(Worked {
            network: network.clone(),
            dates: [series.dates[origin], series.dates[known]],
            inputs: named,
            sample,
            has_pca: member.preprocessor.pca.is_some(),
            is_hybrid: member.preprocessor.linear.is_some(),
            forecast: forecaster.forecast(Some(network)).values[0],
            actual: series.values[known],
            combined,
        })
    }
}
