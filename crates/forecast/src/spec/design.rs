//! A specification as it is written, and as it is checked.

use std::collections::{BTreeMap, BTreeSet};

use features::{Features, Framing, Mode, Size, Split, TestPeriod};
use serde::{Deserialize, Serialize};

use super::{
    config::Config,
    grid::Grid,
    limits::{self, MOST_GROUPS, MOST_NETWORKS, MOST_WEIGHTS_OVER_REPEATS},
    setting::{Key, Setting, labelled},
};
use crate::error::Refusal;

/// How the forecasts of several chosen configurations become one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Combine {
    /// The mean of the best `top`.
    Mean,
    /// Their median, without any that validation shows to be clearly worse than the best, and at each
    /// origin without plain networks on levels that the series has left behind.
    Robust,
}

impl Combine {
    /// Both ways.
    pub const ALL: [Self; 2] = [Self::Mean, Self::Robust];

    /// Its name in an experiment file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Mean => "mean",
            Self::Robust => "robust",
        }
    }
}

/// How many of the best configurations forecast.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Top {
    /// So many.
    Best(usize),
    /// [`Self::USUAL`]; or all, where the validation rows hold too few forecasts to rank them.
    Auto,
}

impl Top {
    /// The count behind [`Self::Auto`].
    pub const USUAL: usize = 10;
}

/// All that decides a run's findings, but for the data. The fields are the keys of an experiment file.
#[derive(Clone, Debug)]
pub struct Spec {
    /// The values to try. Those of one key are an axis, and a key that is left out keeps its default.
    pub grid: Vec<Setting>,
    /// The steps ahead, where the mode is not single-step.
    pub horizon: usize,
    /// Whether one network learns from all symbols, each on its own scale.
    pub pooled: bool,
    /// Whether the series is a volatility, so that HAR is among its baselines.
    pub is_volatility: bool,
    /// Into training, validation and test rows.
    pub split: Split,
    /// Whether the choice learns again, from the validation rows too, before it forecasts.
    pub retrain: bool,
    /// Random starts for each configuration; their forecasts are averaged.
    pub repeats: usize,
    /// Decides the starting weights and the bootstrap.
    pub seed: u64,
    /// How many of the best configurations forecast.
    pub top: Top,
    /// How their forecasts are joined.
    pub combine: Combine,
    /// Each combination of these keys' values is a group, which gets a choice of its own.
    pub by: Vec<Key>,
    /// If set, the test forecasts are traded on, at this cost of each amount traded. Positions change at the
    /// prices in a series' column [`Self::OPENS`], if it has one.
    pub trading_cost: Option<f64>,
}

impl Default for Spec {
    fn default() -> Self {
        let share = Size::Share(Self::SHARE);
        Self {
            grid: Vec::new(),
            horizon: 1,
            pooled: false,
            is_volatility: false,
            split: Split { validation: share, test: TestPeriod::Last(share), folds: 1, window: None },
            retrain: true,
            repeats: 8,
            seed: 1,
            top: Top::Best(1),
            combine: Combine::Mean,
            by: Vec::new(),
            trading_cost: None,
        }
    }
}

impl Spec {
    /// The default share of the rows for validation, and for the test.
    pub const SHARE: f64 = 0.15;
    /// The name of a series' column of opening prices.
    pub const OPENS: &str = "open";

    /// Whether the test forecasts come from other networks than those of the trials.
    pub fn retrains(&self) -> bool {
        self.retrain && self.split.validation != Size::Count(0) && !self.split.has_no_test()
    }

    /// Lays out the grid, and refuses whatever no data could make right.
    pub fn check(mut self) -> Result<Design, Refusal> {
        limits::check("forecast.horizon", self.horizon, limits::STEPS)?;
        limits::check("split.folds", self.split.folds, limits::REPEATS)?;
        if let Top::Best(count) = self.top {
            limits::check("select.top", count, limits::CONFIGURATIONS)?;
        }
        for implied in Config::implied(self.horizon, self.pooled) {
            if self.grid.iter().all(|setting| setting.key() != implied.key()) {
                self.grid.push(implied);
            }
        }
        if self.split.has_no_test() && self.split.folds > 1 {
            return Err(Refusal::new(
                "split.folds",
                "without a test there is nothing to fold",
                "leave split.folds out",
            ));
        }
        if self.split.has_no_test() && !self.by.is_empty() {
            let cause = "groups are compared on the test rows, and there are none";
            return Err(Refusal::new("select.by", cause, "leave select.by out, or set split.test above 0"));
        }
        self.check_trading()?;
        let grid =
            Grid::new(&self.grid, self.horizon, self.pooled.then_some(Framing::Trailing), &Features::shape)?;
        if self.horizon > 1 && grid.features.iter().all(|features| features.mode == Mode::SingleStep) {
            let help = "set forecast.mode to \"multi-step\" or \"rolling\", or leave the horizon out";
            return Err(Refusal::new("forecast.horizon", "a single-step forecast has a horizon of 1", help));
        }
        let chooses =
            matches!(self.top, Top::Best(count) if count < grid.configs.len()) || !self.by.is_empty();
        if (chooses || grid.stops_early()) && self.split.validation == Size::Count(0) {
            return Err(Refusal::new(
                "split.validation",
                "without validation rows there is nothing to choose a configuration by, or to stop early on",
                "keep some validation rows; or set training.patience = 0, with one configuration or a select.top that takes all",
            ));
        }
        grid.check_repeats(self.repeats, self.split.folds, &Features::shape)?;
        let mut design =
            Design { spec: self, grid, group_keys: Vec::new(), groups: Vec::new(), group_of: Vec::new() };
        design.add_groups()?;
        Ok(design)
    }

