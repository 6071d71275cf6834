//! Averages that neither overflow near 1e200 nor vanish near 1e-200.

/// The value, unless it is infinite or NaN.
pub(crate) fn finite(value: f64) -> Option<f64> {
    value.is_finite().then_some(value)
}

/// The value, or the largest number in place of infinity and NaN, which JSON cannot hold.
pub(crate) fn saturate(value: f64) -> f64 {
    finite(value).unwrap_or(f64::MAX)
}

/// The mean; 0 of nothing.
pub(crate) fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0_usize), |(sum, count), value| (sum + value, count + 1));
    sum / count.max(1) as f64
}

/// The root mean square; 0 of nothing, and infinite if any value is not finite.
pub(crate) fn rms(values: impl Iterator<Item = f64> + Clone) -> f64 {
    let size = |value: f64| finite(value).map_or(f64::INFINITY, f64::abs);
    let largest = values.clone().map(size).fold(0.0, f64::max);
    if largest == 0.0 || largest.is_infinite() {
        return largest;
    }
    largest * mean(values.map(|value| (value / largest) * (value / largest))).sqrt()
}
