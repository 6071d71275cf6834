//! Some of the rows, where all would cost too much.

use bp::Samples;

/// At most `most` evenly spaced rows, in their order, and at least one.
pub fn spaced_rows(samples: &Samples, most: usize) -> Samples {
    pick(samples, spaced(samples.len(), most)).expect("there is a row")
}

/// At most `most` evenly spaced numbers below `count`, from the first to the last.
pub(crate) fn spaced(count: usize, most: usize) -> impl Iterator<Item = usize> + Clone {
    let taken = most.clamp(1, count);
    (0..taken).map(move |index| index * (count - 1) / (taken - 1).max(1))
}

/// `None` if there are no `rows`.
pub(crate) fn pick(samples: &Samples, rows: impl Iterator<Item = usize> + Clone) -> Option<Samples> {
    let pick = |values: &[f64], width: usize| {
        rows.clone().flat_map(|row| &values[row * width..][..width]).copied().collect()
    };
    let (inputs, outputs) = (samples.input_count(), samples.output_count());
    Samples::new(pick(samples.inputs(), inputs), pick(samples.targets(), outputs), inputs, outputs).ok()
}