    fn check_trading(&self) -> Result<(), Refusal> {
        let (cause, help) = match self.trading_cost {
            Some(cost) if !(0.0..1.0).contains(&cost) => (
                format!("`trading.cost` cannot be {cost}"),
                "give a share of each amount traded, such as 0.001 for 0.1%",
            ),
            Some(_) if self.is_volatility => {
                ("trading needs prices, and this is a volatility".into(), "leave [trading] out")
            }
            Some(_) if self.split.has_no_test() => (
                "trading is judged on the test rows, and there are none".into(),
                "leave [trading] out, or set split.test above 0",
            ),
            _ => return Ok(()),
        };
        Err(Refusal::new("trading.cost", cause, help))
    }
}

impl Grid {
    pub(crate) fn check_repeats(
        &self,
        repeats: usize,
        folds: usize,
        shape: &dyn Fn(&Features) -> (usize, usize),
    ) -> Result<(), Refusal> {
        limits::check("training.repeats", repeats, limits::REPEATS)?;
        let configs = self.configs.len();
        if configs.saturating_mul(repeats * folds) > MOST_NETWORKS {
            let cause = format!(
                "the grid is too large: {configs} configurations, {repeats} repeats and {folds} fold(s) pass the limit of {MOST_NETWORKS} networks for each symbol",
            );
            let setting = if folds > repeats { "split.folds" } else { "training.repeats" };
            return Err(Refusal::new(setting, cause, "use fewer repeats, folds or values"));
        }
        let firsts = self.families.iter().map(|family| &self.configs[family[0]]);
        let weights = firsts.map(|config| config.architecture(shape(&config.features)).weight_count()).max();
        if weights.unwrap_or(0).saturating_mul(repeats) > MOST_WEIGHTS_OVER_REPEATS {
            let cause = format!(
                "the largest network's repeats pass the limit of {MOST_WEIGHTS_OVER_REPEATS} weights in all"
            );
            return Err(Refusal::new("training.repeats", cause, "use fewer repeats or a smaller network"));
        }
        Ok(())
    }
}

/// A specification that has been checked, with its grid laid out.
#[derive(Debug)]
pub struct Design {
    spec: Spec,
    grid: Grid,
    group_keys: Vec<Key>,
    groups: Vec<Vec<Setting>>,
    group_of: Vec<usize>,
}

impl Design {
    /// What was checked.
    pub fn spec(&self) -> &Spec {
        &self.spec
    }

    /// Its configurations.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The settings that each group's configurations share, in the grid's order.
    pub fn groups(&self) -> &[Vec<Setting>] {
        &self.groups
    }

    /// `algorithm=trainlm`, or `no momentum` for the algorithms that have none.
    pub fn group_label(&self, group: usize) -> String {
        match self.groups[group].as_slice() {
            [] => format!("no {}", self.group_keys[0].name()),
            settings => labelled(settings),
        }
    }

    /// The columns that a series needs beside its values.
    pub fn columns(&self) -> BTreeSet<&str> {
        self.grid.features.iter().flat_map(|features| features.columns()).collect()
    }

    pub(crate) fn group_of(&self, config: usize) -> Option<usize> {
        self.group_of.get(config).copied()
    }

    fn add_groups(&mut self) -> Result<(), Refusal> {
        // Errors over one step and over several cannot be ranked together.
        let mixes_steps = self.grid.features.iter().any(|features| features.steps != self.spec.horizon);
        let mut seen = BTreeSet::new();
        let by_mode = (mixes_steps && !self.spec.split.has_no_test()).then_some(Key::Mode);
        let keys = self.spec.by.iter().copied().chain(by_mode);
        self.group_keys = keys.filter(|&key| seen.insert(key)).collect();
        let mut places = BTreeMap::new();
        for config in self.grid.configs.iter().filter(|_| !self.group_keys.is_empty()) {
            let settings = config.settings(&self.group_keys);
            self.group_of.push(*places.entry(labelled(&settings)).or_insert_with(|| {
                self.groups.push(settings);
                self.groups.len() - 1
            }));
        }
        if self.groups.len() > MOST_GROUPS {
            let cause =
                format!("`select.by` makes {} groups, and the limit is {MOST_GROUPS}", self.groups.len());
            let help = "group by fewer keys; configs.csv has every configuration's errors";
            return Err(Refusal::new("select.by", cause, help));
        }
        Ok(())
    }
}
