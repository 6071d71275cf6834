//! In a process of its own, since it counts the process's threads.
#![cfg(target_os = "linux")]

use std::fs::{self, File};

use market::{Cell, CellKind, ParquetWriter, ReadOptions, Source, read};

#[test]
fn reading_and_writing_start_no_threads_beside_the_callers_pool() {
    let threads = || fs::read_dir("/proc/self/task").unwrap().count();
    let before = threads();
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    let folder = tempfile::tempdir().unwrap();
    let columns = [("close".to_owned(), CellKind::Number), ("name".to_owned(), CellKind::Text)];
    let mut writer =
        ParquetWriter::new(File::create(folder.path().join("a.parquet")).unwrap(), &columns).unwrap();
    (1..300_000).for_each(|row| writer.push(&[Cell::Integer(row), Cell::Text("a".into())]).unwrap());
    writer.finish().unwrap();
    fs::write(folder.path().join("b.csv"), "1.5\n".repeat(1_000_000)).unwrap();
    let dataset = read(&Source::Path(folder.path().into()), &ReadOptions::default()).unwrap();
    assert_eq!((dataset.series.len(), threads()), (2, before));
}
