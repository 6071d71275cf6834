//! Training, validation and test rows, in time order. Each part is a type of its own, so that
//! fitting on the wrong one does not compile.

use std::{marker::PhantomData, ops::Range};

use crate::series::Date;

/// Marks rows that may be learned from.
#[derive(Clone, Debug, PartialEq)]
pub enum Training {}
/// Marks rows that may stop training and rank configurations.
#[derive(Clone, Debug, PartialEq)]
pub enum Validation {}
/// Marks rows that are only ever forecast.
#[derive(Clone, Debug, PartialEq)]
pub enum Test {}

/// Consecutive rows of one part. Only a [`Split`] makes them.
#[derive(Clone, Debug, PartialEq)]
pub struct Rows<Part>(Range<usize>, PhantomData<Part>);

impl<Part> Rows<Part> {
    fn new(range: Range<usize>) -> Self {
        Self(range, PhantomData)
    }

    /// The rows' positions in the series.
    pub fn range(&self) -> Range<usize> {
        self.0.clone()
    }
}

impl Rows<Training> {
    /// These rows and all earlier ones, back to the start of `first`.
    pub fn back_to(&self, first: &Self) -> Self {
        Self::new(first.0.start.min(self.0.start)..self.0.end)
    }
}

impl Rows<Validation> {
    /// The origins whose next `steps` rows all lie in this part.
    pub fn origins(&self, steps: usize) -> Range<usize> {
        let first = self.0.start.saturating_sub(1);
        first..self.0.end.saturating_sub(steps).max(first)
    }
}

/// One block of the test period, and the rows before it.
#[derive(Clone, Debug, PartialEq)]
pub struct Fold {
    /// The oldest rows.
    pub training: Rows<Training>,
    /// The rows just before the block.
    pub validation: Rows<Validation>,
    /// The block.
    pub test: Rows<Test>,
    first_of_all: usize,
    series_length: usize,
}

impl Fold {
    /// The training and validation rows together, to retrain on once the choice is made.
    pub fn before_test(&self) -> Rows<Training> {
        Rows::new(self.training.0.start..self.validation.0.end)
    }

    /// The rows that a forecast past the end of the series may learn from.
    pub fn all_rows(&self) -> Rows<Training> {
        Rows::new(self.first_of_all..self.series_length)
    }

    /// The origins whose first step lies in this block and whose last lies in the test period, so
    /// that the folds' origins follow one another without a gap.
    pub fn test_origins(&self, steps: usize) -> Range<usize> {
        let first = self.test.0.start - 1;
        first..(self.test.0.end - 1).min(self.series_length.saturating_sub(steps)).max(first)
    }

    /// This fold of a `calendar`, as it falls on a series that has some of its dates.
    pub fn on(&self, calendar: &[Date], dates: &[Date]) -> Self {
        let row =
            |at: usize| calendar.get(at).map_or(dates.len(), |date| dates.partition_point(|own| own < date));
        let part = |rows: &Range<usize>| row(rows.start)..row(rows.end);
        // A block goes by its origins' dates. An origin before a halt would otherwise be forecast by a
        // network that has learnt what other symbols did during it.
        let after_origin = |at: usize| (row(at - 1) + 1).min(dates.len());
        Self {
            training: Rows::new(part(&self.training.0)),
            validation: Rows::new(part(&self.validation.0)),
            test: Rows::new(after_origin(self.test.0.start)..after_origin(self.test.0.end)),
            first_of_all: row(self.first_of_all),
            series_length: dates.len(),
        }
    }
}

/// How many rows a part has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Size {
    /// This share of the observations, rounded down.
    Share(f64),
    /// This many.
    Count(usize),
}

impl Size {
    /// How many of so many `rows` that is.
    pub fn of(self, rows: usize) -> usize {
        match self {
            // 0.29 × 100 is a hair under 29 in binary.
            Self::Share(share) => (share * rows as f64 + 1e-7) as usize,
            Self::Count(count) => count,
        }
    }
}

/// Where the test period starts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TestPeriod {
    /// So many rows before the end.
    Last(Size),
    /// On this date, or the first after it.
    From(Date),
}

