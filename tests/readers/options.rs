//! The options that say how to read a table, and the refusals that end with them.

use serde_json::Value;

use crate::support::*;

fn folder(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    files.iter().for_each(|(name, text)| _ = folder.write(&format!("my runs/{name}"), text));
    folder
}

/// The mode, the time and whether it was answered, of each record that a command lists.
fn listed(ran: Ran) -> Vec<(String, Option<f64>, bool)> {
    let record = |line: &str| {
        let record: Value = serde_json::from_str(line).unwrap();
        (record["mode"].as_str().unwrap().to_owned(), record["elapsed_ms"].as_f64(), record["answered"] == true)
    };
    ran.exits(0).stdout.lines().map(record).collect()
}

fn records(folder: &Folder, options: &[&str]) -> Ran {
    folder.run(&[&["records", "my runs", "--format", "jsonl"], options].concat())
}

fn times(folder: &Folder, options: &[&str]) -> Vec<f64> {
    listed(records(folder, options)).into_iter().filter_map(|record| record.1).collect()
}

#[test]
fn every_refusal_ends_with_a_command_that_reads_the_file() {
    let one = |name, text| vec![(name, text)];
    for (files, expected, answered) in [
        (one("t.csv", "took\n1.5\n2.5\n"), vec![1.5, 2.5], 2),
        (one("t.csv", "kind,spent\nx,1.5\nx,2.5\ny,3.5\ny,4.5\n"), vec![1.5, 2.5, 3.5, 4.5], 4),
        (one("t.csv", "n,heap,quick\n1,1.5,3.5\n2,2.5,4.5\n"), vec![1.5, 2.5, 3.5, 4.5], 4),
        (one("t.csv", "1,1.5\n2,2.5\n"), vec![1.5, 2.5], 2),
        (one("t.csv", "von,bis\n1772442000000,1772442000002\n1772442000010,1772442000013\n"), vec![2.0, 3.0], 2),
        (one("t.csv", "tool,mean_ms,p95_ms\na,1.5,3\nb,2.5,4\n"), vec![1.5, 2.5], 2),
        (one("t.csv", "latency_ms,status\n1.5,0\n2.5,0\n3.5,2\n"), vec![1.5, 2.5, 3.5], 2),
        (one("t.csv", "latency_ms,error\n1.5,\n-1,\n2.5,reset\n"), vec![1.5, 2.5], 1),
        (one("t.csv", "mode,latency_ms\na,1.5\na,\na,2.5\n"), vec![1.5, 2.5], 2),
        (one("t.csv", "metric,value\nwall_ms,1.5\nrss_mb,7\nwall_ms,2.5\n"), vec![1.5, 2.5], 2),
        (one("t.csv", "value,unit\n1.5,ms\n7,MB\n2.5,ms\n"), vec![1.5, 2.5], 2),
        (
            one("t.json", r#"{"all": [{"time_ms": 1.5}, {"time_ms": 2.5}], "slowest": [{"time_ms": 2.5}]}"#),
            vec![1.5, 2.5],
            2,
        ),
        (vec![("a.csv", "duration_ms,latency_ms\n9,1.5\n9,2.5\n"), ("b.csv", "wall_ms\n7\n")], vec![1.5, 2.5], 2),
    ] {
        let folder = folder(&files);
        let refusal = records(&folder, &[]).exits(2).stderr;
        let command = shlex::split(&refusal.lines().last().unwrap().replace("UNIT", "ms")).unwrap();
        assert_eq!(command[0], "report", "{refusal}");
        let read = listed(folder.run(&Vec::from_iter(command[1..].iter().map(String::as_str))));
        let mut times = Vec::from_iter(read.iter().filter_map(|record| record.1));
        times.sort_by(f64::total_cmp);
        assert_eq!((times, read.iter().filter(|record| record.2).count()), (expected, answered), "{refusal}");
    }
}

#[test]
fn a_condition_may_be_on_any_column_and_is_said() {
    let folder = folder(&[("t.csv", "mode,size,time_s,rss,ok\na,9,1,70,true\na,10,2,80,true\na,100,3,90,false\n")]);
    for (condition, expected) in [
        ("size<10", vec![1000.0]),
        ("size>=10", vec![2000.0, 3000.0]),
        ("time_s<=2", vec![1000.0, 2000.0]),
        ("elapsed_ms>2000", vec![3000.0]),
        ("rss=80", vec![2000.0]),
        ("ok!=true", vec![3000.0]),
    ] {
        assert_eq!(times(&folder, &["--where", condition]), expected, "{condition}");
    }
    folder.run(&["build", "my runs", "-o", "out", "--where", "rss>75"]).exits(0);
    assert_has(&folder.read("out/index.html"), &["where rss&gt;75 count"]);
    assert_has(&records(&folder, &["--where", "size<big"]).exits(2).stderr, &["no condition"]);
}

#[test]
fn failed_replaces_what_was_inferred() {
    let folder = folder(&[("t.csv", "latency_ms,ok,grade\n1,false,0.9\n2,true,0.2\n")]);
    let answered = |options| Vec::from_iter(listed(records(&folder, options)).into_iter().map(|record| record.2));
    assert_eq!(
        [answered(&[]), answered(&["--failed=grade<0.5"]), answered(&["--failed=none"])],
        [[false, true], [true, false], [true; 2]]
    );
    assert_eq!(times(&folder, &["--failed", "--failed=grade<0.5"]), [2.0]);
    assert_has(&records(&folder, &["--failed=grad<1"]).exits(2).stderr, &["the nearest is `grade`"]);
}

#[test]
fn an_option_that_a_file_cannot_follow_is_an_error_unless_the_file_holds_no_records() {
    let folder = folder(&[("a.csv", "x_ms,wall_ms\n1,2\n"), ("about.json", "{\n\"name\": \"site\"\n}")]);
    assert_eq!(times(&folder, &["--time", "x_ms"]), [1.0]);
    folder.write("my runs/b.csv", "wall_ms\n3\n");
    for options in [["--time", "x_ms"], ["--stack", "{mode=x}_ms"], ["--columns", "x_ms,wall_ms"]] {
        assert_has(&records(&folder, &options).exits(2).stderr, &["b.csv"]);
    }
}

#[test]
fn any_label_may_be_the_case_and_any_measure_may_get_a_direction() {
    let rows =
        (0..48).map(|row| format!("{},s{},{},{}.5\n", ["a", "b"][row % 2], row / 4, 10 + row, 100 * (row % 2) + row));
    let folder = folder(&[("t.csv", &format!("mode,site,latency_ms,lumens\n{}", String::from_iter(rows)))]);
    let first = records(&folder, &["--case-from", "site"]).exits(0).stdout;
    assert_eq!(serde_json::from_str::<Value>(first.lines().next().unwrap()).unwrap()["case"], "s0");
    for (better, winner) in [("higher", "b"), ("lower", "a")] {
        let ran = folder.run(&["compare", "a", "b", "my runs", "--measure", "lumens", "--better", better, "--json"]);
        assert_eq!(ran.exits(0).json()["conclusions"][0]["comparison"]["winner"], winner);
    }
}
