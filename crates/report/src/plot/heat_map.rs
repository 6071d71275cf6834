//! A grid of errors as colours, the lowest darkest.

use plotters::style::WHITE;
use plotters::style::text_anchor::HPos;
use skill::moments::extent;

use super::axis::{Axis, Units};
use super::canvas::{Canvas, Point, Stroke, WIDTH, document};
use super::frame::{EDGE, FOOT, Frame};
use super::palette::{FAINT, INK, VERMILION, ramp};
use super::type_size::{FONT, LINE, Label, width};
use crate::Error;
use crate::number::{self, DIGITS};

/// The height of the grid, unless its rows would be too thin or too tall.
const HEIGHT: f64 = 640.0;

/// What is known of one cell.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Heat {
    /// Not in the grid.
    Untried,
    /// Every network diverged.
    Diverged,
    Error(f64),
}

impl Heat {
    fn error(self) -> Option<f64> {
        if let Self::Error(error) = self { Some(error) } else { None }
    }
}

/// The words along one side of the map.
pub(crate) struct Headings {
    pub(crate) title: String,
    pub(crate) labels: Vec<String>,
}

pub(crate) struct HeatMap {
    pub(crate) columns: Headings,
    pub(crate) rows: Headings,
    /// Row by row.
    pub(crate) cells: Vec<Heat>,
    /// What the colour measures.
    pub(crate) measure: String,
}

/// The errors at the two ends of the colour scale, and the largest of all.
struct Colours {
    best: f64,
    palest: f64,
    worst: f64,
}

impl Colours {
    /// The scale ends soon after the median, or one bad cell would leave all others one colour.
    fn of(errors: &[f64]) -> Self {
        let (best, worst) = extent(errors.iter().copied()).unwrap_or_default();
        let median = number::median(errors.iter().copied()).unwrap_or_default();
        let palest = if median > best { worst.min(best + 4.0 * (median - best)) } else { worst };
        Self { best, palest, worst }
    }

    fn share(&self, error: f64) -> f64 {
        if error > self.best { (error - self.best) / (self.palest - self.best) } else { 0.0 }
    }

    fn write(&self, error: f64, digits: i32) -> String {
        if error < 10.0 * self.best {
            number::like(error, self.best, digits)
        } else {
            number::significant(error, 3)
        }
    }
}

impl HeatMap {
    pub(crate) fn svg(&self, title: &str) -> Result<String, Error> {
        let axis =
            |Headings { title, labels }: &Headings| Axis::new(title, Units::Categories(labels.clone()));
        let (x, y) = (axis(&self.columns), axis(&self.rows));
        let mut frame = Frame::new([&x, &y], [&[], &[]], WIDTH);
        let (columns, rows) = (self.columns.labels.len(), self.rows.labels.len() as f64);
        let top = EDGE + FONT / 2.0 + LINE;
        frame.set_rows(top, top + rows * (HEIGHT / rows).clamp(LINE, 130.0).round());

        let errors: Vec<f64> = self.cells.iter().filter_map(|cell| cell.error()).collect();
        let colours = Colours::of(&errors);
        let room = frame.x.place(1.0) - frame.x.place(0.0) - 8.0;
        let fits = |error: f64, digits| Label::number(&colours.write(error, digits)).width() <= room;
        let digits = [DIGITS, DIGITS - 1].into_iter().find(|&digits| fits(colours.best, digits));
        let corner = |at: usize, offset: f64| {
            frame.place(((at % columns) as f64 + offset, (at / columns) as f64 + offset))
        };

        document((WIDTH, frame.bottom() + FOOT), title, |canvas| {
            self.draw_key(canvas, &colours, frame.x.ends.1);
            for (at, cell) in self.cells.iter().enumerate() {
                let ((left, top), (right, bottom)) = (corner(at, -0.5), corner(at, 0.5));
                let (fill, text, ink) = match *cell {
                    Heat::Untried => continue,
                    Heat::Diverged => (FAINT, Some("×".to_owned()), INK),
                    Heat::Error(error) => {
                        let text = digits.map(|digits| number::typeset(&colours.write(error, digits)));
                        let share = colours.share(error);
                        (
                            ramp(share),
                            text.filter(|text| width(text) <= room),
                            if share < 0.27 { WHITE } else { INK },
                        )
                    }
                };
                canvas.rectangle((left + 1.0, top + 1.0), (right - 1.0, bottom - 1.0), fill);
                if let Some(text) = text {
                    canvas.text(&text, corner(at, 0.0), HPos::Center, ink);
                }
            }
            frame.draw_axes(canvas);
            if let Some(at) = self.cells.iter().position(|&cell| cell == Heat::Error(colours.best)) {
                outline(canvas, corner(at, -0.5), corner(at, 0.5));
            }
        })
    }

    /// The colour scale, above the grid and ending at `right`.
    fn draw_key(&self, canvas: &mut Canvas, colours: &Colours, right: f64) {
        const SHADES: u8 = 12;
        const SHADE_WIDTH: f64 = 30.0;
        let y = EDGE + FONT / 2.0;
        let beyond = if colours.worst > colours.palest { "≥ " } else { "" };
        let palest = beyond.to_owned() + &number::typeset(&colours.write(colours.palest, DIGITS));
        let end = right - width(&palest) - EDGE;
        let start = end - f64::from(SHADES) * SHADE_WIDTH;
        for shade in (0..SHADES).map(f64::from) {
            let colour = ramp(shade / f64::from(SHADES - 1));
            canvas.rectangle((start + shade * SHADE_WIDTH, y - 14.0), (end, y + 14.0), colour);
        }
        let best = number::typeset(&colours.write(colours.best, DIGITS));
        canvas.text(&self.measure, (start - width(&best) - 3.0 * EDGE, y), HPos::Right, INK);
        canvas.text(&best, (start - EDGE, y), HPos::Right, INK);
        canvas.text(&palest, (end + EDGE, y), HPos::Left, INK);
    }
}

fn outline(canvas: &mut Canvas, (left, top): Point, (right, bottom): Point) {
    let ring = |inset: f64| {
        let (left, top, right, bottom) = (left + inset, top + inset, right - inset, bottom - inset);
        [(left, top), (right, top), (right, bottom), (left, bottom), (left, top), (right, top)]
    };
    canvas.line(&ring(4.0), WHITE, Stroke::Bold);
    canvas.line(&ring(0.0), VERMILION, Stroke::Bold);
}
