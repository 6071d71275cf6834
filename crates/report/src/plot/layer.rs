//! The things that a chart is made of, and how each is drawn in the plot and in the legend.

use plotters::style::RGBColor;

use super::canvas::{Canvas, Marker, Point, Stroke};
use super::frame::Frame;
use super::palette::{INK, SERIES, tint};
use super::thin;

/// The width of a layer's sample in the legend.
pub(crate) const SAMPLE: f64 = 60.0;
/// A line with more points has markers on only some of them.
const MOST_MARKERS: usize = 24;
const MARKER_SPACING: f64 = 320.0;

/// A shape in the coordinates of the data. Values that are not finite are left out.
pub(crate) enum Shape {
    Line(Vec<Point>, Stroke),
    /// A line with markers. They start at this share of their spacing, so that lines take turns.
    MarkedLine(Vec<Point>, Marker, f64),
    Dots(Vec<Point>, Marker),
    /// Any number of dots, darker where they crowd.
    Cloud(Vec<Point>),
    /// At each x, from a lower to an upper y.
    Band(Vec<(f64, f64, f64)>),
    /// Rectangles, by two opposite corners.
    Boxes(Vec<[Point; 2]>),
    /// The background between two values of x.
    Period(f64, f64),
    /// A dashed line across the plot at this y.
    Level(f64),
    /// A dashed line up the plot at this x.
    Upright(f64),
    /// Words in the legend alone.
    Nothing,
}

pub(crate) struct Layer {
    /// Its name in the legend; empty for none.
    pub(crate) label: String,
    pub(crate) colour: RGBColor,
    pub(crate) shape: Shape,
}

impl Layer {
    pub(crate) fn new(label: impl Into<String>, colour: RGBColor, shape: Shape) -> Self {
        Self { label: label.into(), colour, shape }
    }

    /// One of several lines side by side, with the colour and marker of its position.
    pub(crate) fn series(position: usize, label: impl Into<String>, points: Vec<Point>) -> Self {
        let markers = [Marker::Circle, Marker::Square, Marker::Triangle, Marker::Diamond, Marker::Ring];
        let marker = markers[position % markers.len()];
        let start = (position * 5 % SERIES.len()) as f64 / SERIES.len() as f64;
        Self::new(label, SERIES[position % SERIES.len()], Shape::MarkedLine(points, marker, start))
    }

    pub(crate) fn remark(text: String) -> Self {
        Self::new(text, INK, Shape::Nothing)
    }

    /// The points that the axes must hold; NaN for a coordinate that the shape does not have.
    pub(crate) fn reach(&self) -> Vec<Point> {
        match &self.shape {
            Shape::Line(points, _)
            | Shape::MarkedLine(points, ..)
            | Shape::Dots(points, _)
            | Shape::Cloud(points) => points.clone(),
            Shape::Band(slices) => slices.iter().flat_map(|&(x, low, high)| [(x, low), (x, high)]).collect(),
            Shape::Boxes(boxes) => boxes.concat(),
            Shape::Period(from, to) => vec![(*from, f64::NAN), (*to, f64::NAN)],
            Shape::Level(y) => vec![(f64::NAN, *y)],
            Shape::Upright(x) => vec![(*x, f64::NAN)],
            Shape::Nothing => Vec::new(),
        }
    }

    pub(crate) fn draw(&self, canvas: &mut Canvas, frame: &Frame) {
        let colour = self.colour;
        let placed = |points: &[Point]| points.iter().map(|&point| frame.place(point)).collect::<Vec<_>>();
        let visible = |points: &[Point]| {
            placed(points).into_iter().filter(|(x, y)| x.is_finite() && y.is_finite()).collect::<Vec<_>>()
        };
        match &self.shape {
            Shape::Line(points, stroke) => draw_line(canvas, &placed(points), colour, *stroke),
            Shape::MarkedLine(points, marker, start) => {
                draw_line(canvas, &placed(points), colour, Stroke::Thin);
                let points = visible(points);
                let turn = |x: f64| (x / MARKER_SPACING - start).floor();
                for (at, &point) in points.iter().enumerate() {
                    if points.len() <= MOST_MARKERS || (at > 0 && turn(points[at - 1].0) != turn(point.0)) {
                        canvas.marker(point, colour, *marker);
                    }
                }
            }
            Shape::Dots(points, marker) => {
                for (point, _) in thin::cloud(&placed(points)) {
                    canvas.marker(point, colour, *marker);
                }
            }
            Shape::Cloud(points) => {
                let crowds = thin::cloud(&placed(points));
                let largest = crowds.last().map_or(1, |&(_, count)| count).max(4) as f64;
                for (point, count) in crowds {
                    let share = (count as f64 / largest).sqrt();
                    canvas.disc(point, (4.5 + 7.0 * share) as u32, tint(colour, 0.3 + 0.6 * share));
                }
            }
            Shape::Band(slices) => {
                let place = |&(x, low, high)| (frame.x.place(x), frame.y.place(low), frame.y.place(high));
                for outline in thin::band(&slices.iter().map(place).collect::<Vec<_>>()) {
                    canvas.polygon(&outline, colour);
                }
            }
            Shape::Boxes(boxes) => {
                for corners in boxes {
                    if let [corner, opposite] = visible(corners)[..] {
                        canvas.rectangle(corner, opposite, colour);
                    }
                }
            }
            Shape::Period(from, to) => {
                canvas.rectangle(
                    (frame.x.place(*from), frame.top()),
                    (frame.x.place(*to), frame.bottom()),
                    colour,
                );
            }
            Shape::Level(y) => {
                let y = frame.y.place(*y);
                draw_line(canvas, &[(frame.x.ends.0, y), (frame.x.ends.1, y)], colour, Stroke::Dashed);
            }
            Shape::Upright(x) => {
                let x = frame.x.place(*x);
                draw_line(canvas, &[(x, frame.top()), (x, frame.bottom())], colour, Stroke::Dashed);
            }
            Shape::Nothing => {}
        }
    }

    /// Its sample in the legend, starting at this point.
    pub(crate) fn draw_sample(&self, canvas: &mut Canvas, (x, y): Point) {
        let (ends, middle) = ([(x, y), (x + SAMPLE, y)], (x + SAMPLE / 2.0, y));
        match &self.shape {
            Shape::Line(_, Stroke::Dashed) | Shape::Level(_) | Shape::Upright(_) => {
                canvas.line(&ends, self.colour, Stroke::Dashed);
            }
            Shape::Line(_, Stroke::Hair | Stroke::Thin) => canvas.line(&ends, self.colour, Stroke::Thin),
            Shape::Line(..) => canvas.line(&ends, self.colour, Stroke::Bold),
            Shape::MarkedLine(_, marker, _) => {
                canvas.line(&ends, self.colour, Stroke::Thin);
                canvas.marker(middle, self.colour, *marker);
            }
            Shape::Dots(_, marker) => canvas.marker(middle, self.colour, *marker),
            Shape::Cloud(_) => canvas.disc(middle, 8, tint(self.colour, 0.6)),
            Shape::Band(_) | Shape::Boxes(_) | Shape::Period(..) => {
                canvas.rectangle((x, y - 14.0), (x + SAMPLE, y + 14.0), self.colour);
            }
            Shape::Nothing => {}
        }
    }
}

fn draw_line(canvas: &mut Canvas, points: &[Point], colour: RGBColor, stroke: Stroke) {
    for run in thin::line(points) {
        match run[..] {
            [alone] => canvas.marker(alone, colour, Marker::Speck),
            _ => canvas.line(&run, colour, stroke),
        }
    }
}
