//! A first look at every symbol, before any training: which can be run, and what is to be said of them.

use forecast::{Plan, Pool, Refusal, Series};
use market::Dataset;
use words::{Language, count, counted};

use crate::{
    error::{Error, Result},
    experiment::Experiment,
    terminal::say,
};

/// The most symbols whose notes or errors are printed; the results have them all.
pub(crate) const MOST_MENTIONS: usize = 5;

/// An experiment with its data.
pub(crate) struct Survey<'a> {
    pub(crate) experiment: &'a Experiment,
    pub(crate) dataset: &'a Dataset,
    /// The symbols that cannot be read or run, with the reason.
    pub(crate) rejected: Vec<(String, Error)>,
}

impl<'a> Survey<'a> {
    /// With the plan of the run. Fails only if no symbol can be run.
    pub(crate) fn new(experiment: &'a Experiment, dataset: &'a Dataset) -> Result<(Self, Plan<'a>)> {
        let mut plan = Plan::new(&experiment.design, &dataset.series);
        let refused = |(series, refusal): &(&Series, Refusal)| {
            (series.symbol.clone(), experiment.refusal_on(&series.symbol, refusal))
        };
        let mut rejected: Vec<_> = plan.refused.iter().map(refused).chain(unreadable(dataset)).collect();
        if plan.pools.is_empty() {
            return Err(rejected.swap_remove(0).1);
        }
        for rival in &dataset.rivals {
            plan.add_rival(rival)
                .map_err(|Refusal { setting, cause, help }| experiment.place(&setting).error(cause, help))?;
        }
        Ok((Self { experiment, dataset, rejected }, plan))
    }

    /// What was found in the data and the plan of one symbol.
    pub(crate) fn early_notes(&self, pool: &Pool, series: &Series, language: Language) -> Vec<String> {
        let findings = self.dataset.findings(&series.symbol).iter();
        let findings = findings.map(|finding| finding.text(language));
        let is_loaded = |name: &&String| series.columns.iter().any(|column| column.name == **name);
        let unused =
            self.experiment.data.inputs.iter().map(|other| &other.name).filter(|name| !is_loaded(name));
        let unused = unused.map(|name| {
            words::say!(
                language,
                "The series \"{name}\" of data.inputs is not used: features.extra does not name it.",
                "data.inputs 中的序列 \"{name}\" 未被使用：features.extra 没有引用它。",
            )
        });
        findings.chain(unused).chain(pool.notes.iter().map(|note| note.text(language))).collect()
    }

    /// Says what was read, what is wrong with it, and what will be trained.
    pub(crate) fn announce(&self, plan: &Plan) {
        let language = self.experiment.language;
        say(self.dataset.summary(language));
        let remarks = |(pool, series): (&Pool, &Series)| {
            let prefix =
                if self.dataset.series.len() > 1 { format!("{}: ", series.symbol) } else { String::new() };
            let notes = self.early_notes(pool, series, language);
            (!notes.is_empty()).then(|| {
                notes
                    .iter()
                    .map(|note| words::say!(language, "note: {prefix}{note}\n", "提示：{prefix}{note}\n"))
                    .collect()
            })
        };
        let symbols =
            plan.pools.iter().flat_map(|pool| pool.symbols.iter().map(move |symbol| (pool, symbol.series)));
        mention(symbols.filter_map(remarks), MOST_MENTIONS, language);
        mention_rejected(&self.rejected, MOST_MENTIONS);
        let (networks, configs) =
            (plan.pools.iter().map(Pool::networks).sum(), self.experiment.design.grid().configs.len());
        say(match language {
            Language::English => format!(
                "{} from a grid of {}",
                counted(networks, "network"),
                counted(configs, "configuration")
            ),
            Language::Chinese => format!("共 {} 组配置、{} 个网络", count(configs), count(networks)),
        });
    }
}

/// The symbols that could not be read, with the reason.
pub(crate) fn unreadable(dataset: &Dataset) -> Vec<(String, Error)> {
    dataset.rejected.iter().map(|bad| (bad.symbol.clone(), bad.error.clone().into())).collect()
}

pub(crate) fn mention_rejected(rejected: &[(String, Error)], most: usize) {
    mention(
        rejected.iter().map(|(symbol, error)| format!("warning: {symbol} is left out: {error}")),
        most,
        Language::English,
    );
}

pub(crate) fn mention(mut symbols: impl Iterator<Item = String>, most: usize, language: Language) {
    symbols.by_ref().take(most).for_each(say);
    if let more @ 1.. = symbols.count() {
        let more = language.pick(counted(more, "more symbol"), count(more));
        say(words::say!(
            language,
            "... and likewise {more}; summary.json has them all.",
            "……另有 {more} 个标的有类似提示，详见 summary.json。"
        ));
    }
}
