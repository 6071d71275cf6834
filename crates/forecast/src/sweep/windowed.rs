//! Some rows of a pool's series as one regression problem.

use std::borrow::Cow;

use bp::{Job, Network, Samples};
use features::{Domain, Features, Fold, Rows, Training, Windows};
use skill::moments::extent;

use crate::{
    model::Member,
    plan::Pool,
    regressor::{Preprocessor, Problem},
    spec::Recipe,
};

/// A plain network on levels still follows this share of its range beyond either end.
const OVERHANG: f64 = 0.01;

/// Which of a fold's rows are learnt from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Span {
    /// The training rows, stopping early on the validation rows.
    Trials,
    /// Both of those.
    BeforeTest,
    /// Up to the last row.
    All,
}

impl Span {
    fn of(self, fold: &Fold) -> Rows<Training> {
        match self {
            Self::Trials => fold.training.clone(),
            Self::BeforeTest => fold.before_test(),
            Self::All => fold.all_rows(),
        }
    }
}

/// The windows that some features make of a span, prepared by a recipe.
pub(crate) struct Windowed<'a> {
    features: &'a Features,
    pub(crate) problem: Problem,
    /// Tells these rows from any others of the pool.
    pub(super) name: String,
    range: Option<(f64, f64)>,
    domain: Domain,
}

impl<'a> Windowed<'a> {
    /// For `config`, and any other of its family. None without a complete window. Retraining follows a `trial`.
    pub(crate) fn new(
        pool: &'a Pool,
        config: usize,
        fold: usize,
        span: Span,
        trial: Option<&Preprocessor>,
    ) -> Option<Self> {
        let mut rows =
            Self::of(pool, pool.features(config), pool.config(config).recipe, (fold, span), trial)?;
        rows.name = format!("{config}-{fold}-{span:?}");
        rows.range = rows.range.filter(|_| pool.config(config).is_bounded());
        Some(rows)
    }

    pub(crate) fn of(
        pool: &'a Pool,
        features: &'a Features,
        recipe: Recipe,
        (fold, span): (usize, Span),
        trial: Option<&Preprocessor>,
    ) -> Option<Self> {
        let gather = |rows_of: &dyn Fn(&[Fold]) -> Rows<Training>| {
            let count = pool.symbols.iter().map(|symbol| rows_of(&symbol.folds).range().len()).sum();
            let (mut training, mut domain) = (Windows::with_capacity(features, count), Domain::default());
            let mut validation = Windows::with_capacity(features, 0);
            for symbol in &pool.symbols {
                let (own, rows) = (&symbol.folds[fold], rows_of(&symbol.folds));
                let inputs = pool.inputs(features, symbol).without_shocks(&own.training, &rows);
                inputs.add_training(&rows, &mut training);
                domain.extend(&inputs, &rows);
                if span == Span::Trials && pool.design.grid().stops_early() {
                    inputs.add_validation(&own.validation, &mut validation);
                }
            }
            (training, validation, domain)
        };
        let (training, validation, domain) = match gather(&|folds| span.of(&folds[fold])) {
            // Missing inputs can leave a sliding window with too few; the first fold's rows are known to hold enough.
            (training, ..) if Pool::are_too_few(features, training.whole_count()) => {
                gather(&|folds| span.of(&folds[fold]).back_to(&folds[0].training))
            }
            enough => enough,
        };
        let range = extent(training.targets.iter().copied());
        let range =
            range.map(|(least, most)| (least - OVERHANG * (most - least), most + OVERHANG * (most - least)));
        let problem = Problem::new(recipe, pool.design.spec().seed, trial, training, Some(validation))?;
        Some(Self { features, problem, name: String::new(), range, domain })
    }

    /// `networks` were trained here.
    pub(crate) fn member(self, networks: Vec<Network>) -> Member {
        let Self { features, problem, range, domain, .. } = self;
        Member {
            features: features.clone(),
            preprocessor: problem.preprocessor,
            range,
            domain: Some(domain),
            networks,
        }
    }
}

impl Pool<'_> {
    /// The first repeat of one of [`Self::configs`] before any search, and the whole, scaled samples of the last fold's
    /// training rows: what a check of the trainer needs. None if those rows hold no complete window.
    pub fn first_job(&self, config: usize) -> Option<(Job, Samples)> {
        let problem = Windowed::new(self, config, self.folds.len() - 1, Span::Trials, None)?.problem;
        let job = problem.drawn(self.config(config), self.design.spec().seed, 0);
        let whole = match problem.training.without_gaps() {
            Cow::Owned(whole) => whole,
            Cow::Borrowed(_) => problem.training,
        };
        Some((job, whole))
    }
}
