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
pub fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0_usize), |(sum, count), value| (sum + value, count + 1));
    sum / count.max(1) as f64
}

/// The root mean square; 0 of nothing, and infinite if any value is not finite.
pub fn rms(values: impl Iterator<Item = f64> + Clone) -> f64 {
    let size = |value: f64| finite(value).map_or(f64::INFINITY, f64::abs);
    let largest = values.clone().map(size).fold(0.0, f64::max);
    if largest == 0.0 || largest.is_infinite() {
        return largest;
    }
    largest * mean(values.map(|value| (value / largest) * (value / largest))).sqrt()
}

/// Of a sample; none for fewer than two values.
pub fn standard_deviation(values: &[f64]) -> Option<f64> {
    let centre = mean(values.iter().copied());
    let squares = values.iter().map(|value| (value - centre) * (value - centre)).sum::<f64>();
    (values.len() > 1).then(|| (squares / (values.len() - 1) as f64).sqrt())
}

/// The least and greatest of the values that are real measurements: finite, and not saturated.
pub fn extent(values: impl IntoIterator<Item = f64>) -> Option<(f64, f64)> {
    let known = values.into_iter().filter(|value| value.abs() < f64::MAX);
    known.map(|value| (value, value)).reduce(|(low, high), (value, _)| (low.min(value), high.max(value)))
}

/// The mean of equally long lists, place by place, summed in the order given.
pub fn average(lists: impl IntoIterator<Item: AsRef<[f64]>>) -> Vec<f64> {
    let mut lists = lists.into_iter();
    let (mut sums, mut count) = (lists.next().map_or(Vec::new(), |first| first.as_ref().to_vec()), 1.0);
    for list in lists {
        sums.iter_mut().zip(list.as_ref()).for_each(|(sum, value)| *sum += value);
        count += 1.0;
    }
    sums.iter_mut().for_each(|sum| *sum /= count);
    sums
}
