//! A damaged file is refused, or gives a well-formed series. It never panics.

use super::round_trip::random_file;
use super::*;

const INSERTS: [&str; 16] = [
    "\"",
    ",",
    ";",
    "\n",
    "\r",
    " ",
    "-",
    ":",
    ".",
    "9999999999",
    "e999",
    "年",
    "Close",
    "Date",
    "\0",
    "\u{feff}",
];

fn damage(dice: &mut Dice, file: &mut Vec<u8>) {
    // The start is where the layout is decided.
    file.truncate(20 + dice.below(600));
    for _ in 0..1 + dice.below(6) {
        let start = dice.below(file.len() + 1);
        let end = file.len().min(start + dice.pick(&[0, 0, 1, 3, 40]));
        let insert = if dice.one_in(4) { vec![dice.below(256) as u8] } else { dice.pick(&INSERTS).into() };
        file.splice(start..end, insert);
    }
}

#[test]
fn a_damaged_file_never_breaks_the_promises_of_a_series() {
    let choices = [
        ReadOptions::default(),
        ReadOptions::default(),
        column("open"),
        with(|options| options.names = words("date,close")),
        with(|options| options.date_format = Some("%d/%m/%Y".into())),
        with(|options| options.extra_columns = words("volume")),
    ];
    let mut accepted = 0;
    for seed in 0..1000 {
        let mut dice = Dice::new(seed);
        let (mut file, _) = random_file(&mut dice);
        damage(&mut dice, &mut file);
        let Ok(dataset) = read_bytes("prices.csv", &file, &choices[dice.below(choices.len())]) else {
            continue;
        };
        accepted += 1;
        for series in &dataset.series {
            let is_sound = series.dates.is_sorted_by(|a, b| a < b)
                && series.dates.len() == series.values.len()
                && series.values.iter().all(|value| value.is_finite());
            assert!(is_sound, "seed {seed}: {}", dataset.details());
        }
    }
    assert!(accepted > 50, "only {accepted} files got far enough to be checked");
}
