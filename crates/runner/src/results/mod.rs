//! From the journal to the files of a results folder, one symbol at a time.

mod screen;
mod study;
mod summary;
pub(crate) mod tables;

use report::{DETAILED_SYMBOLS, Study};

use self::{
    summary::{Rejected, Summary},
    tables::Tables,
};
use crate::{
    conclude::Ending,
    error::{Error, Result},
    experiment::Experiment,
    model::file::{self as model_file, ModelWriter},
    select::Selection,
    store::{Journal, Staging, json},
    survey::{MOST_MENTIONS, Survey, mention_rejected},
};

pub(crate) const EXPERIMENT: &str = "experiment.toml";
const SUMMARY: &str = "summary.json";

/// The names that a run is most likely to clash on, to check before it trains.
pub(crate) const USUAL_FILES: [&str; 8] = [
    EXPERIMENT,
    SUMMARY,
    model_file::NAME,
    "trials.csv",
    "configs.csv",
    "forecasts.csv",
    "next.csv",
    "report.html",
];

/// What is left to show once the files are written.
pub(crate) struct Results {
    summary: Summary,
    study: Study,
    /// The largest over all symbols.
    pub(crate) gap_to_burn: f64,
}

/// Writes every file that follows from a complete journal.
pub(crate) fn write(survey: &Survey, journal: &Journal, staging: &mut Staging) -> Result<Results> {
    let experiment = survey.experiment;
    let rejected =
        |(symbol, error): &(String, Error)| Rejected { symbol: symbol.clone(), reason: error.cause().into() };
    let mut summary = Summary::new(&experiment.title, survey.rejected.iter().map(rejected).collect());
    let mut tables = Tables::create(staging, experiment)?;
    let mut models = ModelWriter::create(
        staging.add(model_file::NAME)?,
        &lasting_data_settings(experiment),
        &survey.dataset.column,
    )?;
    let (mut details, mut failed, mut gap_to_burn) = (Vec::new(), Vec::new(), 0.0_f64);
    for plan in survey.plans() {
        let journal = journal.symbol(plan.number)?;
        let ending = journal.ending()?;
        let (mut outcomes, nothing) = (Vec::new(), Selection::new(&plan, Vec::new()));
        for fold in 0..plan.folds.len() {
            outcomes = journal.outcomes(&plan, fold)?;
            let selection = match &ending {
                Ending::Concluded(conclusion) => &conclusion.selections[fold],
                Ending::NothingLeft => &nothing,
            };
            tables.add_fold(&plan, fold, &outcomes, selection)?;
            summary.networks += outcomes.iter().map(|outcome| outcome.trials.len() as u64).sum::<u64>();
            summary.diverged += outcomes.iter().map(|outcome| outcome.diverged() as u64).sum::<u64>();
        }
        let Ending::Concluded(conclusion) = ending else {
            let cause = "no configuration is left to choose: in some fold, each had a network that diverged";
            let help = "lower training.learning_rate or training.momentum";
            failed.push((plan.series.symbol.clone(), Error::check(&plan.series.symbol, cause, help)));
            continue;
        };
        let next = conclusion.model.next(plan.series).expect("the model was trained on this series");
        tables.add_forecasts(&plan, &conclusion, &next)?;
        models.push(&conclusion.model)?;
        summary.add(&plan, &conclusion, survey.early_notes(&plan));
        gap_to_burn = gap_to_burn.max(conclusion.gap_to_burn);
        if details.len() < DETAILED_SYMBOLS {
            details.push(study::detail(&plan, *conclusion, outcomes, next));
        }
    }
    if summary.series.is_empty() {
        return Err(failed.swap_remove(0).1);
    }
    mention_rejected(&failed, MOST_MENTIONS);
    summary.rejected.extend(failed.iter().map(rejected));
    summary.judge();
    tables.finish()?;
    models.finish()?;
    staging.write(EXPERIMENT, experiment.filled_in().as_bytes())?;
    staging.write(SUMMARY, &json(&summary))?;
    let study = study::study(survey, &summary, details);
    let cannot_draw = |error| {
        experiment.place("report.png").error(error, "the sweep is kept: put this right and run again")
    };
    report::render(&study)
        .map_err(cannot_draw)?
        .iter()
        .try_for_each(|(name, bytes)| staging.write(name, bytes))?;
    Ok(Results { summary, study, gap_to_burn })
}

/// The `[data]` settings that say how to read a file, and not which rows or symbols of it a run used.
fn lasting_data_settings(experiment: &Experiment) -> toml::Table {
    let filled_in: toml::Table = experiment.filled_in().parse().expect("the filled-in experiment is TOML");
    let mut data = filled_in["data"].as_table().cloned().unwrap_or_default();
    data.retain(|key, _| !["end", "symbols"].contains(&key));
    data
}
