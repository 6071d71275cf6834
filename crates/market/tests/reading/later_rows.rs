//! A later row may turn a reading into a refusal, but never into another reading.

use super::*;

/// Cells that could each tempt a reader to think again about the rows before them.
const LATER_CLOSES: [&str; 9] = ["-37.63", "0", "992", "1.006", "987,5", "1,234", "1,234.5", "oops", ""];

#[test]
fn later_rows_never_change_how_earlier_ones_are_read() {
    let mut compared = 0;
    for seed in 0..1500 {
        let mut dice = Dice::new(seed);
        let (separator, form) =
            (dice.pick(&["\t", ";", "|"]), dice.pick(&["%F", "%d/%m/%y", "%y%m%d", "%F 16:00Z"]));
        let (mark, places, level) =
            (dice.pick(&[".", ","]), dice.pick(&[0, 2, 3]), dice.pick(&[1.5, 40.0, 990.0]));
        let (earlier, later) = (40 + dice.below(20), 1 + dice.below(3));
        let days: Vec<NaiveDate> = working_days(monday()).take(earlier + later).collect();
        let mut lines = Vec::new();
        for (row, day) in days.iter().enumerate() {
            let usual = format!("{:.places$}", level + dice.below(100) as f64 / 100.0).replace('.', mark);
            let close = if row >= earlier {
                dice.pick(&LATER_CLOSES)
            } else if dice.one_in(15) {
                "0"
            } else {
                &usual
            };
            lines.push(format!("{}{separator}{close}", day.format(form)));
        }
        let is_newest_first = dice.one_in(2);
        let end = dice.one_in(2).then_some(market::Date::Day(days[earlier - 1]));
        let read = |count: usize| {
            let mut lines = lines[..count].to_vec();
            if is_newest_first {
                lines.reverse();
            }
            let file = format!("date{separator}close\n{}\n", lines.join("\n"));
            read_bytes("prices.csv", file.as_bytes(), &with(|options| options.end = end))
                .map(|read| rows(&read.series[0]) + ",")
        };
        if let (Ok(before), Ok(after)) = (read(earlier), read(earlier + later)) {
            assert!(after.starts_with(&before), "seed {seed}:\n{before}\n{after}");
            compared += 1;
        }
    }
    assert!(compared > 600, "only {compared} pairs were read");
}

#[test]
fn a_late_sign_of_thousands_is_refused_and_not_read_as_a_jump() {
    for count in [50, 1500] {
        let file = dated("date,close", count, |day, row| {
            format!("{day},{}", if row + 1 < count { "1.006" } else { "992" })
        });
        assert_refused(file, &["\"1.006\"", "data.decimal (--decimal)"]);
    }
}

#[test]
fn a_fault_after_the_end_does_no_harm() {
    let options = with(|options| options.end = "2024-01-04".parse().ok());
    let file = "date,close\n2024-01-02,10.5\n2024-01-03,11\n2024-01-04,1234.25\n2024-01-05 09:00,oops\n2024-01-05 10:00,1";
    assert_reads_with(file, &options, THREE_DAYS);
}
