//! What is judged over all symbols together, gathered as each is concluded.

use std::sync::Mutex;

use features::{Date, Series};
use skill::{Book, PanelLosses, PanelScores, Trading};

use crate::{cache::locked, conclude::Judged, note::Note, plan::Pool, spec::Spec};

const SECONDS_A_YEAR: f64 = 365.25 * 86_400.0;

#[derive(Default)]
pub(crate) struct Overall {
    losses: Mutex<PanelLosses<Date>>,
    book: Mutex<Book<Date>>,
}

impl Overall {
    /// Adds the symbol at this place in `pool`, unless its values hold the future.
    pub(crate) fn add(&self, pool: &Pool, at: usize, judged: &Judged, is_panel: bool) {
        let (symbol, Judged { choice, linear, benchmarks, notes, .. }) = (&pool.symbols[at], judged);
        let Series { dates, values, .. } = symbol.series;
        if notes.iter().any(|note| matches!(note, Note::Interpolated(_))) {
            return;
        }
        if is_panel {
            let rivals = Vec::from_iter(symbol.rivals.iter().map(|(_, forecasts)| forecasts));
            locked(&self.losses).add(dates, values, benchmarks, &choice.forecasts, linear.as_ref(), &rivals);
        }
        if pool.design.spec().trading_cost.is_some() {
            let opens = symbol.series.column(Spec::OPENS).unwrap_or_default();
            locked(&self.book).add(pool.position + at, dates, values, opens, &choice.forecasts);
        }
    }

    pub(crate) fn finish(self, trading_cost: Option<f64>) -> (Option<PanelScores>, Option<Trading<Date>>) {
        let years = |first: Date, last: Date| {
            Some((last.moment()? - first.moment()?).as_seconds_f64() / SECONDS_A_YEAR)
        };
        let book = std::mem::take(&mut *locked(&self.book));
        (locked(&self.losses).scores(), trading_cost.and_then(|cost| book.settle(cost, years)))
    }
}
