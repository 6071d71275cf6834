//! Any bytes are an error, or series of finite values in strict time order.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(dataset) = market::read_bytes("fuzz.csv", bytes, &Default::default()) else { return };
    assert!(!dataset.details().is_empty());
    for series in dataset.series {
        assert_eq!(series.dates.len(), series.values.len());
        assert!(series.dates.is_sorted_by(|earlier, later| earlier < later));
        assert!(series.values.iter().all(|value| value.is_finite()));
    }
});
