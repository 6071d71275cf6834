//! The grid, seen along two of its keys.

use std::collections::BTreeMap;

use forecast::{Key, TestedConfig};
use skill::moments::extent;
use words::say;

use super::levels::Level;
use super::subject::Subject;
use crate::block::{Block, Caption, Drawing};
use crate::names;
use crate::plot::{Headings, Heat, HeatMap};

/// With more values than this, neighbours share a cell.
const MOST_COLUMNS: usize = 20;
const MOST_ROWS: usize = 12;

/// A swept key along one side of the map.
struct Side<'a> {
    key: Key,
    levels: Vec<Level<'a>>,
}

impl Side<'_> {
    /// How much the choice of this key's value matters: the spread of its values' best errors.
    fn effect(&self) -> f64 {
        extent(self.levels.iter().filter_map(Level::best_error)).map_or(0.0, |(low, high)| high - low)
    }

    /// Its headings, and the cell of each configuration by its number.
    fn lay_out(&self, subject: Subject<'_>, most: usize) -> (Headings, BTreeMap<usize, usize>) {
        let (mut labels, mut cells) = (Vec::new(), BTreeMap::new());
        for shared in self.levels.chunks(self.levels.len().div_ceil(most)) {
            let configs = shared.iter().flat_map(|level| &level.outcomes);
            cells.extend(configs.map(|outcome| (outcome.config, labels.len())));
            labels.push(match shared {
                [first, .., last] => format!("{}–{}", first.label, last.label),
                _ => shared[0].label.clone(),
            });
        }
        (Headings { title: names::key(self.key, subject.language), labels }, cells)
    }
}

pub(super) fn heat_map(subject: Subject<'_>) -> Option<Block<'_>> {
    let language = subject.language;
    subject.comparable().next()?.outcome.validation_rmse?;
    let mut sides: Vec<Side> =
        subject.varied().iter().map(|&key| Side { key, levels: subject.levels(key) }).collect();
    sides.sort_by(|a, b| b.effect().total_cmp(&a.effect()));
    let hides_keys = sides.len() > 2;
    sides.truncate(2);
    // Numbers are short, so they go across, and words get the room of the left margin.
    sides.sort_by_key(|side| {
        let labels = || side.levels.iter().map(|level| &level.label);
        let words = labels().all(|label| !label.starts_with(|c: char| c.is_ascii_digit()));
        (side.key != Key::Hidden, words, labels().map(String::len).sum::<usize>())
    });

    let (columns, column_of) = sides.first()?.lay_out(subject, MOST_COLUMNS);
    let (rows, row_of) = match sides.get(1) {
        Some(side) => side.lay_out(subject, MOST_ROWS),
        None => (Headings { title: String::new(), labels: vec![String::new()] }, BTreeMap::new()),
    };
    let width = columns.labels.len();
    let mut cells = vec![Heat::Untried; width * rows.labels.len()];
    let mut shared = false;
    for TestedConfig { outcome, .. } in subject.comparable() {
        let cell = &mut cells[row_of.get(&outcome.config).unwrap_or(&0) * width + column_of[&outcome.config]];
        match cell {
            Heat::Untried => *cell = outcome.validation_rmse.map_or(Heat::Diverged, Heat::Error),
            _ => shared = true,
        }
    }

    let note = language.paragraph([
        say!(
            language,
            "Darker is better, and the lowest error is outlined.",
            "颜色越深误差越小，方框标出最小值。"
        ),
        say_if(hides_keys, say!(language, "These two settings matter most.", "图中为影响最大的两个参数。")),
        say_if(
            shared,
            say!(language, "A cell shows the best of its configurations.", "每格取其所含配置中的最优者。"),
        ),
        say_if(cells.contains(&Heat::Diverged), say!(language, "× marks divergence.", "× 表示训练发散。")),
        subject.scope(),
    ]);
    let caption =
        Caption::new("heat_map", say!(language, "Validation error over the grid", "参数网格上的验证误差"));
    let map = HeatMap { columns, rows, cells, measure: names::validation_rmse(language) };
    Some(Block::Figure(caption.note(note), Drawing::HeatMap(map)))
}

fn say_if(applies: bool, sentence: String) -> String {
    if applies { sentence } else { String::new() }
}
