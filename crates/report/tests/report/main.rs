//! Whole reports, from made-up studies of every shape.

mod content;
mod extremes;
mod made_up;
mod tables;
mod verdicts;
