//! From findings to the files of a results folder, one symbol at a time.

use forecast::{Findings, Refusal, Series, Summary};
use report::{DETAILED_SYMBOLS, Study};
use words::Language;

use super::{
    summary,
    tables::{Tables, write_trading},
};
use crate::{
    error::{Error, Result},
    store::{Destination, MODEL, ModelWriter, PROGRAM_VERSION},
    survey::{MOST_MENTIONS, Survey, mention_rejected},
};

pub(crate) const EXPERIMENT: &str = "experiment.toml";
const SUMMARY: &str = "summary.json";

/// The names that a run is most likely to clash on, to check before it trains.
pub(crate) const USUAL_FILES: [&str; 8] =
    [EXPERIMENT, SUMMARY, MODEL, "trials.csv", "configs.csv", "forecasts.csv", "next.csv", "report.html"];

/// Writes every file that follows from `findings`, and gives back what the report was made from.
pub(crate) fn write(
    survey: &Survey,
    findings: Findings,
    blame: &dyn Fn(forecast::Error) -> Error,
    destination: &mut Destination,
) -> Result<Study> {
    let (experiment, column) = (survey.experiment, &survey.dataset.column);
    let failure = |(series, Refusal { cause, help, .. }): &(&Series, Refusal)| {
        (series.symbol.clone(), Error::check(&series.symbol, cause, help))
    };
    let mut failed: Vec<_> = findings.failed.iter().map(failure).collect();
    if findings.symbols.is_empty() {
        return Err(failed.swap_remove(0).1);
    }
    mention_rejected(&failed, MOST_MENTIONS);

    let mut tables = Tables::create(destination, experiment)?;
    let mut models = ModelWriter::create(destination, &experiment.lasting_data_settings(), column)?;
    let (mut details, mut portraits) = (Vec::new(), Vec::new());
    for (place, pool) in findings.plan.pools.iter().enumerate() {
        let found = findings.open(place).map_err(blame)?;
        for fold in 0..pool.folds.len() {
            tables.add_fold(pool, fold, &found.configs(fold).map_err(blame)?)?;
        }
        portraits.extend(found.portraits(DETAILED_SYMBOLS - details.len()).map_err(blame)?);
        let Some((symbols, model)) = found.forecasts().map_err(blame)? else { continue };
        models.push(&model)?;
        for detail in symbols {
            tables.add_forecasts(pool.design, &detail)?;
            details.extend((details.len() < DETAILED_SYMBOLS).then_some(detail));
        }
    }
    tables.finish(destination)?;
    models.finish(destination)?;

    let Findings { plan, symbols, panel, trading, networks, diverged, .. } = findings;
    trading.iter().try_for_each(|trading| write_trading(destination, trading))?;
    let notes = |symbol: &Summary, language: Language| {
        let pool = &plan.pools[symbol.pool];
        let mut notes = survey.early_notes(pool, pool.symbols[symbol.place].series, language);
        notes.extend(symbol.notes.iter().map(|note| note.text(language)));
        notes
    };
    let reason = |(symbol, error): &(String, Error)| (symbol.clone(), error.cause().to_owned());
    let study = Study {
        title: experiment.title.clone(),
        language: experiment.language,
        png: experiment.png,
        source: experiment.source_name.clone(),
        column: column.clone(),
        headers: experiment
            .design
            .columns()
            .into_iter()
            .filter_map(|name| Some((name.into(), survey.dataset.header(name)?.into())))
            .collect(),
        design: experiment.design.clone(),
        networks,
        diverged,
        notes: symbols.iter().map(|symbol| notes(symbol, experiment.language)).collect(),
        adaptations: plan.pools.iter().flat_map(|pool| pool.notes.clone()).collect(),
        symbols,
        panel,
        trading,
        rejected: survey.rejected.iter().chain(&failed).map(reason).collect(),
        details,
        portraits,
        version: PROGRAM_VERSION.into(),
    };
    destination.write(EXPERIMENT, experiment.filled_in().as_bytes())?;
    destination.write(
        SUMMARY,
        &summary::json(&study, &plan, &experiment.swept, |symbol| notes(symbol, Language::English)),
    )?;
    let cannot_draw = |error| {
        experiment.place("report.png").error(error, "the sweep is kept: put this right and run again")
    };
    report::render(&study)
        .map_err(cannot_draw)?
        .iter()
        .try_for_each(|(name, bytes)| destination.write(name, bytes))?;
    Ok(study)
}
