//! Layers on two axes, under a legend that can hide none of them.

use plotters::style::text_anchor::HPos;

use super::axis::{Axis, Scale, Units};
use super::canvas::{Point, WIDTH, document};
use super::frame::{EDGE, FOOT, Frame};
use super::layer::{Layer, SAMPLE, Shape};
use super::palette::INK;
use super::ticks::drawable;
use super::type_size::{FONT, LINE, shortened, width};
use crate::Error;

/// The height of a plot, without its legend and labels.
const HEIGHT: f64 = 700.0;
/// The height of one named row.
const ROW: f64 = 62.0;
/// From a sample to its label, and from the label to the next sample.
const LEGEND_GAPS: (f64, f64) = (14.0, 36.0);

pub(crate) struct Chart<'a> {
    x: Axis<'a>,
    y: Axis<'a>,
    layers: Vec<Layer>,
    heading: String,
    /// The figure's width and the plot's height.
    size: Point,
}

impl<'a> Chart<'a> {
    pub(crate) fn new(x: Axis<'a>, y: Axis<'a>) -> Self {
        let height = match &y.units {
            Units::Categories(names) => (ROW * names.len() as f64).clamp(2.0 * ROW, 3.0 * HEIGHT),
            _ => HEIGHT,
        };
        Self { x, y, layers: Vec::new(), heading: String::new(), size: (WIDTH, height) }
    }

    /// For axes in the same units.
    pub(crate) fn square(self) -> Self {
        Self { size: (1250.0, 1000.0), ..self }
    }

    pub(crate) fn with_y_units(self, units: Units<'a>) -> Self {
        Self::new(self.x, Axis { units, ..self.y }).with(self.layers)
    }

    /// Adds layers. Later ones are drawn over earlier ones.
    pub(crate) fn with(mut self, layers: impl IntoIterator<Item = Layer>) -> Self {
        self.layers.extend(layers.into_iter().filter(|layer| match layer.shape {
            Shape::Period(..) | Shape::Level(_) | Shape::Upright(_) | Shape::Nothing => true,
            _ => has_data(layer),
        }));
        self
    }

    /// Whether there is nothing to see but axes and guides.
    pub(crate) fn is_empty(&self) -> bool {
        !self.layers.iter().any(has_data)
    }

    pub(crate) fn svg(&self, title: &str) -> Result<String, Error> {
        let (xs, ys): (Vec<f64>, Vec<f64>) = self.layers.iter().flat_map(Layer::reach).unzip();
        let mut frame = Frame::new([&self.x, &self.y], [&xs, &ys], self.size.0);
        let heading = if self.heading.is_empty() { 0.0 } else { 1.2 * LINE };
        let legend = self.legend((frame.x.ends.0, EDGE + heading + FONT / 2.0));
        let top = legend.last().map_or(2.0 * EDGE + heading, |(_, _, (_, y))| y + LINE);
        frame.set_rows(top, top + self.size.1);

        document((self.size.0, frame.bottom() + FOOT), title, |canvas| {
            if !self.heading.is_empty() {
                let text = shortened(&self.heading, self.size.0 - EDGE - frame.x.ends.0);
                canvas.text(&text, (frame.x.ends.0, EDGE + FONT / 2.0), HPos::Left, INK);
            }
            for (layer, label, (x, y)) in &legend {
                layer.draw_sample(canvas, (*x, *y));
                canvas.text(label, (x + SAMPLE + LEGEND_GAPS.0, *y), HPos::Left, INK);
            }
            let (backgrounds, data): (Vec<_>, Vec<_>) =
                self.layers.iter().partition(|layer| matches!(layer.shape, Shape::Period(..)));
            if backgrounds.is_empty() {
                frame.draw_grid(canvas);
            }
            for layer in backgrounds.into_iter().chain(data) {
                layer.draw(canvas, &frame);
            }
            frame.draw_axes(canvas);
        })
    }

    /// Each distinct label and where it goes: on one line if they fit, and else in columns.
    fn legend(&self, (left, top): Point) -> Vec<(&Layer, String, Point)> {
        let room = self.size.0 - EDGE - left + LEGEND_GAPS.1;
        let around = SAMPLE + LEGEND_GAPS.0 + LEGEND_GAPS.1;
        let mut named: Vec<&Layer> = Vec::new();
        for layer in &self.layers {
            if !layer.label.is_empty() && named.iter().all(|earlier| earlier.label != layer.label) {
                named.push(layer);
            }
        }
        let labels: Vec<String> = named.iter().map(|layer| shortened(&layer.label, room - around)).collect();
        let column_widths = |columns: usize| -> Vec<f64> {
            let widest =
                |column| labels.iter().skip(column).step_by(columns).map(|l| width(l)).fold(0.0, f64::max);
            (0..columns).map(|column| around + widest(column)).collect()
        };
        let fits = |columns: &usize| column_widths(*columns).iter().sum::<f64>() <= room;
        let columns = (1..=labels.len().min(8)).rev().find(fits).unwrap_or(1);
        let widths = column_widths(columns);
        let place = |at: usize| {
            (left + widths[..at % columns].iter().sum::<f64>(), top + LINE * (at / columns) as f64)
        };
        named
            .into_iter()
            .zip(labels)
            .enumerate()
            .map(|(at, (layer, label))| (layer, label, place(at)))
            .collect()
    }
}

fn has_data(layer: &Layer) -> bool {
    layer.reach().iter().any(|&(x, y)| drawable(x) && drawable(y))
}

/// An SVG chart of named lines, each a list of `(x, y)` in rising `x`. `scale` is that of `y`.
/// A value that is not finite leaves a gap.
///
/// ```
/// use report::{Scale, line_figure};
///
/// let gap = vec![(0.0, 0.0), (1.0, 2e-16), (2.0, 7e-15)];
/// let svg = line_figure("Gap to autodiff", "Epoch", "Gap", &[("f64".into(), gap)], Scale::Log)?;
/// assert!(svg.starts_with("<svg"));
/// # Ok::<(), report::Error>(())
/// ```
pub fn line_figure(
    title: &str,
    x_label: &str,
    y_label: &str,
    lines: &[(String, Vec<(f64, f64)>)],
    scale: Scale,
) -> Result<String, Error> {
    let whole = lines.iter().flat_map(|(_, points)| points).all(|(x, _)| x.fract() == 0.0);
    let x = Axis::new(x_label, if whole { Units::Counts } else { Units::Numbers(Scale::Linear) });
    let layers =
        lines.iter().enumerate().map(|(at, (label, points))| Layer::series(at, label, points.clone()));
    let chart = Chart::new(x, Axis::new(y_label, Units::Numbers(scale))).with(layers);
    Chart { heading: title.to_owned(), ..chart }.svg(title)
}
