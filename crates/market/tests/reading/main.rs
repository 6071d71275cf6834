//! Reading, through the public interface.

mod binary;
mod builtin;
mod dates;
mod findings;
mod frames;
mod guesses;
mod inputs;
mod later_rows;
mod layouts;
mod mutations;
mod numbers;
mod round_trip;
mod sheets;
mod symbols;

use chrono::{Datelike, Days, NaiveDate};
use market::{Dataset, Finding, ReadOptions, Series, read_bytes};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};
use words::Language;

/// What most examples hold, in the form of [`rows`].
const THREE_DAYS: &str = "2024-01-02 10.5, 2024-01-03 11, 2024-01-04 1234.25";

fn with(change: impl FnOnce(&mut ReadOptions)) -> ReadOptions {
    let mut options = ReadOptions::default();
    change(&mut options);
    options
}

fn column(name: &str) -> ReadOptions {
    with(|options| options.column = Some(name.into()))
}

fn words(text: &str) -> Vec<String> {
    text.split(',').map(String::from).collect()
}

#[track_caller]
fn dataset_with(file: impl AsRef<[u8]>, options: &ReadOptions) -> Dataset {
    match read_bytes("prices.csv", file.as_ref(), options) {
        Ok(dataset) => dataset,
        Err(error) => panic!("{error}\n{}", String::from_utf8_lossy(file.as_ref()).escape_debug()),
    }
}

#[track_caller]
fn dataset(file: impl AsRef<[u8]>) -> Dataset {
    dataset_with(file, &ReadOptions::default())
}

/// 2024-01-01.
fn monday() -> NaiveDate {
    NaiveDate::from_ymd_opt(2024, 1, 1).unwrap()
}

/// Mondays to Fridays.
fn working_days(first: NaiveDate) -> impl Iterator<Item = NaiveDate> {
    first.iter_days().filter(|day| day.weekday().number_from_monday() <= 5)
}

/// A line for each of some working days from [`monday`], made from the day and its number.
fn dated(header: &str, count: usize, line: impl Fn(NaiveDate, usize) -> String) -> String {
    working_days(monday())
        .zip(0..count)
        .fold(header.to_owned(), |text, (day, row)| text + "\n" + &line(day, row))
}

fn english(finding: &Finding) -> String {
    finding.text(Language::English)
}

fn rows(series: &Series) -> String {
    let rows = series.dates.iter().zip(&series.values).map(|(date, value)| format!("{date} {value}"));
    rows.collect::<Vec<_>>().join(", ")
}

#[track_caller]
fn assert_reads_with(file: impl AsRef<[u8]>, options: &ReadOptions, expected: &str) {
    let all: Vec<String> = dataset_with(&file, options).series.iter().map(rows).collect();
    assert_eq!(all, [expected], "{}", String::from_utf8_lossy(file.as_ref()));
}

#[track_caller]
fn assert_reads(file: impl AsRef<[u8]>, expected: &str) {
    assert_reads_with(file, &ReadOptions::default(), expected);
}

#[track_caller]
fn assert_refused_with(file: impl AsRef<[u8]>, options: &ReadOptions, expected: &[&str]) {
    let outcome = read_bytes("prices.csv", file.as_ref(), options);
    let message = outcome.map(|dataset| dataset.details()).expect_err("it should be refused").to_string();
    assert!(expected.iter().all(|part| message.contains(part)), "{message}\nlacks one of {expected:?}");
}

#[track_caller]
fn assert_refused(file: impl AsRef<[u8]>, expected: &[&str]) {
    assert_refused_with(file, &ReadOptions::default(), expected);
}

struct Dice(ChaCha8Rng);

impl Dice {
    fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    fn below(&mut self, limit: usize) -> usize {
        self.0.next_u32() as usize % limit
    }

    fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}
