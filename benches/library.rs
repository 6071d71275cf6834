//! The libraries' calls, each on a usual input and on one ten times as large.

use std::{hint::black_box, time::Duration};

use bp::{Algorithm, Architecture, Batch, Init, Job, Network, Samples, Training};
use criterion::{Criterion, Throughput};
use features::{Features, Inputs, Mode, PanelMeans, Target};
use market::ReadOptions;
use rand_chacha::{
    ChaCha8Rng,
    rand_core::{RngCore, SeedableRng},
};
use skill::Forecasts;

const LAGS: usize = 10;
const EPOCHS: usize = 5;

fn noise(count: usize) -> Vec<f64> {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    (0..count).map(|_| f64::from(random.next_u32()) / 2_147_483_648.0 - 1.0).collect()
}

fn prices(count: usize) -> Vec<f64> {
    let next = |price: &mut f64, shock: f64| {
        *price *= 1.0 + 0.01 * shock;
        Some(*price)
    };
    noise(count).into_iter().scan(100.0, next).collect()
}

/// An element is a connection update, so Gelem/s is GCUPS.
fn networks(criterion: &mut Criterion, rows: usize) {
    let samples = Samples::new(noise(rows * LAGS), noise(rows), LAGS, 1).expect("the sizes agree");
    let architecture = Architecture::new(LAGS, &[16], 1);
    let start = |repeat| Network::random(&architecture, Init::NguyenWidrow, &samples, 1, repeat);
    let mut group = criterion.benchmark_group(format!("bp on {rows} rows"));
    for (name, algorithm, batch, networks) in [
        ("every sample", Algorithm::Bp, Batch::Samples(1), 16),
        ("every sample, one network", Algorithm::Bp, Batch::Samples(1), 1),
        ("batches of 32", Algorithm::Bp, Batch::Samples(32), 16),
        ("full batch", Algorithm::Bp, Batch::Full, 16),
        ("trainlm", Algorithm::Trainlm, Batch::Full, 1),
    ] {
        let mut training = Training::new(algorithm);
        (training.batch, training.epochs) = (batch, EPOCHS);
        let jobs: Vec<Job> =
            (0..networks).map(|repeat| Job { start: start(repeat), training: training.clone() }).collect();
        group.throughput(Throughput::Elements(
            networks * (architecture.weight_count() * rows * EPOCHS) as u64,
        ));
        group.bench_function(name, |bencher| bencher.iter(|| bp::train_many(&jobs, &samples, None)));
    }
    let network = start(0);
    group.throughput(Throughput::Elements(rows as u64));
    group
        .bench_function("simulate", |bencher| bencher.iter(|| network.simulate(black_box(samples.inputs()))));
    group.bench_function("least squares", |bencher| {
        bencher.iter(|| Network::least_squares(black_box(&samples)))
    });
}

fn series(criterion: &mut Criterion, rows: usize) {
    let file: String = prices(rows).iter().map(|price| format!("{price:.4}\n")).collect();
    let read = || {
        market::read_bytes("prices.csv", file.as_bytes(), &ReadOptions::default())
            .expect("it is a bare column")
    };
    let extra = ["ma(20)", "rsi(14)", "macd"].map(|name| name.parse().expect("it is an indicator")).into();
    let features = Features {
        target: Target::LogReturn,
        lags: LAGS,
        extra,
        mode: Mode::SingleStep,
        steps: 1,
        framing: None,
    };
    let series = read().series.remove(0);
    let mut group = criterion.benchmark_group(format!("market on {rows} rows"));
    group.bench_function("read", |bencher| bencher.iter(read));
    group.bench_function("inputs", |bencher| {
        bencher.iter(|| {
            Inputs::new(&features, &series, &PanelMeans::default()).map(|inputs| inputs.at(30..rows))
        })
    });
}

fn statistics(criterion: &mut Criterion, size: usize) {
    const SPA_DATES: usize = 1_000;
    let (series, misses) = (prices(3 * size), noise(4 * size));
    let forecasts = |first: usize, dates: usize, offset: usize| {
        Forecasts::from_fn(first..first + dates, 1, |origin, _| {
            series[origin] + 0.05 * misses[origin + offset]
        })
    };
    let (validation, test) = (forecasts(size - 1, size, 0), forecasts(2 * size - 1, size, 0));
    let first = series.len() - 1 - SPA_DATES;
    let errors: Vec<Vec<f32>> = (0..size)
        .map(|config| skill::compact_errors(&series, &forecasts(first, SPA_DATES, config)))
        .collect();
    let errors: Vec<&[f32]> = errors.iter().map(Vec::as_slice).collect();
    let mut group = criterion.benchmark_group(format!("skill on {size}"));
    group.bench_function("dates: assess", |bencher| {
        bencher.iter(|| skill::assess(&series, None, &test, None))
    });
    group.bench_function("dates: intervals", |bencher| {
        bencher.iter(|| skill::intervals(&series, &validation, &test))
    });
    group.bench_function("configurations: SPA", |bencher| {
        bencher.iter(|| skill::grid_p_value(&series, None, first, 1, &errors, 1))
    });
}

fn main() {
    let brief =
        Criterion::default().sample_size(10).nresamples(2_000).warm_up_time(Duration::from_millis(200));
    let mut criterion = brief.measurement_time(Duration::from_secs(1)).configure_from_args();
    for times in [1, 10] {
        networks(&mut criterion, 3_000 * times);
        series(&mut criterion, 5_000 * times);
        statistics(&mut criterion, 1_000 * times);
    }
    criterion.final_summary();
}
