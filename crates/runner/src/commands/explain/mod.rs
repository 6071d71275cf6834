//! `bpcast explain`: training steps number by number, beside burn.

mod example;
mod page;
mod step;
mod working;

use std::path::PathBuf;

use clap::builder::RangedU64ValueParser;

pub(crate) use self::example::{Example, is_example};
use self::{page::Page, step::Learner};
use crate::{
    error::{Error, Result},
    experiment::Document,
    options::Overrides,
    saved::SavedModel,
    terminal::print,
};

/// Each weight takes two lines of every step.
const MOST_WEIGHTS: usize = 10_000;
/// Epochs x samples x weights, for the training that follows the steps.
const MOST_WORK: f64 = 1e10;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A tiny network with its inputs and targets, such as experiments/xor.toml; or a run's model.json
    #[arg(value_name = "EXAMPLE.toml|MODEL.json")]
    example: PathBuf,
    /// For a model: the data whose last row is followed; --end picks another [default: the run's own]
    data: Option<String>,
    /// How many updates to show; each takes the next sample
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = RangedU64ValueParser::<usize>::new().range(1..=1000))]
    steps: usize,
    /// The decimals of each result
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = RangedU64ValueParser::<usize>::new().range(1..=17))]
    digits: usize,
    /// Print a Markdown handout
    #[arg(long)]
    markdown: bool,
    #[command(flatten)]
    overrides: Overrides,
}

pub(crate) fn run(arguments: Arguments) -> Result<()> {
    let name = arguments.example.display().to_string();
    let example = example_of(&arguments)?;
    refuse_if_too_large(&example, &name)?;
    let page = Page::new(&example, arguments.markdown, arguments.digits);
    print(page.introduction())?;
    let mut learner = Learner::new(&example);
    for number in 1..=arguments.steps {
        let step = learner.step();
        print(page.step(number, &step))?;
        if let Some((cause, help)) = step.failure {
            return Err(Error::check(format!("{name}, step {number}"), cause, help));
        }
    }
    example.row.iter().try_for_each(|row| print(page.meaning(row)))?;
    if example.has_epochs {
        let trained = example.job.start.train(&example.job.training, &example.samples, None);
        print(page.outcome(&trained.expect("the example was checked when it was read")))?;
    }
    Ok(())
}

fn example_of(Arguments { example: path, data, overrides, .. }: &Arguments) -> Result<Example> {
    if path.is_dir() || path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("json")) {
        let model = SavedModel::open(path)?;
        let mut document = model.document()?;
        overrides.apply(&mut document)?;
        data.iter().for_each(|data| document.set("data.source", data.as_str(), data));
        return Example::of_model(&model, document, data.is_some());
    }
    let mut document = Document::open(path)?;
    if document.entry("data.source").is_some() {
        return Err(Error::input(
            path.display(),
            "this is an experiment, and `explain` takes an example with `inputs` and `targets`, or a model.json",
            "give it to `bpcast run` or `bpcast compare`; `bpcast init` writes examples such as xor.toml",
        ));
    } else if let Some(data) = data {
        return Err(Error::input(
            data,
            "an example has its own samples",
            "give data only after a model.json",
        ));
    }
    overrides.apply(&mut document)?;
    Example::read(&mut document)
}

fn refuse_if_too_large(example: &Example, name: &str) -> Result<()> {
    let weights = example.job.start.weights().len();
    if weights > MOST_WEIGHTS {
        let cause = format!("the network has {weights} weights, and `explain` shows at most {MOST_WEIGHTS}");
        return Err(Error::input(name, cause, "use fewer units, or `bpcast compare`"));
    }
    let work = example.job.training.epochs as f64 * example.samples.len() as f64 * weights as f64;
    if example.has_epochs && work > MOST_WORK {
        let cause = format!("epochs x samples x weights is {work:.1e}, and the limit is {MOST_WORK:e}");
        return Err(Error::input(name, cause, "use fewer epochs"));
    }
    Ok(())
}
