//! Several forecasts as one.

use serde::{Deserialize, Serialize};

use crate::Forecasts;

/// How the forecasts of several configurations are joined, date by date and step by step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Combine {
    /// Their mean.
    Mean,
    /// Their median, which a minority of wild forecasts cannot move far.
    Median,
}

impl Combine {
    /// Every way.
    pub const ALL: [Self; 2] = [Self::Mean, Self::Median];

    /// Its name in an experiment file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Mean => "mean",
            Self::Median => "median",
        }
    }

    /// Joins at least one forecast; all have the same origins and steps.
    ///
    /// ```
    /// use skill::{Combine, Forecasts};
    ///
    /// let members = [1.0, 100.0, 2.0, 3.0].map(|value| Forecasts::from_fn(0..1, 1, |_, _| value));
    /// assert_eq!(Combine::Mean.apply(&members).values, [26.5]);
    /// assert_eq!(Combine::Median.apply(&members).values, [2.5]);
    /// assert_eq!(Combine::Median.apply(&members[..3]).values, [2.0]);
    /// ```
    pub fn apply<'a>(self, members: impl IntoIterator<Item = &'a Forecasts>) -> Forecasts {
        let members = Vec::from_iter(members);
        let median = |origin, step| {
            let mut values: Vec<f64> = members.iter().map(|member| member.get(origin, step)).collect();
            values.sort_by(f64::total_cmp);
            (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0
        };
        match self {
            Self::Mean => Forecasts::mean(&members),
            Self::Median => Forecasts::from_fn(members[0].origins(), members[0].steps, median),
        }
    }
}
