//! Shapes and text through plotters' SVG backend. The unit is one dot at 300 dpi.

use askama::filters::{Html, escape};
use plotters::coord::Shift;
use plotters::element::{Drawable, PointCollection};
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::palette::INK;
use super::type_size::{EXPONENT, FONT, Label};
use crate::Error;
use crate::text::printable;

/// Across and down.
pub(crate) type Point = (f64, f64);

pub(crate) const DOTS_PER_INCH: u32 = 300;
/// Six inches: the text width of an A4 thesis.
pub(crate) const WIDTH: f64 = 1800.0;

/// In order of preference: Latin faces with Arial's widths, then Chinese ones.
pub(crate) const FONT_FAMILIES: [&str; 8] = [
    "Arial",
    "Helvetica",
    "Liberation Sans",
    "Microsoft YaHei",
    "PingFang SC",
    "Noto Sans CJK SC",
    "WenQuanYi Micro Hei",
    "DejaVu Sans",
];

/// plotters divides a font's size by this.
const FONT_SCALE: f64 = 1.24;
/// plotters draws each dash as an element of its own. So a dashed line is drawn whole at this
/// opacity, which `tidy` exchanges for SVG's dash attribute.
const DASHED: f64 = 0.999;

/// How a line is drawn.
#[derive(Clone, Copy)]
pub(crate) enum Stroke {
    Hair,
    Thin,
    Bold,
    Dashed,
}

/// Tells lines apart where there is no colour.
#[derive(Clone, Copy)]
pub(crate) enum Marker {
    Circle,
    Square,
    Triangle,
    Diamond,
    Ring,
    Speck,
}

pub(crate) struct Canvas<'a> {
    area: DrawingArea<SVGBackend<'a>, Shift>,
    failure: Option<String>,
}

/// An SVG document of this size. `title` is for screen readers and is not drawn.
pub(crate) fn document(size: Point, title: &str, paint: impl FnOnce(&mut Canvas)) -> Result<String, Error> {
    let (width, height) = (size.0.ceil() as u32, size.1.ceil() as u32);
    let mut svg = String::new();
    {
        let area = SVGBackend::with_string(&mut svg, (width, height)).into_drawing_area();
        let mut canvas = Canvas { area, failure: None };
        canvas.rectangle((0.0, 0.0), (width.into(), height.into()), WHITE);
        paint(&mut canvas);
        canvas.area.present().map_err(|error| Error::Drawing(error.to_string()))?;
        if let Some(failure) = canvas.failure {
            return Err(Error::Drawing(failure));
        }
    }
    Ok(tidy(&svg, (width, height), title))
}

/// Gives the figure its size on paper, and states once what plotters repeats on every element,
/// which halves the file. Quotes in text are escaped, so only attributes can match.
fn tidy(svg: &str, (width, height): (u32, u32), title: &str) -> String {
    let body = svg.split_once('\n').map_or(svg, |(_root, body)| body);
    let mut body = body.replace(&format!("opacity=\"{DASHED}\""), "stroke-dasharray=\"14 14\"");
    let font_size = format!(" font-size=\"{}\"", FONT * FONT_SCALE / FONT_SCALE);
    let defaults = [" opacity=\"1\"", " stroke=\"none\"", " stroke-width=\"1\"", " text-anchor=\"start\""];
    for repeated in defaults.into_iter().chain([" font-family=\"sans-serif\"", &font_size]) {
        body = body.replace(repeated, "");
    }
    // Word ignores `dy` in ex, and some readers keep the line breaks around text as spaces.
    let body = body.replace(" dy=\"0.5ex\"", "").replace("\">\n", "\">").replace("\n</text>", "</text>");
    let body = body.replace(&format!(" fill=\"{}\">", hex(INK)), ">");
    let points = |dots: u32| f64::from(dots * 72) / f64::from(DOTS_PER_INCH);
    let Ok(title) = escape(printable(title), Html);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{}pt\" height=\"{}pt\" viewBox=\"0 0 {width} {height}\" \
         role=\"img\" font-family=\"{}, sans-serif\" font-size=\"{FONT}\" fill=\"{}\" stroke-linejoin=\"round\">\n\
         <title>{title}</title>\n{body}",
        points(width),
        points(height),
        FONT_FAMILIES.join(", "),
        hex(INK),
    )
}

