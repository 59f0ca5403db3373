//! An invented load test for the tests of claims and audits, with its figures worked out apart from the program.

use crate::support::Folder;

pub const MODES: [&str; 3] = ["cached", "direct", "proxy"];
pub const DAYS: [&str; 2] = ["today", "yesterday"];
const ROUNDS: usize = 160;

pub struct Request {
    pub mode: &'static str,
    pub concurrency: usize,
    pub latency: f64,
    pub ttft: f64,
    pub correct: bool,
}

/// `cached` takes about 40 ms, `direct` three times that and `proxy` a little more. Yesterday was 2% slower.
pub fn requests(day: &str) -> Vec<Request> {
    let mut state: u64 = if day == "today" { 7 } else { 11 };
    let mut noise = move || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 40) as f64 / f64::from(1 << 24)
    };
    let mut all = Vec::new();
    for round in 0..ROUNDS {
        for turn in 0..MODES.len() {
            let (place, concurrency) = ((round + turn) % MODES.len(), [4, 16][round % 2]);
            let usual =
                [36.0, 108.0, 110.0][place] * if day == "today" { 1.0 } else { 1.02 } + concurrency as f64 / 4.0;
            let [latency, ttft] =
                [usual, [21.0, 6.0, 13.0][place]].map(|it| (it * (1.0 + noise().powi(2) / 2.0) * 1e3).round() / 1e3);
            all.push(Request {
                mode: MODES[place],
                concurrency,
                latency,
                ttft,
                correct: round % [2, 20, 5][place] != 0,
            });
        }
    }
    all
}

/// `in/DAY.csv` for each of these days. A request starts every 2 ms.
pub fn shop(days: &[&str]) -> Folder {
    let folder = Folder::new();
    for day in days {
        let date = if *day == "today" { 2 } else { 1 };
        let row = |(place, it): (usize, &Request)| {
            let (start, correct) = (format!("2026-03-0{date}T10:00:00.{:03}Z", 2 * place), u8::from(it.correct));
            format!("{},search,{},{start},true,{},{},{correct}\n", it.mode, it.concurrency, it.latency, it.ttft)
        };
        let rows: String = requests(day).iter().enumerate().map(row).collect();
        folder.write(
            &format!("in/{day}.csv"),
            format!("mode,case,concurrency,started_at,success,latency_ms,ttft_ms,correct\n{rows}"),
        );
    }
    folder
}

/// One mode's values, in order of size.
pub fn values(day: &str, mode: &str, value: impl Fn(&Request) -> Option<f64>) -> Vec<f64> {
    let mut values: Vec<f64> = requests(day).iter().filter(|it| it.mode == mode).filter_map(value).collect();
    values.sort_by(f64::total_cmp);
    values
}

pub fn times(day: &str, mode: &str) -> Vec<f64> {
    values(day, mode, |it| Some(it.latency))
}

/// By nearest rank.
pub fn percentile(sorted: &[f64], per_cent: usize) -> f64 {
    sorted[(per_cent * sorted.len()).div_ceil(100) - 1]
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// Today's median time.
pub fn median(mode: &str) -> f64 {
    percentile(&times("today", mode), 50)
}
