//! Numbers as a reader wants them.

use forecast::Date;

/// Stands for a number that does not exist or is not finite.
pub(crate) const MISSING: &str = "–";

/// Forecast errors on prices differ in their fourth digit, so one more is shown.
pub(crate) const DIGITS: i32 = 5;

/// Whether this is a real measurement: `skill` writes `f64::MAX` for an error that is not finite.
pub(crate) fn is_known(value: f64) -> bool {
    value.abs() < f64::MAX
}

/// The power of ten of the first digit: 2 for 345, -2 for 0.03, and 0 for 0.
pub(crate) fn magnitude(value: f64) -> i32 {
    if value.is_normal() { libm::log10(value.abs()).floor() as i32 } else { 0 }
}

/// With this many decimals, or with an exponent if that would be too long. Zero has no sign.
pub(crate) fn fixed(value: f64, decimals: usize) -> String {
    if !value.is_finite() || value.abs() >= 1e9 {
        return scientific(value, 3);
    }
    let text = format!("{value:.decimals$}");
    if text.contains(|c| matches!(c, '1'..='9')) { text } else { text.replace('-', "") }
}

pub(crate) fn scientific(value: f64, decimals: usize) -> String {
    if is_known(value) { format!("{value:.decimals$e}") } else { MISSING.to_owned() }
}

/// With the decimals that give `typical` this many digits, so that a column lines up.
pub(crate) fn like(value: f64, typical: f64, digits: i32) -> String {
    let decimals = (digits - 1 - magnitude(typical)).max(0);
    if value != 0.0 && (decimals > 8 || magnitude(value) < -decimals) {
        scientific(value, digits as usize - 2)
    } else {
        fixed(value, decimals.min(8) as usize)
    }
}

pub(crate) fn significant(value: f64, digits: i32) -> String {
    like(value, value, digits)
}

/// A ratio to a baseline, with the decimals that tell it from 1 and from 0.
pub(crate) fn ratio(value: f64) -> String {
    if value > 0.0 && value < 0.001 { significant(value, 3) } else { fixed(value, 4) }
}

/// Never rounds a significant result up to the 5% level.
pub(crate) fn p_value(value: f64) -> String {
    match value {
        ..0.001 => "< 0.001".to_owned(),
        0.049..0.05 => "0.049".to_owned(),
        _ => fixed(value, 3),
    }
}

/// "p = 0.213" or "p < 0.001".
pub(crate) fn p_equals(value: f64) -> String {
    let text = p_value(value);
    if text.starts_with('<') { format!("p {text}") } else { format!("p = {text}") }
}

pub(crate) fn percent(share: f64) -> String {
    percent_to(share, 1)
}

pub(crate) fn percent_to(share: f64, decimals: usize) -> String {
    if is_known(100.0 * share) { format!("{}%", fixed(100.0 * share, decimals)) } else { MISSING.to_owned() }
}

/// With a true minus sign in place of the hyphen.
pub(crate) fn typeset(number: &str) -> String {
    number.replace('-', "−")
}

/// The finite values, in rising order.
pub(crate) fn sorted(values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.into_iter().filter(|&value| is_known(value)).collect();
    values.sort_unstable_by(f64::total_cmp);
    values
}

/// The median of the finite values.
pub(crate) fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let values = sorted(values);
    values.get(values.len() / 2).map(|upper| upper.midpoint(values[(values.len() - 1) / 2]))
}

/// A row's number or ISO date.
pub(crate) fn date(date: Date) -> String {
    let Date::Time(time) = date else { return date.to_string() };
    let time = time.to_string();
    time.strip_suffix(":00").unwrap_or(&time).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_their_digits_at_any_size() {
        let shown = [3456.789, 0.012345678, 0.0, -1e-9, 2.5e300, f64::NAN].map(|value| significant(value, 5));
        assert_eq!(shown, ["3456.8", "0.012346", "0.0000", "-1.000e-9", "2.500e300", "–"]);
        assert_eq!(like(0.00002, 40.0, 5), "2.000e-5");
        assert_eq!(fixed(-0.00001, 3), "0.000");
    }

    #[test]
    fn a_p_value_stays_on_its_side_of_five_percent() {
        assert_eq!([0.04999, 0.05, 0.0004].map(p_equals), ["p = 0.049", "p = 0.050", "p < 0.001"]);
    }
}