/// How a series is divided.
#[derive(Clone, Debug, PartialEq)]
pub struct Split {
    /// The rows before each test block. With a `window`, a share is of the window.
    pub validation: Size,
    /// The last rows.
    pub test: TestPeriod,
    /// The number of test blocks; at least 1.
    pub folds: usize,
    /// If set, only this many rows before each block are learned from.
    pub window: Option<usize>,
}

/// A series cannot be divided as asked.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub struct SplitError {
    /// The field of [`Split`] that is at fault.
    pub field: &'static str,
    /// What is wrong.
    pub cause: String,
    /// What would put it right.
    pub help: &'static str,
}

impl Split {
    /// The folds of a series with these `dates`, oldest first, for forecasts of `steps` steps.
    pub fn folds(&self, dates: &[Date], steps: usize) -> Result<Vec<Fold>, SplitError> {
        let fault = |field, cause, help| SplitError { field, cause, help };
        let rows = dates.len();
        let test = match self.test {
            TestPeriod::Last(size) => size.of(rows),
            TestPeriod::From(date) => {
                let first = first_row_from(dates, date);
                let first = first
                    .map_err(|cause| fault("test", cause, "give a share or a number of rows instead"))?;
                if first == 0 || first == rows {
                    let (oldest, newest) = (dates[0], dates[rows - 1]);
                    let cause =
                        format!("the test cannot start at {date}: the rows run from {oldest} to {newest}");
                    return Err(fault("test", cause, "give a date between those"));
                }
                rows - first
            }
        };
        if test / self.folds < steps && !(self.has_no_test() && self.folds == 1) {
            let cause = format!(
                "too few rows: the test period has {test} of the series' {rows}, and {} fold(s) of {steps} step(s) need {}",
                self.folds,
                self.folds.saturating_mul(steps)
            );
            return Err(fault(
                "test",
                cause,
                "use a longer series or test period, fewer folds or a shorter horizon",
            ));
        }
        let learnable = self.window.map_or(rows, |window| window.min(rows));
        let validation = self.validation.of(learnable);
        if validation == 0 && self.validation != Size::Count(0) {
            let cause = format!("too few rows: none of {rows} is for validation");
            return Err(fault("validation", cause, "use a longer series or more validation rows"));
        }
        if validation.saturating_add(test) >= rows {
            let cause = format!(
                "too few rows: {validation} for validation and {test} for the test leave none of {rows} to train on"
            );
            return Err(fault(
                "test",
                cause,
                "use a longer series, or make split.validation or split.test smaller",
            ));
        }
        if validation >= learnable {
            let cause =
                format!("{validation} validation rows leave none of the window's {learnable} to train on");
            return Err(fault("window", cause, "widen split.window or make split.validation smaller"));
        }
        let boundary = |fold: usize| rows - test + fold * test / self.folds;
        let fold = |fold| {
            let (start, end) = (boundary(fold), boundary(fold + 1));
            Fold {
                training: Rows::new(self.first_learned(start)..start - validation),
                validation: Rows::new(start - validation..start),
                test: Rows::new(start..end),
                first_of_all: self.first_learned(rows),
                series_length: rows,
            }
        };
        Ok((0..self.folds).map(fold).collect())
    }

    /// Whether it only forecasts past the end, and so gives no verdict.
    pub fn has_no_test(&self) -> bool {
        self.test == TestPeriod::Last(Size::Count(0))
    }

    fn first_learned(&self, end: usize) -> usize {
        self.window.map_or(0, |window| end.saturating_sub(window))
    }
}

/// The place of the first date on or after `bound`. Among dates an integer is a year. The error says why the
/// two cannot be compared.
pub fn first_row_from(dates: &[Date], bound: Date) -> Result<usize, String> {
    if let Some(Date::Row(_)) = dates.first() {
        let first = Date::Row(bound.row_number()?);
        return Ok(dates.partition_point(|date| *date < first));
    }
    let first = Some(*bound.period()?.start());
    Ok(dates.partition_point(|date| date.moment() < first))
}
