//! Real timings of programs, each measured many times in a row.

use std::error::Error;
use std::path::Path;

/// The timings of one program: a list for each sitting, in time order.
pub type Sittings = Vec<Vec<f64>>;

/// One file's programs.
pub struct Timings {
    pub name: &'static str,
    pub programs: Vec<Sittings>,
}

/// `jvm-forks.csv`, `gzip-idle.csv` and `gzip-busy.csv`, with all times in ms.
pub fn read(folder: &Path) -> Result<[Timings; 3], Box<dyn Error>> {
    let rows = |name: &str| {
        let path = folder.join(name).with_extension("csv");
        let rows =
            csv::Reader::from_path(&path).and_then(|reader| reader.into_records().collect::<Result<Vec<_>, _>>());
        rows.map_err(|error| format!("{}: {error}", path.display()))
    };
    let one_sitting = |name: &'static str| -> Result<Timings, Box<dyn Error>> {
        let times = rows(name)?.iter().map(|row| row[0].parse()).collect::<Result<_, _>>()?;
        Ok(Timings { name, programs: vec![vec![times]] })
    };
    // A row is a benchmark, the number of a fork, and its times in ns.
    let fork = |row: &csv::StringRecord| row.iter().skip(2).map(|ns| ns.parse().map(|ns: f64| ns / 1e6)).collect();
    let forks = rows("jvm-forks")?;
    let benchmarks = forks.chunk_by(|x, y| x[0] == y[0]).map(|rows| rows.iter().map(fork).collect());
    let jvm = Timings { name: "jvm-forks", programs: benchmarks.collect::<Result<_, _>>()? };
    Ok([jvm, one_sitting("gzip-idle")?, one_sitting("gzip-busy")?])
}
