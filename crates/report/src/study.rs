//! What a report is made from: the findings of one run.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use forecast::{Date, Design, Detail, Extra, GroupSummary, Note, Portrait, Setting, Summary};
use skill::{PanelScores, Trading};
use words::{Language, say};

use crate::names;

/// How many symbols get their own figures and tables. The rest appear in the table over all symbols.
pub const DETAILED_SYMBOLS: usize = 3;

/// The findings of one run, and how to present them.
#[derive(Clone, Debug)]
pub struct Study {
    /// The heading of the report.
    pub title: String,
    /// The language of every word in the report.
    pub language: Language,
    /// Whether each figure is also drawn as a PNG at 300 dpi.
    pub png: bool,
    /// Where the data came from, without folders.
    pub source: String,
    /// The name of the series that was forecast.
    pub column: String,
    /// The headers of the further columns, by the names that the inputs give them.
    pub headers: BTreeMap<String, String>,
    /// The settings, from which the methods section is written.
    pub design: Arc<Design>,
    /// How many networks the search trained.
    pub networks: usize,
    /// How many of them diverged.
    pub diverged: usize,
    /// Every symbol that was forecast.
    pub symbols: Vec<Summary>,
    /// The verdict on them as a whole, if there is one.
    pub panel: Option<PanelScores>,
    /// What trading on the forecasts would have earned, if that was asked.
    pub trading: Option<Trading<Date>>,
    /// For each symbol, all that was found in its data, grid and forecast, in the study's language.
    pub notes: Vec<Vec<String>>,
    /// The notes of all pools on how the grid was fitted to their series.
    pub adaptations: Vec<Note>,
    /// Each symbol that could not be forecast, and the reason.
    pub rejected: Vec<(String, String)>,
    /// The first of `symbols` in full, at most [`DETAILED_SYMBOLS`].
    pub details: Vec<Detail>,
    /// The networks behind each of those, for the appendix.
    pub portraits: Vec<Portrait>,
    /// The version of the program.
    pub version: String,
}

impl Study {
    /// The settings that tell a configuration from the others.
    pub(crate) fn describe(&self, config: usize) -> String {
        names::settings_label(&self.design.grid().distinguishing(config), self.language)
    }

    /// What the configurations of a group share: "trainlm" for `algorithm=trainlm`. A value that would not say
    /// what it is keeps its key.
    pub fn group_name(&self, group: &GroupSummary) -> String {
        let language = self.language;
        let plain = |setting: &Setting| match setting {
            Setting::Algorithm(_) => setting.to_string(),
            Setting::Init(init) => names::started(*init, language),
            Setting::Mode(_) | Setting::Target(_) => names::short_value(setting, language),
            _ => names::settings_label([setting], language),
        };
        match self.design.groups()[group.group].as_slice() {
            [] => language.pick(self.design.group_label(group.group), "其他".into()),
            settings => Vec::from_iter(settings.iter().map(plain)).join(language.pick(", ", "，")),
        }
    }

    /// [`Self::inputs`] as a phrase, which says whether they were reduced.
    pub fn inputs_in_words(&self, row: &Summary) -> String {
        let (language, best) = (self.language, row.chosen[row.chosen.len() - 1][0].config);
        let inputs = self.inputs(row, language).join(language.pick(", ", "、"));
        match self.design.grid().configs[best].recipe.pca.value() {
            0.0 => inputs,
            keep => {
                say!(language, "{inputs}, reduced by PCA ({keep})", "{inputs}，经主成分分析降维（{keep}）")
            }
        }
    }

    /// The inputs of a symbol's best configuration, with the real headers of the columns that they name otherwise.
    pub fn inputs(&self, Summary { features, .. }: &Summary, language: Language) -> Vec<String> {
        let named = |extra: &Extra| {
            let header = |name| self.headers.get(name).filter(|header| !header.eq_ignore_ascii_case(name));
            let headers = BTreeSet::from_iter(extra.columns().filter_map(header));
            headers.into_iter().fold(extra.to_string(), |text, header| format!("{text} [{header}]"))
        };
        let (target, lags) = (names::value_label(&Setting::Target(features.target), language), features.lags);
        let own = say!(language, "lags({target}, {lags})", "最近 {lags} 期的{target}");
        [own].into_iter().chain(features.extra.iter().map(named)).collect()
    }
}
