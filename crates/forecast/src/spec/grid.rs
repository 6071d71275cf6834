//! Every combination of the listed values, as configurations that are ready to train.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use bp::{Algorithm, Init};
use features::{Features, Framing};

use super::{
    config::Config,
    limits,
    setting::{Key, Setting, labelled},
};
use crate::error::Refusal;

/// The configurations to try. Tables number them from 1.
#[derive(Debug)]
pub struct Grid {
    /// Algorithm by algorithm, and then in the order of the keys.
    pub configs: Vec<Config>,
    /// Every key that some algorithm uses, with the values that it takes.
    pub values: BTreeMap<Key, Vec<Setting>>,
    /// The keys that take several values.
    pub varied: Vec<Key>,
    /// The distinct features, in the order of their first configurations.
    pub features: Vec<Arc<Features>>,
    /// Each configuration's place in `features`.
    pub(crate) features_of: Vec<usize>,
    /// Configurations that share their samples, shape and trainer, and so can share SIMD lanes.
    pub(crate) families: Vec<Vec<usize>>,
}

/// The listed values of each key.
type Axes<'a> = BTreeMap<Key, Vec<&'a Setting>>;

impl Grid {
    /// `framing` is that of a scale with none of its own, and `shape` gives a network's numbers of inputs and outputs.
    pub(crate) fn new(
        settings: &[Setting],
        horizon: usize,
        framing: Option<Framing>,
        shape: &dyn Fn(&Features) -> (usize, usize),
    ) -> Result<Self, Refusal> {
        let algorithms = Self::algorithms(settings);
        let axes = axes(settings, &algorithms)?;
        refuse_if_too_large(&axes, &algorithms, &Self::inits(settings))?;
        let (mut configs, mut features, mut features_of) = (Vec::new(), Vec::new(), Vec::new());
        let (mut places, mut families) = (BTreeMap::new(), BTreeMap::<_, Vec<usize>>::new());
        for &algorithm in &algorithms {
            let mut first = Config::new(algorithm);
            Arc::make_mut(&mut first.features).framing = framing;
            for config in expanded(first, &axes, horizon, shape)? {
                let architecture = config.check(shape(&config.features))?;
                let place = *places.entry(config.features.clone()).or_insert_with(|| {
                    features.push(config.features.clone());
                    features.len() - 1
                });
                let trainer = (algorithm, config.training.batch, config.training.precision);
                families
                    .entry((place, config.recipe, architecture, trainer))
                    .or_default()
                    .push(configs.len());
                features_of.push(place);
                configs.push(Config { features: features[place].clone(), ..config });
            }
        }
        let values: BTreeMap<_, _> = Key::all()
            .map(|key| (key, values_taken(key, &axes, &configs)))
            .filter(|(_, values)| !values.is_empty())
            .collect();
        let varied = values.iter().filter(|(key, values)| axes.contains_key(key) && values.len() > 1);
        let varied = varied.map(|(&key, _)| key).collect();
        Ok(Self {
            configs,
            values,
            varied,
            features,
            features_of,
            families: families.into_values().collect(),
        })
    }

    /// The algorithms that `settings` list, or else the default.
    pub fn algorithms(settings: &[Setting]) -> Vec<Algorithm> {
        let listed = settings.iter().filter_map(|setting| match setting {
            Setting::Algorithm(algorithm) => Some(*algorithm),
            _ => None,
        });
        Some(Vec::from_iter(listed)).filter(|listed| !listed.is_empty()).unwrap_or(vec![Config::ALGORITHM])
    }

    /// The starts that `settings` list, or else the default.
    pub fn inits(settings: &[Setting]) -> Vec<Init> {
        let is_listed = |init: &Init| settings.contains(&Setting::Init(*init));
        let listed = Vec::from_iter(Init::ALL.into_iter().filter(is_listed));
        if listed.is_empty() { vec![Config::INIT] } else { listed }
    }

    /// Whether any configuration looks at the validation rows while it trains.
    pub(crate) fn stops_early(&self) -> bool {
        self.values[&Key::Patience].iter().any(|patience| patience.count() != Some(0))
    }

    /// The settings that tell a configuration from the others; its hidden size if it is the only one.
    pub fn distinguishing(&self, config: usize) -> Vec<Setting> {
        let config = &self.configs[config];
        let settings = Some(config.settings(&self.varied)).filter(|settings| !settings.is_empty());
        settings.unwrap_or_else(|| config.settings(&[Key::Hidden]))
    }

