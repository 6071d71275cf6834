//! `summary.json`: each symbol's choice, errors, tests and verdict.

use std::{collections::BTreeMap, ops::Range};

use report::{Language, SymbolRow};
use serde::Serialize;
use skill::{Assessment, SIGNIFICANCE};

use crate::{
    conclude::{Choice, Conclusion},
    note::Note,
    plan::Plan,
    select::Standing,
};

const FORMAT_VERSION: u32 = 1;

#[derive(Serialize)]
pub(crate) struct Summary {
    format_version: u32,
    title: String,
    pub(crate) verdict: String,
    pub(crate) networks: u64,
    pub(crate) diverged: u64,
    pub(crate) series: Vec<SeriesSummary>,
    pub(crate) rejected: Vec<Rejected>,
}

#[derive(Serialize)]
pub(crate) struct Rejected {
    pub(crate) symbol: String,
    pub(crate) reason: String,
}

#[derive(Serialize)]
pub(crate) struct SeriesSummary {
    pub(crate) symbol: String,
    verdict: String,
    pub(crate) rmse: f64,
    pub(crate) rmse_ratio: Option<f64>,
    /// Corrected for the number of symbols.
    #[serde(flatten)]
    pub(crate) p_values: PValues,
    pub(crate) beats_random_walk: bool,
    beats_linear: bool,
    uncorrected: PValues,
    /// Of the intervals, by step.
    coverage: Vec<Option<f64>>,
    #[serde(serialize_with = "in_english")]
    pub(crate) notes: Vec<Note>,
    /// How many of the notes were known, and printed, before training.
    #[serde(skip)]
    pub(crate) early_notes: usize,
    rows: usize,
    pub(crate) inputs: Vec<String>,
    folds: Vec<FoldSummary>,
    scores: Assessment,
    groups: Vec<GroupSummary>,
}

#[derive(Clone, Copy, Serialize)]
pub(crate) struct PValues {
    pub(crate) p_value: Option<f64>,
    pub(crate) p_value_grid: Option<f64>,
    p_value_linear: Option<f64>,
}

#[derive(Serialize)]
struct FoldSummary {
    training: Option<Period>,
    validation: Option<Period>,
    test: Option<Period>,
    chosen: Vec<Chosen>,
}

#[derive(Serialize)]
struct Period {
    first: String,
    last: String,
    rows: usize,
}

#[derive(Serialize)]
struct Chosen {
    config: usize,
    settings: BTreeMap<String, String>,
    validation_rmse: Option<f64>,
}

#[derive(Serialize)]
struct GroupSummary {
    group: String,
    /// In the last fold.
    best: Chosen,
    rmse: f64,
    rmse_ratio: Option<f64>,
    /// Corrected for the numbers of groups and of symbols.
    p_value: Option<f64>,
    scores: Assessment,
}

fn in_english<S: serde::Serializer>(notes: &[Note], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(notes.iter().map(|note| &note.english))
}

impl Summary {
    pub(super) fn new(title: &str, rejected: Vec<Rejected>) -> Self {
        let (verdict, series) = Default::default();
        Self {
            format_version: FORMAT_VERSION,
            title: title.into(),
            verdict,
            networks: 0,
            diverged: 0,
            series,
            rejected,
        }
    }

