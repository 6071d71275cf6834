//! The augmented Dickey-Fuller test: `Δyₜ = c + γ yₜ₋₁ + Σᵢ βᵢ Δyₜ₋ᵢ`, where a unit root has `γ = 0`.

use crate::diebold_mariano::TestResult;
use crate::distributions::normal_tail;

/// The test, with a constant and no trend.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UnitRoot {
    /// The t-ratio of `γ`; a small p-value says that the series is stationary.
    pub test: TestResult,
    /// The lagged changes, as Akaike's criterion chose them.
    pub lags: usize,
}

/// Of a standardised series of at least 20 values. None if it follows its own past exactly.
pub(crate) fn dickey_fuller(levels: &[f64]) -> Option<UnitRoot> {
    let changes = Vec::from_iter(levels.windows(2).map(|pair| pair[1] - pair[0]));
    // Schwert's rule.
    let most =
        ((12.0 * (levels.len() as f64 / 100.0).sqrt().sqrt()).ceil() as usize).min(levels.len() / 2 - 2);

    // All candidates are judged on the same rows, and each adds one column to the one before.
    let (sums, rows) = (Sums::new(levels, &changes, most), (changes.len() - most) as f64);
    let order = Vec::from_iter([Term::Constant, Term::Level].into_iter().chain((1..=most).map(Term::Change)));
    let (explained, total) = sums.explained(&order);
    let (mut squares, mut best) = (total, None::<(f64, usize)>);
    for (columns, part) in (1..).zip(explained) {
        squares -= part * part;
        if squares <= COLLINEAR * total {
            return None;
        }
        let akaike = rows * libm::log(squares) + 2.0 * columns as f64;
        if columns >= 2 && best.is_none_or(|(least, _)| akaike < least) {
            best = Some((akaike, columns - 2));
        }
    }

    let lags = best?.1;
    let order =
        Vec::from_iter([Term::Constant].into_iter().chain((1..=lags).map(Term::Change)).chain([Term::Level]));
    let (explained, total) = Sums::new(levels, &changes, lags).explained(&order);
    let squares = total - explained.iter().map(|part| part * part).sum::<f64>();
    let statistic = explained.get(lags + 1)? / (squares / (changes.len() - lags - order.len()) as f64).sqrt();
    Some(UnitRoot { test: TestResult { statistic, p_value: mackinnon(statistic) }, lags })
}

/// A column with less than this share of its own is a sum of the others.
const COLLINEAR: f64 = 1e-11;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Term {
    Constant,
    Level,
    /// So many rows back; 0 is what is explained.
    Change(usize),
}

/// The sums of products of the regression's columns.
struct Sums<'a> {
    levels: &'a [f64],
    changes: &'a [f64],
    first: usize,
    /// `[gap][i]` is that of the changes `i` and `i + gap` rows back.
    lagged: Vec<Vec<f64>>,
}

impl<'a> Sums<'a> {
    /// Each sum of lagged changes is its neighbour's, moved by a row, so time grows with the lags and not their square.
    fn new(levels: &'a [f64], changes: &'a [f64], lags: usize) -> Self {
        let end = changes.len();
        let diagonal = |gap: usize| {
            let product = |row: usize| changes[row] * changes[row - gap];
            let mut sums = vec![(lags..end).map(product).sum()];
            (1..=lags - gap)
                .for_each(|back| sums.push(sums[back - 1] + product(lags - back) - product(end - back)));
            sums
        };
        Self { levels, changes, first: lags, lagged: (0..=lags).map(diagonal).collect() }
    }

    fn get(&self, one: Term, other: Term) -> f64 {
        let at = |term, row: usize| match term {
            Term::Constant => 1.0,
            Term::Level => self.levels[row],
            Term::Change(back) => self.changes[row - back],
        };
        match (one.min(other), one.max(other)) {
            (Term::Change(near), Term::Change(far)) => self.lagged[far - near][near],
            _ => (self.first..self.changes.len()).map(|row| at(one, row) * at(other, row)).sum(),
        }
    }

    /// By Cholesky's factors: the root of what each of `terms` explains beyond those before it, as far as they are
    /// independent. With it comes the sum of squares to be explained.
    fn explained(&self, terms: &[Term]) -> (Vec<f64>, f64) {
        let mut factor = Vec::<Vec<f64>>::new();
        let solved = |factor: &[Vec<f64>], term: Term| {
            let mut row = Vec::<f64>::new();
            for (earlier, &other) in factor.iter().zip(terms) {
                let known: f64 = row.iter().zip(earlier).map(|(a, b)| a * b).sum();
                row.push((self.get(term, other) - known) / earlier[row.len()]);
            }
            row
        };
        for &term in terms {
            let (mut row, whole) = (solved(&factor, term), self.get(term, term));
            let own = whole - row.iter().map(|part| part * part).sum::<f64>();
            if own <= COLLINEAR * whole {
                break;
            }
            row.push(own.sqrt());
            factor.push(row);
        }
        (solved(&factor, Term::Change(0)), self.get(Term::Change(0), Term::Change(0)))
    }
}

/// MacKinnon's (1994) approximation of the p-value.
fn mackinnon(t: f64) -> f64 {
    match t {
        ..-18.83 => 0.0,
        ..=-1.61 => normal_tail(-(2.1659 + t * (1.4412 + t * 0.038269))),
        ..=2.74 => normal_tail(-(1.7339 + t * (0.93202 + t * (-0.12745 + t * -0.010368)))),
        _ => 1.0,
    }
}
