//! Real timings of programs, each measured many times in a row.

use std::error::Error;
use std::path::Path;

/// The timings of one program: a list for each sitting, in time order.
pub type Sittings = Vec<Vec<f64>>;

/// One file's programs.
pub struct Timings {
    pub name: String,
    pub programs: Vec<Sittings>,
}

/// Every CSV file of a folder, by name, with all times in ms.
///
/// A file of one column is one sitting. In a wider one a row is a benchmark, the number of a fork, and its times in ns.
pub fn read(folder: &Path) -> Result<Vec<Timings>, Box<dyn Error>> {
    let mut paths = folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "csv"));
    paths.sort();
    paths.iter().map(|path| read_file(path).map_err(|error| format!("{}: {error}", path.display()).into())).collect()
}

fn read_file(path: &Path) -> Result<Timings, Box<dyn Error>> {
    let rows = csv::Reader::from_path(path)?.into_records().collect::<Result<Vec<_>, _>>()?;
    let fork = |row: &csv::StringRecord| row.iter().skip(2).map(|ns| ns.parse().map(|ns: f64| ns / 1e6)).collect();
    let programs = if rows.iter().all(|row| row.len() == 1) {
        vec![vec![rows.iter().map(|row| row[0].parse()).collect::<Result<_, _>>()?]]
    } else {
        rows.chunk_by(|x, y| x[0] == y[0]).map(|rows| rows.iter().map(fork).collect()).collect::<Result<_, _>>()?
    };
    Ok(Timings { name: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(), programs })
}
