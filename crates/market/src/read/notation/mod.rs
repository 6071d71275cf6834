//! What one header or one cell means, as people write them.

mod cell;
mod clock;
mod content;
mod dates;
mod names;
mod numbers;
mod time;

pub(crate) use cell::{Cell, has_digit, is_in, plain, trimmed};
pub(crate) use clock::{is_digits, split_time, time_of_day};
pub(crate) use content::Content;
pub(crate) use dates::{DateStyle, Day, EPOCHS, ERAS, Ymd};
pub(crate) use names::{Name, Role, has_minus_as_flag, key, may_be_a_rate, may_head_symbols};
pub use numbers::Mark;
pub(crate) use numbers::{any_number, is_missing, number};
pub(crate) use time::{DAY, HOUR, MINUTE, Stamp, Zone, micros, moment};
