//! Layers of circles, each joined to all in the next.

use plotters::style::WHITE;
use plotters::style::text_anchor::HPos;

use super::canvas::{Canvas, Point, Stroke, WIDTH, document};
use super::frame::EDGE;
use super::palette::{GREY, INK, tint};
use super::type_size::{LINE, shortened, width};
use crate::Error;

/// Of more units, or layers, the first few and the last are drawn, with dots between.
const MOST_UNITS: usize = 10;
const MOST_TIERS: usize = 5;
const RADIUS: f64 = 24.0;
/// From one unit to the next.
const PITCH: f64 = 76.0;
/// The room for a name beside a unit.
const WIDEST_NAME: f64 = 380.0;

/// One layer.
pub(crate) struct Tier {
    pub(crate) units: usize,
    /// For the first and the last layer, a name for each unit.
    pub(crate) names: Vec<String>,
    /// Two lines, set below it.
    pub(crate) caption: [String; 2],
}

/// At least two layers, from left to right.
pub(crate) struct Diagram(pub(crate) Vec<Tier>);

/// Which of `count` things stand in at most `most` places; none where the dots go.
fn shown(count: usize, most: usize) -> Vec<Option<usize>> {
    match count <= most {
        true => (0..count).map(Some).collect(),
        false => (0..most - 2).map(Some).chain([None, Some(count - 1)]).collect(),
    }
}

fn ellipsis(canvas: &mut Canvas, (x, y): Point, (across, down): Point) {
    [-16.0, 0.0, 16.0].into_iter().for_each(|step| canvas.disc((x + across * step, y + down * step), 4, INK));
}

impl Diagram {
    pub(crate) fn svg(&self, title: &str) -> Result<String, Error> {
        let Self(tiers) = self;
        let margin = |tier: &Tier| {
            let names = tier.names.iter().map(|name| width(name).min(WIDEST_NAME) + 2.0 * RADIUS);
            EDGE + names.chain(tier.caption.iter().map(|line| width(line) / 2.0)).fold(0.0, f64::max)
        };
        let (left, right) = (margin(&tiers[0]), WIDTH - margin(&tiers[tiers.len() - 1]));
        let columns = shown(tiers.len(), MOST_TIERS);
        let height =
            PITCH * tiers.iter().map(|tier| tier.units.min(MOST_UNITS)).max().unwrap_or(1).max(3) as f64;
        let (spacing, middle) = ((right - left) / (columns.len() - 1) as f64, EDGE + height / 2.0);
        let places = |column: usize| {
            let units = columns[column].map_or(Vec::new(), |tier| shown(tiers[tier].units, MOST_UNITS));
            let top = middle - PITCH * (units.len() as f64 - 1.0) / 2.0;
            let place = |(row, unit)| (unit, (left + spacing * column as f64, top + PITCH * row as f64));
            Vec::from_iter(units.into_iter().enumerate().map(place))
        };
        let circles = |column| places(column).into_iter().filter_map(|(unit, place)| Some((unit?, place)));
        document((WIDTH, height + 2.0 * (EDGE + LINE) + RADIUS), title, |canvas| {
            for column in 1..columns.len() {
                for (_, to) in circles(column) {
                    circles(column - 1)
                        .for_each(|(_, from)| canvas.line(&[from, to], tint(GREY, 0.8), Stroke::Hair));
                }
            }
            for (column, tier) in columns.iter().enumerate() {
                let x = left + spacing * column as f64;
                let Some(tier) = tier.map(|tier| &tiers[tier]) else {
                    ellipsis(canvas, (x, middle), (1.0, 0.0));
                    continue;
                };
                for (unit, (x, y)) in places(column) {
                    let Some(unit) = unit else {
                        ellipsis(canvas, (x, y), (0.0, 1.0));
                        continue;
                    };
                    canvas.disc((x, y), RADIUS as u32, INK);
                    canvas.disc((x, y), RADIUS as u32 - 3, WHITE);
                    let (way, side) = if column == 0 { (-1.0, HPos::Right) } else { (1.0, HPos::Left) };
                    if let Some(name) = tier.names.get(unit) {
                        canvas.text(&shortened(name, WIDEST_NAME), (x + way * 1.7 * RADIUS, y), side, INK);
                    }
                }
                for (line, text) in (1..).zip(&tier.caption) {
                    let y = EDGE + height + LINE * f64::from(line) - RADIUS / 2.0;
                    canvas.text(&shortened(text, spacing), (x, y), HPos::Center, INK);
                }
            }
        })
    }
}