    /// Those settings in words: `hidden=8, learning_rate=0.01`.
    pub fn describe(&self, config: usize) -> String {
        labelled(&self.distinguishing(config))
    }
}

fn axes<'a>(settings: &'a [Setting], algorithms: &[Algorithm]) -> Result<Axes<'a>, Refusal> {
    let (mut axes, mut seen, starts) = (Axes::new(), BTreeSet::new(), Grid::inits(settings));
    for setting in settings {
        let key = setting.key();
        if !algorithms.iter().any(|&algorithm| key.applies_to(algorithm)) {
            let names = |algorithms: &[Algorithm]| {
                algorithms.iter().map(|each| each.name()).collect::<Vec<_>>().join(", ")
            };
            let users = Vec::from_iter(Algorithm::ALL.into_iter().filter(|&each| key.applies_to(each)));
            return Err(Refusal::new(
                key.path(),
                format!("`{}` is not used by {}", key.name(), names(algorithms)),
                format!("remove it, or list an algorithm that uses it: {}", names(&users)),
            ));
        }
        if !starts.iter().any(|&init| key.applies_after(init)) {
            let users = Init::ALL.into_iter().filter(|&init| key.applies_after(init)).map(Init::name);
            let help = format!(
                "remove it, or list in network.init a start that uses it: {}",
                Vec::from_iter(users).join(", ")
            );
            return Err(Refusal::new(
                key.path(),
                format!("`{}` is not used by any listed start", key.name()),
                help,
            ));
        }
        if !seen.insert((key, setting.to_string())) {
            let cause = format!("`{}` lists {setting} twice", key.path());
            return Err(Refusal::new(key.path(), cause, "list each value once"));
        }
        axes.entry(key).or_default().push(setting);
    }
    Ok(axes)
}

/// `first` with every combination of values. An axis multiplies only the configurations that use it.
fn expanded(
    first: Config,
    axes: &Axes,
    horizon: usize,
    shape: &dyn Fn(&Features) -> (usize, usize),
) -> Result<Vec<Config>, Refusal> {
    let mut configs = vec![first];
    for (&key, values) in axes.iter().filter(|(key, _)| **key != Key::Algorithm) {
        for config in std::mem::take(&mut configs) {
            if config.setting(key).is_none() {
                configs.push(config);
                continue;
            }
            for (mut config, value) in std::iter::repeat_n(config, values.len()).zip(values) {
                config.apply(value, horizon, shape)?;
                configs.push(config);
            }
        }
    }
    Ok(configs)
}

/// As a float, since a careless grid can overflow any integer.
fn combinations(axes: &Axes, algorithm: Algorithm, init: Init) -> f64 {
    let multiplies = |key: Key| {
        !matches!(key, Key::Algorithm | Key::Init) && key.applies_to(algorithm) && key.applies_after(init)
    };
    axes.iter().filter(|(key, _)| multiplies(**key)).map(|(_, values)| values.len() as f64).product()
}

fn refuse_if_too_large(axes: &Axes, algorithms: &[Algorithm], inits: &[Init]) -> Result<(), Refusal> {
    let of = |&algorithm: &Algorithm| inits.iter().map(move |&init| combinations(axes, algorithm, init));
    let total: f64 = algorithms.iter().flat_map(of).sum();
    let limit = *limits::CONFIGURATIONS.end();
    match axes.iter().max_by_key(|(_, values)| values.len()) {
        Some((longest, _)) if total > limit as f64 => Err(Refusal::new(
            longest.path(),
            format!("the grid is too large: it has {total} configurations, and the limit is {limit}"),
            "list fewer values, or split the study over several experiment files",
        )),
        _ => Ok(()),
    }
}

/// Each once, in order of first appearance.
fn values_taken(key: Key, axes: &Axes, configs: &[Config]) -> Vec<Setting> {
    let mut values: Vec<Setting> = match axes.get(&key) {
        // The rule of thumb gives its sizes only in a configuration.
        Some(_) if key == Key::Hidden => configs.iter().filter_map(|config| config.setting(key)).collect(),
        Some(listed) => listed.iter().copied().cloned().collect(),
        // A default depends on the algorithm and the start alone.
        None => {
            let mut kinds = BTreeSet::new();
            let firsts = configs
                .iter()
                .filter(|config| kinds.insert((config.training.algorithm, config.search.init())));
            firsts.filter_map(|config| config.setting(key)).collect()
        }
    };
    let mut seen = BTreeSet::new();
    values.retain(|value| seen.insert(value.to_string()));
    values
}