fn hex(RGBColor(red, green, blue): RGBColor) -> String {
    format!("#{red:02X}{green:02X}{blue:02X}")
}

fn dot((x, y): Point) -> (i32, i32) {
    (x.round() as i32, y.round() as i32)
}

fn dots(points: &[Point]) -> Vec<(i32, i32)> {
    points.iter().copied().map(dot).collect()
}

fn style(size: f64, colour: &RGBColor, side: HPos) -> TextStyle<'_> {
    TextStyle::from(("sans-serif", size * FONT_SCALE)).color(colour).pos(Pos::new(side, VPos::Center))
}

/// From the middle of a digit down to its baseline.
const BASELINE: f64 = 0.35 * FONT;

impl<'a> Canvas<'a> {
    fn draw<E>(&mut self, element: E)
    where
        for<'e> &'e E: PointCollection<'e, (i32, i32)>,
        E: Drawable<SVGBackend<'a>>,
    {
        if let Err(error) = self.area.draw(&element) {
            self.failure = Some(error.to_string());
        }
    }

    pub(crate) fn line(&mut self, points: &[Point], colour: RGBColor, stroke: Stroke) {
        let (width, opacity) = match stroke {
            Stroke::Hair => (2, 1.0),
            Stroke::Thin => (3, 1.0),
            Stroke::Bold => (5, 1.0),
            Stroke::Dashed => (4, DASHED),
        };
        self.draw(PathElement::new(dots(points), colour.mix(opacity).stroke_width(width)));
    }

    pub(crate) fn polygon(&mut self, points: &[Point], colour: RGBColor) {
        self.draw(Polygon::new(dots(points), colour.filled()));
    }

    pub(crate) fn rectangle(&mut self, corner: Point, opposite: Point, colour: RGBColor) {
        self.draw(Rectangle::new([dot(corner), dot(opposite)], colour.filled()));
    }

    pub(crate) fn disc(&mut self, centre: Point, radius: u32, colour: RGBColor) {
        self.draw(Circle::new(dot(centre), radius, colour.filled()));
    }

    pub(crate) fn marker(&mut self, (x, y): Point, colour: RGBColor, marker: Marker) {
        match marker {
            Marker::Circle => self.disc((x, y), 10, colour),
            Marker::Speck => self.disc((x, y), 6, colour),
            Marker::Square => self.rectangle((x - 9.0, y - 9.0), (x + 9.0, y + 9.0), colour),
            Marker::Triangle => {
                self.polygon(&[(x, y - 13.0), (x + 12.0, y + 8.0), (x - 12.0, y + 8.0)], colour)
            }
            Marker::Diamond => {
                self.polygon(&[(x, y - 13.0), (x + 13.0, y), (x, y + 13.0), (x - 13.0, y)], colour)
            }
            Marker::Ring => {
                self.disc((x, y), 11, colour);
                self.disc((x, y), 7, WHITE);
            }
        }
    }

    /// One line of text, with its middle at the height of `at`.
    pub(crate) fn text(&mut self, text: &str, (x, y): Point, side: HPos, colour: RGBColor) {
        self.draw(Text::new(printable(text), dot((x, y + BASELINE)), style(FONT, &colour, side)));
    }

    /// Text that reads upwards, centred on `at`.
    pub(crate) fn upright_text(&mut self, text: &str, (x, y): Point) {
        let style = style(FONT, &INK, HPos::Center).transform(FontTransform::Rotate270);
        self.draw(Text::new(printable(text), dot((x + BASELINE, y)), style));
    }

    /// A tick's label. The base and the exponent are anchored where they meet, so they meet in any font.
    pub(crate) fn label(&mut self, label: &Label, (x, y): Point, side: HPos) {
        let Some(exponent) = &label.exponent else { return self.text(&label.text, (x, y), side, INK) };
        let right = match side {
            HPos::Left => x + label.width(),
            HPos::Center => x + label.width() / 2.0,
            HPos::Right => x,
        };
        let joint = right - label.exponent_width();
        self.text(&label.text, (joint, y), HPos::Right, INK);
        self.draw(Text::new(
            exponent.clone(),
            dot((joint + 1.0, y - 2.0)),
            style(EXPONENT, &INK, HPos::Left),
        ));
    }
}
