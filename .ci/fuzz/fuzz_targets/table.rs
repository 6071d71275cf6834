//! Any bytes are an error, or series of finite values in strict time order.

#![no_main]

/// libFuzzer aborts on any panic, even a library's that the reader turns into an error.
fn pass_over_caught_panics() {
    let abort = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !market::is_catching_panics() {
            abort(panic);
        }
    }));
}

libfuzzer_sys::fuzz_target!(init: pass_over_caught_panics(), |bytes: &[u8]| {
    let Ok(dataset) = market::read_bytes("fuzz.csv", bytes, &Default::default()) else { return };
    assert!(!dataset.all_details().is_empty());
    for series in dataset.series {
        assert_eq!(series.dates.len(), series.values.len());
        assert!(series.dates.is_sorted_by(|earlier, later| earlier < later));
        assert!(series.values.iter().all(|value| value.is_finite()));
    }
});
