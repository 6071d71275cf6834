//! Finished bpcast results as an HTML report, figures and tables, in English or Chinese.
//!
//! The crate knows nothing of training and writes no files: [`render`] turns a [`Study`] into paths and
//! bytes. All but the PNG files are the same on every machine.
//!
//! | To | Use |
//! |---|---|
//! | Write the whole report | [`render`] |
//! | Say in a sentence whether the forecast won | [`verdict`], [`overall_verdict`], [`comparison_verdict`], [`trading_verdict`] |
//! | Lay out a table for a terminal or Markdown | [`Table`] |
//! | Draw some lines | [`line_figure`] |
//! | Pass the user's text to a spreadsheet, Markdown or a terminal | [`spreadsheet_text`], [`markdown_text`], [`printable`] |
//!
//! Inside, `sections` says what the report holds, `plot` and `table` know how to draw and lay out, and
//! `page` puts the pieces in order.

mod block;
mod error;
mod files;
mod names;
mod number;
mod page;
mod plot;
mod raster;
mod sections;
mod study;
mod table;
mod text;
mod verdict;

pub use error::Error;
pub use names::{key_label, settings_label, value_label};
pub use page::render;
pub use plot::{Scale, line_figure};
pub use sections::{comparison::comparison_verdict, trading::trading_verdict};
pub use study::{DETAILED_SYMBOLS, Study};
pub use table::{Cell, Table};
pub use text::{markdown_text, printable, spreadsheet_text};
pub use verdict::{in_a_word, overall_verdict, verdict};
pub use words::Language;
