//! Every row of `faults/tables`, and `report init` on every folder of `wild`. The figures were computed apart from
//! `report`. Medians are taken here, of the records that it read, so that they test the reading alone.

use report::ingest::{self, Progress, Request};
use report::study::{Config, LabelKind, MeasureId, NoticeKind, Row, Study, TimeUnit, Unit};
use serde_json::Value;

use crate::shared;
use crate::support::*;

struct Read(Study);

fn path(name: &str) -> String {
    shared(&format!("faults/tables/{name}"))
}

fn read_with(path: &str, overrides: impl Fn(&mut Config)) -> Read {
    let request =
        Request { sides: &[&[path.into()]], config: None, overrides: &overrides, formats: &[], leading_modes: &[] };
    Read(ingest::load(&request, &Progress::default()).unwrap())
}

fn read(name: &str) -> Read {
    read_with(&path(name), |_| ())
}

fn read_in(name: &str, unit: TimeUnit) -> Read {
    assert_has(&Folder::new().refusal(&path(name)), &["--unit UNIT"]);
    read_with(&path(name), |config| config.unit = Some(unit))
}

fn winner(a: &str, b: &str, path: &str, options: &[&str]) -> Value {
    let ran = Folder::new().run(&[&["compare", a, b, path, "--json"], options].concat());
    ran.exits(0).json()["conclusions"][0]["comparison"]["winner"].clone()
}

impl Read {
    /// `which` is a mode, and perhaps conditions such as `size=1`, with commas between them.
    fn rows(&self, which: &str) -> Vec<Row> {
        let conditions = which.split(',').map(|it| it.split_once('=').unwrap_or(("mode", it)));
        let conditions = Vec::from_iter(conditions.map(|(label, value)| (self.0.label_named(label).unwrap(), value)));
        self.0
            .rows()
            .filter(|row| conditions.iter().all(|(label, value)| self.0.raw_label(*label, *row) == Some(value)))
            .collect()
    }

    fn median(&self, which: &str) -> f64 {
        let answered = self.rows(which).into_iter().filter(|row| self.0.table.status(*row).is_answered());
        let mut times = Vec::from_iter(answered.filter_map(|row| self.0.table.value(MeasureId::ELAPSED, row)));
        times.sort_by(f64::total_cmp);
        times[(times.len() - 1) / 2]
    }

    /// To the digits that the expected figures have.
    #[track_caller]
    fn has_medians(&self, expected: &[(&str, f64)]) -> &Self {
        for (which, ms) in expected {
            assert!((self.median(which) / ms - 1.0).abs() < 5e-4, "{which}: {} is not {ms}", self.median(which));
        }
        self
    }

    fn failed(&self, which: &str) -> (usize, usize) {
        let rows = self.rows(which);
        (rows.iter().filter(|row| !self.0.table.status(**row).is_answered()).count(), rows.len())
    }

    fn sum(&self, which: &str, measure: &str) -> f64 {
        let measure = self.0.measure_named(measure).unwrap();
        self.rows(which).into_iter().filter_map(|row| self.0.table.value(measure, row)).sum()
    }

    fn modes(&self) -> Vec<&str> {
        self.0.modes().map(|mode| self.0.raw(mode)).collect()
    }

    fn work(&self) -> Vec<&str> {
        let labels = self.0.labels().filter(|(id, label)| !id.has_meaning() && label.kind <= LabelKind::Work);
        labels.map(|(_, label)| &*label.name).collect()
    }
}

#[test]
fn the_mode_is_found_under_any_name() {
    let trips = read("mode-column-unlisted");
    trips.has_medians(&[("pigeon,errand=note", 39.45), ("courier,errand=note", 79.28)]);
    assert_eq!(trips.modes(), ["courier", "pigeon"]);
    let jobs = read("mode-constant-per-file");
    assert_eq!((jobs.modes(), jobs.work().contains(&"sheet")), (vec!["anvil", "bellows", "crucible"], true));
    for sheet in ["thin", "thick"] {
        let [anvil, bellows, crucible] =
            ["anvil", "bellows", "crucible"].map(|it| jobs.median(&format!("{it},sheet={sheet}")));
        assert!(crucible > anvil.max(bellows));
    }
}

#[test]
fn the_second_candidate_for_the_mode_is_offered() {
    let crossings = path("mode-wrong-of-two");
    let screen = Folder::new().run(&["build", &crossings, "-o", "out"]).exits(0).stdout;
    assert_has(&Vec::from_iter(screen.split_whitespace()).join(" "), &["--mode-from route"]);
    assert_eq!(winner("ferry", "bridge", &crossings, &["--mode-from", "route"]), "bridge");
}

#[test]
fn file_names_give_modes_levels_and_runs() {
    let read = read("factors-in-file-names");
    read.has_medians(&[("otter,c=1", 99.6), ("heron,c=1", 150.8)]);
    assert_eq!((read.modes(), read.work(), read.0.runs.len()), (vec!["heron", "otter"], vec!["c"], 2));
    assert_eq!(winner("heron", "otter", &path("factors-in-file-names"), &[]), "otter");
}

