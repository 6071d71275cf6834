//! Charts, heat maps and diagrams as SVG. Nothing here knows what is being plotted.

mod axis;
mod canvas;
mod chart;
mod diagram;
mod frame;
mod heat_map;
mod layer;
pub(crate) mod palette;
mod thin;
mod ticks;
mod type_size;

pub use axis::Scale;
pub(crate) use axis::{Axis, Units};
pub(crate) use canvas::{DOTS_PER_INCH, FONT_FAMILIES, Marker, Point, Stroke};
pub(crate) use chart::Chart;
pub use chart::line_figure;
pub(crate) use diagram::{Diagram, Tier};
pub(crate) use heat_map::{Headings, Heat, HeatMap};
pub(crate) use layer::{Layer, Shape};
pub(crate) use ticks::round_step;
