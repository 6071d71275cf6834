//! Any text is an experiment or an error, and an experiment's filled-in form reads back as itself.

#![no_main]

use bpcast::Experiment;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(experiment) = Experiment::parse(text) {
        let filled_in = experiment.filled_in();
        let again = Experiment::parse(&filled_in).unwrap_or_else(|error| panic!("{error}\n{filled_in}"));
        assert_eq!(again.filled_in(), filled_in);
    }
});