#[test]
fn wide_tables_and_bare_lists_need_only_a_unit() {
    let repeats = read_in("wide-repeats", TimeUnit::Seconds);
    repeats.has_medians(&[("quill,Pages=10", 104.6), ("stylus,Pages=10", 300.9)]);
    assert_eq!((repeats.rows("quill,Pages=10").len(), repeats.work()), (5, vec!["Pages"]));
    let modes = read_in("wide-modes", TimeUnit::Milliseconds);
    modes.has_medians(&[("Tram,run=fetch_one", 29.76), ("Bus,run=fetch_one", 59.97)]);
    assert!(modes.median("Tram,run=fetch_all") < modes.median("Bus,run=fetch_all"));
    read_in("bare-number-lists", TimeUnit::Milliseconds).has_medians(&[
        ("maple", 203.64),
        ("birch", 259.08),
        ("alder", 417.96),
    ]);
}

#[test]
fn a_file_without_a_header_needs_names() {
    assert_has(&Folder::new().refusal(&path("no-header")), &["--columns NAME1,NAME2,NAME3,time_UNIT"]);
    let names = ["query", "cores", "try", "seconds"].map(String::from);
    let read = read_with(&path("no-header"), |config| config.columns = names.to_vec());
    read.has_medians(&[("suite_loom,query=1", 498.737), ("suite_spindle,query=1", 1527.85)]);
}

#[test]
fn a_time_since_1970_is_no_duration() {
    let epoch = path("epoch-as-time");
    for options in [&[][..], &["--time", "Ende:s"]] {
        let refusal = Folder::new().run(&[&["build", &epoch], options].concat()).exits(2).stderr;
        assert!(refusal.trim_end().ends_with("--time Ende-Beginn:s"), "{refusal}");
    }
    let read = read_with(&epoch, |config| {
        (config.time, config.failed) = (Some("Ende-Beginn:s".into()), vec!["Qualität<0.5".into()])
    });
    assert_eq!(["Adler", "Bär", "Dachs"].map(|mode| read.failed(mode)), [(5, 80), (6, 80), (33, 80)]);
}

#[test]
fn known_tools_are_read_by_their_recipes() {
    assert_eq!(read("rows-as-arrays").has_medians(&[("kestrel", 20.147)]).failed("osprey"), (3, 15));
    assert_eq!(read("start-end-log").has_medians(&[("fibres", 61.0)]).failed("pool"), (3, 15));
    read("batch-time-and-stages").has_medians(&[("Fold", 48.52e-6), ("Scan", 4990e-6)]);
    let pyperf = read("nested-runs-of-values");
    pyperf.has_medians(&[("new,benchmark=knit", 1.4), ("old,benchmark=knit", 2.04)]);
    pyperf.has_medians(&[("new,benchmark=weave", 209.54), ("old,benchmark=weave", 307.24)]);
    read("matrix-of-repeats").has_medians(&[("pebble,cache=cold", 1804.0), ("pebble,cache=warm", 290.0)]);
    assert_eq!(winner("boulder", "pebble", &path("matrix-of-repeats"), &[]), "pebble");
}

#[test]
fn a_workbook_is_read_and_a_database_is_refused_by_name() {
    assert_eq!(read("xlsx").has_medians(&[("Clerk", 2020.0), ("Scribe", 5060.0)]).modes().len(), 2);
    for name in ["sqlite", "sqlite/results.db"] {
        assert_has(&Folder::new().refusal(&path(name)), &["SQLite", "sqlite3 -header -csv"]);
    }
}

#[test]
fn means_are_told_from_single_times() {
    read_in("summary-by-mistake", TimeUnit::Milliseconds).has_medians(&[("north", 399.74), ("south", 810.19)]);
    let means = read("repeats-of-means");
    assert!(means.has_medians(&[("plain", 1.97), ("sealed", 2.99)]).0.measure(MeasureId::ELAPSED).is_batch_mean);
    assert_eq!(winner("plain", "sealed", &path("repeats-of-means"), &[]), "plain");
}

#[test]
fn scores_need_no_time_and_one_that_stands_for_failure_is_named() {
    let scores = read("scores-with-a-number");
    assert_eq!(["sphinx", "parrot"].map(|mode| scores.sum(mode, "correct")), [19.0, 10.0]);
    assert_has(&Folder::new().refusal(&path("judge-sentinel")), &["`score` is -1", "--failed score=-1"]);
    let graded = read_with(&path("judge-sentinel"), |config| config.failed = vec!["score=-1".into()]);
    assert_eq!([graded.failed("alpha"), graded.failed("beta")], [(0, 80), (20, 80)]);
}

#[test]
fn untidy_files_are_read_and_the_untidiness_is_named() {
    read("text-around-json").has_medians(&[("plum", 9.92), ("fig", 19.6)]);
    let midway = read("column-added-midway");
    midway.has_medians(&[("dune", 908.07), ("reef", 2469.94)]);
    assert_eq!(midway.0.notices[0].kind, NoticeKind::Finding("unnamed_columns"));
}

