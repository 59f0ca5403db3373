//! Throughput under coarse clocks and across rests. The records are made up, at rates that are known.

use crate::support::Folder;

const FIRST_SECOND: u64 = 1_750_000_000;

fn is_within(folder: &Folder, mode: &str, [least, most]: [u32; 2]) {
    let [above, below] = [format!("throughput({mode}) > {least}"), format!("throughput({mode}) < {most}")];
    folder.run(&["check", "study", "--claim", &above, "--claim", &below]).exits(0);
}

#[test]
fn whole_seconds_give_the_true_rate_wherever_in_a_second_the_test_began() {
    // 100 requests a second for 6 s, from so many hundredths into a second.
    for late in [0, 30, 95] {
        let second = |request: u64| FIRST_SECOND + (request + late) / 100;
        let table = String::from_iter((0..600).map(|it| format!("a,{},5.{}\n", second(it), it % 7 + 1)));
        let folder = Folder::new();
        folder.write("study/r.csv", format!("mode,timestamp,latency_ms\n{table}"));
        is_within(&folder, "a", [97, 103]);

        // k6 notes when a request ended.
        let points = String::from_iter(
            (0..600).map(|it| format!("http_req_duration,{},5.{},,,,true,200,\n", second(it), it % 7 + 1)),
        );
        let folder = Folder::new();
        folder.write(
            "study/a.csv",
            format!("metric_name,timestamp,metric_value,check,error,error_code,expected_response,status,extra_tags\n{points}"),
        );
        is_within(&folder, "a", [97, 103]);
    }
}

#[test]
fn the_rests_between_trials_are_no_part_of_their_time() {
    // Three times 10 s at 50 a second, and 30 s between them.
    let study = |trial: fn(u64) -> u64| {
        let start_ms = |request: u64| FIRST_SECOND * 1000 + request / 500 * 40_000 + request % 500 * 20;
        let table =
            String::from_iter((0..1500).map(|it| format!("a,{},{},9.{}\n", trial(it), start_ms(it), it % 7 + 1)));
        let folder = Folder::new();
        folder.write("study/r.csv", format!("mode,trial,timestamp,latency_ms\n{table}"));
        folder
    };
    is_within(&study(|request| 1 + request / 500), "a", [48, 52]);
    // 20 requests within 40 ms, every 5 s: 200 answers in 45 s.
    let bursts = String::from_iter(
        (0..200).map(|it| format!("a,{},{},1.5\n", it / 20, FIRST_SECOND * 1000 + it / 20 * 5000 + it % 20 * 2)),
    );
    let folder = Folder::new();
    folder.write("study/r.csv", format!("mode,round,timestamp,latency_ms\n{bursts}"));
    folder.run(&["check", "study", "--claim", "throughput(a) = 4.4"]).exits(0);
    // One test that sends bursts has 1,500 answers in 90 s.
    study(|_| 1).run(&["check", "study", "--claim", "throughput(a) = 17"]).exits(0);
}
