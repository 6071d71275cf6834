//! The command line.

use std::{ffi::OsString, io, panic, path::Path};

use clap::{ArgAction, CommandFactory, Parser, Subcommand};
use tracing_subscriber::{
    filter::{LevelFilter, Targets},
    prelude::*,
};

use crate::{
    commands::{compare, data, explain, init, predict, run, verify},
    explorer,
    terminal::{say, write_results},
};

const EXAMPLES: &str = "\
Examples:
  bpcast run builtin:csi300                    the default experiment on bundled prices
  bpcast prices.csv --open                     the same on your file; `run` may be left out
  bpcast run prices.csv --set report.language=zh
  bpcast init                                  write the shipped experiments to ./experiments
  bpcast run experiments/hidden_sweep.toml     hidden size by learning rate
  bpcast data prices.csv                       show how a file is read
  bpcast predict results/prices/model.json prices.csv
  bpcast verify results/hidden_sweep
  bpcast compare experiments/manual_vs_autodiff.toml
  bpcast explain experiments/xor.toml --markdown
  bpcast explain results/prices/model.json     a row of your data through your own network

Exit codes: 0 done, whatever the verdict; 1 a check failed; 2 bad input.";

/// Back-propagation forecasts of market series, with an honest verdict against the random walk
#[derive(Parser)]
#[command(name = "bpcast", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Log each step to standard error; twice for each configuration. RUST_LOG works too
    #[arg(short, long, global = true, action = ArgAction::Count)]
    verbose: u8,
}

#[derive(Subcommand)]
enum Command {
    /// Train a grid of networks, choose on validation rows, and test against the random walk
    #[command(after_help = EXAMPLES)]
    Run(run::Arguments),
    /// Show what a file is read as; with -v, every symbol and finding
    Data(data::Arguments),
    /// Forecast past the last date with a saved model
    Predict(predict::Arguments),
    /// Set hand-written back-propagation beside burn's autodiff: gradients, training runs and time
    Compare(compare::Arguments),
    /// Work through a training step of a tiny network, or of a saved model, number by number
    Explain(explain::Arguments),
    /// Recompute a run and compare every file
    Verify(verify::Arguments),
    /// Write the shipped experiments to a folder
    Init(init::Arguments),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

/// Runs a command line, whose first argument is the program's name, and gives its exit code. It sets up the
/// process's logging and threads, and so is called once.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let arguments = arguments.into_iter().collect();
    if explorer::is_parent() { explorer::serve(arguments, execute) } else { execute(arguments) }
}

fn execute(mut arguments: Vec<OsString>) -> u8 {
    if leaves_out_run(&arguments) {
        arguments.insert(1, "run".into());
    }
    let cli = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli,
        Err(help_or_error) => {
            _ = help_or_error.print();
            return help_or_error.exit_code() as u8;
        }
    };
    hide_caught_panics();
    start_logging(cli.verbose);
    let done = match cli.command {
        Command::Run(arguments) => run::run(arguments),
        Command::Data(arguments) => data::run(arguments, cli.verbose),
        Command::Predict(arguments) => predict::run(arguments),
        Command::Compare(arguments) => compare::run(arguments),
        Command::Explain(arguments) => explain::run(arguments),
        Command::Verify(arguments) => verify::run(arguments),
        Command::Init(arguments) => init::run(arguments),
        Command::Completions { shell } => {
            // The generator panics on a closed pipe, so it gets a buffer.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "bpcast", &mut script);
            write_results(|out| out.write_all(&script))
        }
    };
    done.map_or_else(
        |error| {
            say(format!("error: {error}"));
            error.fault as u8
        },
        |()| 0,
    )
}

/// `bpcast FILE` means `bpcast run FILE`. A command comes before a file of its name, and a plain word that names
/// neither is taken for a misspelt command.
fn leaves_out_run(arguments: &[OsString]) -> bool {
    let mut words = arguments.iter().skip(1).map(|argument| argument.to_string_lossy());
    words.find(|word| !word.starts_with('-')).is_some_and(|word| {
        let is_command = word == "help" || Command::has_subcommand(&word);
        !is_command && (word.contains(['.', ':', '/', '\\']) || Path::new(&*word).exists())
    })
}

/// The reader turns a library's panic on a damaged file into an error, which says all there is to say.
pub fn hide_caught_panics() {
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if !market::is_catching_panics() {
            report(panic);
        }
    }));
}

fn start_logging(verbose: u8) {
    let level = [LevelFilter::OFF, LevelFilter::INFO, LevelFilter::DEBUG][usize::from(verbose.min(2))];
    let from_environment =
        std::env::var("RUST_LOG").ok().filter(|_| verbose == 0).and_then(|filter| filter.parse().ok());
    let filter = from_environment.unwrap_or_else(|| Targets::new().with_target("bpcast", level));
    tracing_subscriber::registry()
        .with(tracing_subscriber::fmt::layer().with_writer(io::stderr))
        .with(filter)
        .init();
}
