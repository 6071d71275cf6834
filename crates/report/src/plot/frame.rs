//! The two axes around a plot, with margins that fit their labels.

use plotters::style::text_anchor::HPos;

use super::axis::{Axis, Ruler, Units};
use super::canvas::{Canvas, Point, Stroke};
use super::palette::{FAINT, GREY, INK};
use super::ticks::Tick;
use super::type_size::{FONT, LINE, shortened};

/// Clear space at the edge of a figure.
pub(crate) const EDGE: f64 = 20.0;
const TICK: f64 = 10.0;
/// From an axis to its labels.
const GAP: f64 = 20.0;
/// Between two labels.
const SPACE: f64 = 16.0;
/// Below the plot: a line of labels and a line for the title.
pub(crate) const FOOT: f64 = GAP + 2.0 * LINE + EDGE;

pub(crate) struct Frame<'a> {
    axes: [&'a Axis<'a>; 2],
    width: f64,
    pub(crate) x: Ruler,
    pub(crate) y: Ruler,
}

impl<'a> Frame<'a> {
    /// Fits the axes to their values, across a figure of this width. `set_rows` comes next.
    pub(crate) fn new(axes: [&'a Axis<'a>; 2], [xs, ys]: [&[f64]; 2], width: f64) -> Self {
        let y = axes[1].ruler(ys, 8);
        let widest = |ticks: &[Tick]| ticks.iter().map(|(_, label)| label.width()).fold(0.0, f64::max);
        let title = if axes[1].title.is_empty() { 0.0 } else { LINE + TICK };
        let left = (EDGE + title + widest(&y.ticks) + GAP).round();
        let mut x = axes[0].ruler(xs, 8);
        x.ends = (left, width - 2.0 * EDGE);
        if let Units::Categories(names) = &axes[0].units {
            let slot = (x.ends.1 - left) / names.len() as f64;
            // A few names are all shown, shortened if need be. Of many, every so many are.
            if names.len() <= 8 {
                x.ticks.iter_mut().for_each(|(_, label)| label.text = shortened(&label.text, slot - SPACE));
            }
            let stride = ((widest(&x.ticks) + SPACE) / slot).ceil() as usize;
            x.ticks = x.ticks.into_iter().step_by(stride.max(1)).collect();
        }
        Self { axes, width, x, y }
    }

    /// Puts the plot between these heights on the page.
    pub(crate) fn set_rows(&mut self, top: f64, bottom: f64) {
        self.y.ends = if self.lists_rows() { (top, bottom) } else { (bottom, top) };
    }

    fn lists_rows(&self) -> bool {
        matches!(self.axes[1].units, Units::Categories(_))
    }

    pub(crate) fn place(&self, (x, y): Point) -> Point {
        (self.x.place(x), self.y.place(y))
    }

    pub(crate) fn top(&self) -> f64 {
        self.y.ends.0.min(self.y.ends.1)
    }

    pub(crate) fn bottom(&self) -> f64 {
        self.y.ends.0.max(self.y.ends.1)
    }

    pub(crate) fn draw_grid(&self, canvas: &mut Canvas) {
        for (value, _) in &self.y.ticks {
            let y = self.y.place(*value);
            canvas.line(&[(self.x.ends.0, y), (self.x.ends.1, y)], FAINT, Stroke::Hair);
        }
    }

    pub(crate) fn draw_axes(&self, canvas: &mut Canvas) {
        let ((left, right), top, bottom) = (self.x.ends, self.top(), self.bottom());
        // The axis and its ticks are one line, which doubles back at each tick.
        let mut outline = vec![(left, bottom)];
        let mut taken = f64::MIN;
        for (value, label) in &self.x.ticks {
            let (x, half) = (self.x.place(*value), label.width() / 2.0);
            let centre = x.min(self.width - half).max(half);
            if centre - half >= taken && (centre - x).abs() <= half / 2.0 {
                taken = centre + half + SPACE - 1.0;
                outline.extend([(x, bottom), (x, bottom + TICK), (x, bottom)]);
                canvas.label(label, (centre, bottom + GAP + FONT / 2.0), HPos::Center);
            }
        }
        outline.push((right, bottom));
        canvas.line(&outline, GREY, Stroke::Hair);

        let mut previous = f64::MIN;
        for (value, label) in &self.y.ticks {
            let y = self.y.place(*value);
            if (y - previous).abs() >= 1.1 * FONT {
                previous = y;
                canvas.label(label, (left - GAP, y), HPos::Right);
            }
        }

        let centre = left.midpoint(right);
        let title = shortened(&self.axes[0].title, 2.0 * (self.width - EDGE - centre));
        if !title.is_empty() {
            canvas.text(&title, (centre, bottom + FOOT - EDGE - FONT / 2.0), HPos::Center, INK);
        }
        let title = shortened(&self.axes[1].title, bottom - top + 2.0 * top.min(FOOT));
        if !title.is_empty() {
            canvas.upright_text(&title, (EDGE + FONT / 2.0, top.midpoint(bottom)));
        }
    }
}