    pub(super) fn add(&mut self, plan: &Plan, conclusion: &Conclusion, early_notes: Vec<Note>) {
        let Conclusion { overall: Choice { assessment, best, .. }, p_value_grid, .. } = conclusion;
        let uncorrected = PValues {
            p_value: assessment.p_value,
            p_value_grid: *p_value_grid,
            p_value_linear: assessment.p_value_linear,
        };
        let period = |rows: Range<usize>| {
            let dates = &plan.series.dates[rows];
            Some(Period {
                first: dates.first()?.to_string(),
                last: dates.last()?.to_string(),
                rows: dates.len(),
            })
        };
        let folds = plan.folds.iter().zip(&conclusion.selections).map(|(fold, selection)| FoldSummary {
            training: period(fold.training.range()),
            validation: period(fold.validation.range()),
            test: period(fold.test.range()),
            chosen: selection.overall.iter().map(|standing| Chosen::new(plan, standing)).collect(),
        });
        let groups = conclusion.groups.iter().map(|group| GroupSummary {
            group: group.label.clone(),
            best: Chosen::new(plan, &group.best),
            rmse: group.assessment.rmse,
            rmse_ratio: group.assessment.rmse_ratio,
            p_value: group.assessment.p_value,
            scores: group.assessment.clone(),
        });
        self.series.push(SeriesSummary {
            symbol: plan.series.symbol.clone(),
            verdict: String::new(),
            rmse: assessment.rmse,
            rmse_ratio: assessment.rmse_ratio,
            p_values: uncorrected,
            beats_random_walk: false,
            beats_linear: false,
            uncorrected,
            coverage: conclusion.intervals.coverage.clone(),
            early_notes: early_notes.len(),
            notes: [early_notes, conclusion.notes.clone()].concat(),
            rows: plan.series.values.len(),
            inputs: plan.recipe(best.config).features.input_names(),
            folds: folds.collect(),
            scores: assessment.clone(),
            groups: groups.collect(),
        });
    }

    /// Gives the verdicts, now that the number of tests is known.
    pub(super) fn judge(&mut self) {
        holm(self.series.iter_mut().map(|series| &mut series.p_values.p_value));
        holm(self.series.iter_mut().map(|series| &mut series.p_values.p_value_grid));
        holm(self.series.iter_mut().map(|series| &mut series.p_values.p_value_linear));
        holm(self.series.iter_mut().flat_map(|series| &mut series.groups).map(|group| &mut group.p_value));
        let rows = self.rows(Language::English);
        self.verdict = report::overall_verdict(&rows, Language::English);
        if let ([survivor], false) = (rows.as_slice(), self.rejected.is_empty()) {
            self.verdict.insert_str(0, &format!("{}, the only symbol left: ", survivor.symbol));
        }
        for (series, row) in self.series.iter_mut().zip(&rows) {
            let is_win = |p_value: Option<f64>| p_value.is_some_and(|p_value| p_value < SIGNIFICANCE);
            (series.beats_random_walk, series.beats_linear) =
                (is_win(row.p_value), is_win(row.p_value_linear));
            series.verdict = report::verdict(row, Language::English);
        }
    }

    pub(super) fn rows(&self, language: Language) -> Vec<SymbolRow> {
        let row = |series: &SeriesSummary| SymbolRow {
            symbol: series.symbol.clone(),
            rows: series.rows,
            assessment: series.scores.clone(),
            p_value: series.p_values.p_value,
            p_value_grid: series.p_values.p_value_grid,
            p_value_linear: series.p_values.p_value_linear,
            coverage: series.coverage.first().copied().flatten(),
            notes: series.notes.iter().map(|note| note.text(language).to_owned()).collect(),
        };
        self.series.iter().map(row).collect()
    }
}

impl SeriesSummary {
    /// The corrected p-values of the overall choice and then of each group.
    pub(super) fn choice_p_values(&self) -> impl Iterator<Item = Option<f64>> {
        std::iter::once(self.p_values.p_value).chain(self.groups.iter().map(|group| group.p_value))
    }
}

fn holm<'a>(p_values: impl Iterator<Item = &'a mut Option<f64>>) {
    let p_values: Vec<&mut Option<f64>> = p_values.collect();
    let corrected = skill::holm(&p_values.iter().map(|p_value| **p_value).collect::<Vec<_>>());
    p_values.into_iter().zip(corrected).for_each(|(p_value, corrected)| *p_value = corrected);
}

impl Chosen {
    fn new(plan: &Plan, standing: &Standing) -> Self {
        let labels = plan.experiment.grid.swept_keys.iter().zip(&plan.config(standing.config).labels);
        let settings =
            labels.filter_map(|(key, label)| Some((key.clone(), label.as_ref()?.to_string()))).collect();
        Self { config: standing.config + 1, settings, validation_rmse: standing.validation_rmse }
    }
}