#[test]
fn a_setting_is_a_label_of_work_whatever_its_name() {
    let table = std::fs::read_to_string(path("confounder-by-name/r.csv")).unwrap();
    for name in ["rank", "quality", "level"] {
        let folder = Folder::new();
        let file = folder.write("r.csv", table.replacen("rank", name, 1)).path("r.csv").display().to_string();
        let read = read_with(&file, |_| ());
        let ratios =
            [4, 16].map(|value| read.median(&format!("a,{name}={value}")) / read.median(&format!("b,{name}={value}")));
        assert!(ratios.iter().all(|ratio| (1.17..1.27).contains(ratio)), "{ratios:?}");
        assert_eq!((read.work(), winner("a", "b", &file, &[])), (vec![name], "b".into()));
    }
}

#[test]
fn results_are_no_labels_of_work_but_a_blank_cell_may_be() {
    let cold = read("cold-by-blank-cell");
    cold.has_medians(&[("ember,has_boot_ms=false", 29.95), ("frost,has_boot_ms=true", 404.88)]);
    assert_eq!(cold.work(), ["has_boot_ms"]);
    let pages = read("outcome-read-as-work");
    assert_eq!((pages.work(), pages.0.measure_named("bodyLength").is_ok()), (vec!["leaves"], true));
    let hits = read("hit-flag-read-as-work");
    assert_eq!((hits.work(), ["before", "after"].map(|mode| hits.sum(mode, "found_page"))), (vec![], [8.0, 32.0]));
    assert_eq!(hits.0.measure(hits.0.measure_named("found_page").unwrap()).unit, Unit::Flag);
}

#[test]
fn every_sign_of_failure_counts_and_nothing_else() {
    let judged = read("answer-read-as-failure");
    assert_eq!(
        judged.has_medians(&[("terse", 907.41), ("wordy", 1498.75)]).failed("terse").0 + judged.failed("wordy").0,
        0
    );
    let late = read("late-failure-column");
    for run in ["early", "late"] {
        let text = std::fs::read_to_string(path(&format!("late-failure-column/{run}.jsonl"))).unwrap();
        assert_eq!(late.failed(&format!("b,run={run}")).0, text.matches("\"has_error\": true").count());
    }
    assert_eq!(read("status-500-masked").failed("b"), (20, 20));
    assert_eq!(["a", "b"].map(|mode| read("no-error-status").failed(mode)), [(0, 30); 2]);
    assert_eq!(read("inf-timeout").failed("remote"), (6, 30));
}

#[test]
fn a_version_is_no_number() {
    let read = read_with(&path("version-as-number"), |config| config.by = vec!["python".into()]);
    assert_eq!(["3.1", "3.9", "3.10"].map(|version| read.rows(&format!("python={version}")).len()), [40; 3]);
}

#[test]
fn an_option_that_one_file_cannot_follow_is_an_error() {
    for (name, option, value, file) in
        [("time-option-mixed", "--time", "ttft_ms", "b.csv"), ("records-option-ignored", "--records", "cold", "b.json")]
    {
        assert_has(&Folder::new().run(&["build", &path(name), option, value]).exits(2).stderr, &[file, value]);
    }
}

#[test]
fn init_changes_no_report() {
    let folders = ["wild", "faults/tables"].into_iter().flat_map(|kind| std::fs::read_dir(shared(kind)).unwrap());
    let mut compared = 0;
    for source in folders.map(|entry| entry.unwrap().path()) {
        let options: &[&str] = match source.file_name().unwrap().to_str().unwrap() {
            "bioimage" => &["--time", "seconds", "--mode-from", "type", "--by", "source"],
            "vlm-latency" => &["--time", "times_to_completion:s"],
            "wide-repeats" | "wide-modes" | "bare-number-lists" | "summary-by-mistake" => &["--unit", "s"],
            "no-header" => &["--columns", "query,cores,try,seconds"],
            "epoch-as-time" => &["--time", "Ende-Beginn:s", "--failed", "Qualität<0.5"],
            "judge-sentinel" => &["--failed", "score=-1"],
            "locust-summary" | "sqlite" => continue,
            _ => &[],
        };
        let folder = Folder::new();
        files_under(&source).into_iter().for_each(|(name, bytes)| _ = folder.write(&format!("in/{name}"), bytes));
        folder.run(&[&["build", "in", "-o", "first"], options].concat()).exits(0);
        folder.run(&[&["init", "in"], options].concat()).exits(0);
        let (before, mut after) =
            (serde_json::from_str::<Value>(&folder.read("first/summary.json")).unwrap(), folder.build("in"));
        after["config_sha256"] = before["config_sha256"].clone();
        assert!(after == before, "{}:\n{}", source.display(), folder.read("in/report.toml"));
        compared += 1;
    }
    assert!(compared > 50);
}
