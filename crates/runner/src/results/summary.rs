//! `summary.json`: each symbol's choice, errors, tests and verdict.

use std::{collections::BTreeMap, ops::Range};

use forecast::{Candidate, Date, Key, PValues, Plan, Pool, SingleRepeats, Summary};
use report::Study;
use serde::Serialize;
use skill::{Assessment, PanelScores, Trading, is_win};
use words::{Language, Language::English, say};

use crate::store;

const FORMAT_VERSION: u32 = 1;

#[derive(Serialize)]
struct File<'a> {
    format_version: u32,
    title: &'a str,
    verdict: String,
    networks: usize,
    diverged: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    panel: Option<Panel<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    trading: Option<Traded<'a>>,
    series: Vec<Series<'a>>,
    rejected: Vec<Rejected<'a>>,
}

#[derive(Serialize)]
struct Panel<'a> {
    #[serde(flatten)]
    scores: &'a PanelScores,
    beats_random_walk: bool,
    beats_linear: bool,
    rivals: Vec<Rival<'a>>,
}

#[derive(Serialize)]
struct Traded<'a> {
    verdict: String,
    real_gain: bool,
    #[serde(flatten)]
    scores: &'a Trading<Date>,
}

/// The choice against a forecast from elsewhere.
#[derive(Serialize)]
struct Rival<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    rmse: Option<f64>,
    rmse_ratio: Option<f64>,
    p_value: Option<f64>,
    is_beaten: bool,
}

impl<'a> Rival<'a> {
    fn new(name: &'a str, rmse: Option<f64>, (rmse_ratio, p_value): (Option<f64>, Option<f64>)) -> Self {
        Self { name, rmse, rmse_ratio, p_value, is_beaten: is_win(p_value) }
    }
}

#[derive(Serialize)]
struct Rejected<'a> {
    symbol: &'a str,
    reason: &'a str,
}

#[derive(Serialize)]
struct Series<'a> {
    symbol: &'a str,
    verdict: String,
    rmse: Option<f64>,
    rmse_ratio: Option<f64>,
    #[serde(flatten)]
    corrected: PValues,
    beats_random_walk: bool,
    beats_linear: bool,
    uncorrected: PValues,
    single_repeats: Option<SingleRepeats>,
    coverage: &'a [Option<f64>],
    notes: Vec<String>,
    rows: usize,
    inputs: Vec<String>,
    folds: Vec<Fold>,
    scores: Option<&'a Assessment>,
    groups: Vec<Group<'a>>,
    rivals: Vec<Rival<'a>>,
}

#[derive(Serialize)]
struct Fold {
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
    settings: BTreeMap<&'static str, String>,
    validation_rmse: Option<f64>,
}

#[derive(Serialize)]
struct Group<'a> {
    group: String,
    best: Chosen,
    rmse: Option<f64>,
    rmse_ratio: Option<f64>,
    p_value: Option<f64>,
    scores: Option<&'a Assessment>,
}

/// The whole run's verdict.
pub(crate) fn verdict(study: &Study, language: Language) -> String {
    let verdict = report::overall_verdict(&study.symbols, study.panel.as_ref(), language);
    match (study.symbols.as_slice(), study.rejected.is_empty()) {
        ([Summary { symbol, .. }], false) => {
            say!(language, "{symbol}, the only symbol left: {verdict}", "仅剩标的 {symbol}：{verdict}")
        }
        _ => verdict,
    }
}

/// A configuration is given by its values of the `swept` keys.
pub(super) fn json(
    study: &Study,
    plan: &Plan,
    swept: &[Key],
    notes: impl Fn(&Summary) -> Vec<String>,
) -> Vec<u8> {
    let series = study
        .symbols
        .iter()
        .map(|symbol| series(study, symbol, &plan.pools[symbol.pool], swept, notes(symbol)));
    store::json(&File {
        format_version: FORMAT_VERSION,
        title: &study.title,
        verdict: verdict(study, English),
        networks: study.networks,
        diverged: study.diverged,
        panel: study.panel.as_ref().map(|scores| Panel {
            scores,
            beats_random_walk: is_win(scores.p_value),
            beats_linear: is_win(scores.p_value_linear),
            rivals: study.symbols[0]
                .rivals
                .iter()
                .zip(&scores.rivals)
                .map(|((name, _), &own)| Rival::new(name, None, own))
                .collect(),
        }),
        trading: study.trading.as_ref().map(|scores| Traded {
            verdict: report::trading_verdict(scores, English),
            real_gain: scores.is_real(),
            scores,
        }),
        series: series.collect(),
        rejected: study.rejected.iter().map(|(symbol, reason)| Rejected { symbol, reason }).collect(),
    })
}

fn series<'a>(
    study: &Study,
    summary: &'a Summary,
    pool: &Pool,
    swept: &[Key],
    notes: Vec<String>,
) -> Series<'a> {
    let plan = &pool.symbols[summary.place];
    let chosen = |&Candidate { config, validation_rmse }: &Candidate| {
        let settings = pool.config(config).settings(swept);
        let settings = settings.iter().map(|setting| (setting.key().name(), setting.to_string())).collect();
        Chosen { config: config + 1, settings, validation_rmse }
    };
    let period = |rows: Range<usize>| {
        let dates = &plan.series.dates[rows];
        Some(Period { first: dates.first()?.to_string(), last: dates.last()?.to_string(), rows: dates.len() })
    };
    let folds = plan.folds.iter().zip(&summary.chosen).map(|(fold, candidates)| Fold {
        training: period(fold.training.range()),
        validation: period(fold.validation.range()),
        test: period(fold.test.range()),
        chosen: candidates.iter().map(chosen).collect(),
    });
    let groups = summary.groups.iter().map(|group| Group {
        group: pool.design.group_label(group.group),
        best: chosen(&group.best),
        rmse: tested(&group.assessment).map(|scores| scores.rmse),
        rmse_ratio: group.assessment.rmse_ratio,
        p_value: group.p_value,
        scores: tested(&group.assessment),
    });
    Series {
        symbol: &summary.symbol,
        verdict: report::verdict(summary, English),
        rmse: tested(&summary.assessment).map(|scores| scores.rmse),
        rmse_ratio: summary.assessment.rmse_ratio,
        corrected: summary.corrected,
        beats_random_walk: is_win(summary.corrected.p_value),
        beats_linear: is_win(summary.corrected.p_value_linear),
        uncorrected: summary.uncorrected,
        single_repeats: summary.single_repeats,
        coverage: &summary.coverage,
        notes,
        rows: summary.rows,
        inputs: study.inputs(summary, English),
        folds: folds.collect(),
        scores: tested(&summary.assessment),
        groups: groups.collect(),
        rivals: summary
            .rivals
            .iter()
            .map(|(name, duel)| Rival::new(name, Some(duel.rmse), (duel.ratio, duel.p_value)))
            .collect(),
    }
}

/// None without a test.
fn tested(scores: &Assessment) -> Option<&Assessment> {
    Some(scores).filter(|scores| scores.origins > 0)
}
