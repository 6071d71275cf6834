//! A scratch folder to run bpcast in, and readers for what it writes.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use rand_chacha::{
    ChaCha8Rng,
    rand_core::{RngCore, SeedableRng},
};

/// One CSV row, by column.
pub(crate) type Row = BTreeMap<String, String>;

/// A quick experiment on `prices.csv`, which `--set` varies.
pub(crate) const SMALL: &str = r#"
[data]
source = "prices.csv"

[features]
lags = 3

[network]
hidden = [2, 5]

[training]
learning_rate = [0.003, 0.03]
epochs = 12
patience = 4
repeats = 3
"#;

pub(crate) struct Sandbox(tempfile::TempDir);

#[derive(Debug)]
pub(crate) struct Output {
    pub(crate) code: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Sandbox {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With [`SMALL`] as `small.toml`, and 300 prices.
    pub(crate) fn with_small() -> Self {
        let sandbox = Self::new();
        sandbox.write("small.toml", SMALL);
        sandbox.write("prices.csv", &price_file(&walk(300, 1)));
        sandbox
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub(crate) fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_bpcast"));
        command.args(arguments).current_dir(self.0.path()).env_remove("RUST_LOG");
        command
    }

    pub(crate) fn bpcast(&self, arguments: &[&str]) -> Output {
        let output = self.command(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Output { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    #[track_caller]
    pub(crate) fn succeeds(&self, arguments: &[&str]) -> Output {
        let output = self.bpcast(arguments);
        assert_eq!(output.code, Some(0), "{arguments:?}\n{}", output.stderr);
        output
    }

    /// Runs `small.toml` into `out` with each of `settings` set.
    #[track_caller]
    pub(crate) fn run_small(&self, out: &str, settings: &[&str]) -> Output {
        self.succeeds(&small(out, settings))
    }

    /// Expects this exit code, and each of `words` in the message.
    #[track_caller]
    pub(crate) fn fails(&self, arguments: &[&str], code: i32, words: &[&str]) {
        let output = self.bpcast(arguments);
        let message = output.stdout + &output.stderr;
        assert_eq!(output.code, Some(code), "{arguments:?}\n{message}");
        for word in words {
            assert!(message.contains(word), "{arguments:?} does not say {word:?}:\n{message}");
        }
    }

    pub(crate) fn rows(&self, name: &str) -> Vec<Row> {
        csv::Reader::from_reader(self.read(name).as_bytes()).deserialize().map(Result::unwrap).collect()
    }

    pub(crate) fn json(&self, name: &str) -> serde_json::Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// The first symbol's entry in a run's summary.
    pub(crate) fn series(&self, out: &str) -> serde_json::Value {
        self.json(&format!("{out}/summary.json"))["series"][0].clone()
    }

    /// Every result but `run.json`, by its path within `folder`.
    pub(crate) fn results(&self, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let (root, mut files) = (self.path(folder), BTreeMap::new());
        let mut folders = vec![root.clone()];
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
                match (entry.file_name().to_str().unwrap(), entry.path()) {
                    (name, _) if name.starts_with('.') || name == "run.json" => {}
                    (_, path) if path.is_dir() => folders.push(path),
                    (_, path) => {
                        _ = files
                            .insert(path.strip_prefix(&root).unwrap().to_owned(), fs::read(&path).unwrap())
                    }
                }
            }
        }
        files
    }

    #[track_caller]
    pub(crate) fn assert_same_results(&self, one: &str, other: &str) {
        let (one, other) = (self.results(one), self.results(other));
        assert!(one.contains_key(Path::new("summary.json")));
        let differing: Vec<_> =
            one.keys().chain(other.keys()).filter(|name| one.get(*name) != other.get(*name)).collect();
        assert!(differing.is_empty(), "{differing:?} differ");
    }
}

/// The arguments that run `small.toml` into `out` with each of `settings` set.
pub(crate) fn small<'a>(out: &'a str, settings: &[&'a str]) -> Vec<&'a str> {
    ["run", "small.toml", "--out", out]
        .into_iter()
        .chain(settings.iter().flat_map(|setting| ["--set", setting]))
        .collect()
}

/// The path of a file of the repository.
pub(crate) fn in_repository(path: &str) -> String {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path).to_str().unwrap().to_owned()
}

pub(crate) fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap_or_else(|_| panic!("{column} of {row:?}"))
}

/// Close to standard normal draws.
pub(crate) fn noise(seed: u64) -> impl Iterator<Item = f64> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    std::iter::repeat_with(move || {
        (0..12).map(|_| f64::from(random.next_u32()) / 4_294_967_296.0).sum::<f64>() - 6.0
    })
}

/// Prices that move about 1% a day.
pub(crate) fn walk(rows: usize, seed: u64) -> Vec<f64> {
    let next = |price: &mut f64, shock: f64| {
        *price *= 1.0 + 0.01 * shock;
        Some(*price)
    };
    noise(seed).scan(100.0, next).take(rows).collect()
}

/// The date of a row, in months of 28 days.
pub(crate) fn date(row: usize) -> String {
    format!("{}-{:02}-{:02}", 2000 + row / 336, row / 28 % 12 + 1, row % 28 + 1)
}

/// `date,close,volume`, where the volume follows from the close.
pub(crate) fn price_file(closes: &[f64]) -> String {
    let line =
        |(row, close): (usize, &f64)| format!("{},{close},{}\n", date(row), 1000 + close.to_bits() % 977);
    closes.iter().enumerate().map(line).fold("date,close,volume\n".to_owned(), |text, line| text + &line)
}

/// A bare column of numbers.
pub(crate) fn column(values: impl IntoIterator<Item = f64>) -> String {
    values.into_iter().map(|value| value.to_string() + "\n").collect()
}
