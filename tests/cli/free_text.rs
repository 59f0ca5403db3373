//! Prompts, people and the words of commands are not published. All of those here are made up.

use serde_json::json;

use crate::support::*;

/// All that a build writes and prints.
fn published(folder: &Folder, options: &[&str]) -> String {
    let ran = folder.run(&[&["build", "in", "-o", "out"], options].concat()).exits(0);
    let files = folder.files("out").into_iter().map(|(path, bytes)| path + &String::from_utf8_lossy(&bytes));
    files.chain([ran.stdout, ran.stderr]).collect()
}

#[track_caller]
fn assert_lacks(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(!text.contains(part), "`{part}` is in: {:?}", text.lines().find(|line| line.contains(part)));
    }
}

/// Two modes, with six records each for every value of the column.
fn table(column: &str, values: &[&str]) -> Folder {
    let mut csv = format!("mode,{column},elapsed_ms\n");
    for (repeat, (place, value)) in (0..6).flat_map(|repeat| values.iter().enumerate().map(move |it| (repeat, it))) {
        csv += &format!("a,\"{value}\",{0}.5\nb,\"{value}\",2{0}.5\n", 10 * (place + 1) + repeat);
    }
    let folder = Folder::new();
    folder.write("in/r.csv", csv);
    folder
}

#[test]
fn a_value_that_reads_like_a_sentence_gets_a_neutral_name() {
    for (column, values, private, name) in [
        ("prompt", ["Diagnose Odile", "Is Odile ill"], "Odile", "prompt-2"),
        ("userQuestion", ["Odile Marsh 1981", "Where's Odile?"], "Odile", "question-2"),
        ("case", ["Write To Odile", "¿Dónde vive Odile?"], "Odile", "case-2"),
        ("note", ["Call Odile about her scan", "Ask Odile."], "Odile", "text-2"),
        ("note", ["请总结患者王芳的病历", "王芳さんの住所を教えて"], "王芳", "text-2"),
        ("username", ["omarsh", "omarsh2"], "omarsh", "user-2"),
        ("Customer ID", ["88112233", "88112244"], "881122", "user-2"),
    ] {
        let published = published(&table(column, &values), &["--by", column]);
        assert_lacks(&published, &[private]);
        assert_has(&published, &[name, "[names]", &format!("keep = [\"{column}\"]")]);
    }
}

#[test]
fn names_of_work_and_of_machines_stay() {
    for (column, values) in [
        ("case", ["cold start", "GET /items"]),
        ("case", ["12.4 SEK to NOK", "404 PLN to SEK, NOK, DKK"]),
        ("prompt", ["short", "long_2k"]),
        ("cpu", ["AMD EPYC 7763 64-Core Processor", "Intel(R) Xeon(R) CPU @ 2.20GHz"]),
        ("machine", ["Darwin arm64, 8 cores", "Linux x86_64, AMD Ryzen 7 5800H with Radeon Graphics, 16 cores"]),
        ("user_agent", ["curl", "firefox"]),
    ] {
        let published = published(&table(column, &values), &["--by", column]);
        assert_has(&published, &values);
        assert_lacks(&published, &["may be private"]);
    }
}

#[test]
fn keep_and_names_publish_what_the_author_chooses() {
    let prompts = ["Write to Odile now", "Write to Piet now", "Write to Runa now"];
    let folder = table("prompt", &prompts);
    folder.write("in/report.toml", "keep = ['Write to Piet now']\n[names]\n'Write to Odile now' = 'letter'");
    let chosen = published(&folder, &["--by", "prompt"]);
    assert_has(&chosen, &["letter", prompts[1], "prompt-1"]);
    assert_lacks(&chosen, &["Odile", "Runa"]);
    for name in ["prompt-1", prompts[2]] {
        // The times of `a` are 30.5 to 35.5 ms for the third prompt.
        folder.run(&["check", "in", "--claim", &format!("max(a, prompt='{name}') = 35.5 ms")]).exits(0);
    }
    assert_has(&published(folder.write("in/report.toml", "keep = ['prompt']"), &["--by", "prompt"]), &prompts);
}

#[test]
fn a_prompt_or_user_is_not_published_by_what_quotes_it() {
    let folder = Folder::new();
    let row = |place: usize| {
        let prompt = ["Write to Odile", "Write to Odile and Piet"][place % 2];
        let error = if place < 4 { format!("omarsh may not ask: {prompt}!") } else { String::new() };
        json!({"mode": (["a", "b"][place / 2 % 2]), "prompt": prompt, "user": "omarsh", "elapsed_ms": 9.5, "error": error})
    };
    folder.write_lines("in/r.jsonl", (0..24).map(row));
    let all = published(&folder, &[]);
    assert_has(&all, &["user-1 may not ask: prompt-1!", "user-1 may not ask: prompt-2!"]);
    let filtered = published(&folder, &["--where", "prompt=Write to Odile", "--where", "user=omarsh"]);
    let as_modes = published(&folder, &["--mode-from", "prompt"]);
    let mistyped = folder.run(&["build", "in", "--where", "prompt=Write"]).exits(2).stderr;
    assert_lacks(&(all + &filtered + &as_modes + &mistyped), &["Odile", "Piet", "omarsh"]);
}

#[test]
fn more_prompts_than_can_be_groups_are_not_published_either() {
    let rows =
        (0..12_000).map(|place| format!("a,Write to Odile on day {place},9.5\nb,Write to Odile on day {place},19.5\n"));
    let folder = Folder::new();
    folder.write("in/r.csv", "mode,case,elapsed_ms\n".to_owned() + &String::from_iter(rows));
    assert_lacks(&published(&folder, &[]), &["Odile"]);
}

#[test]
fn a_word_of_a_command_is_published_only_if_it_is_kept() {
    let result = |(command, time): (&str, f64)| json!({"command": command, "times": [time, time]});
    let (folder, results) = (Folder::new(), [("./sort bubble 100", 0.25), ("./sort heap 100", 0.5)].map(result));
    let neutral = published(folder.write("in/h.json", json!({"results": results}).to_string()), &[]);
    assert_has(&neutral, &["./sort #2", "[names]"]);
    assert_lacks(&neutral, &["bubble", "heap"]);
    // Release 0.3.0 published this name, and so markers hold it.
    folder.run(&["check", "in", "--claim", "p50('./sort heap') = 500 ms"]).exits(0);
    folder.run(&["check", "in", "--claim", "p50('./sort 100') = 500 ms"]).exits(2);
    assert_has(&published(folder.write("in/report.toml", "keep = ['heap']"), &[]), &["\"./sort heap\""]);
    assert_has(&published(folder.write("in/report.toml", "keep = ['mode']"), &[]), &["\"./sort bubble 100\""]);
}

#[test]
fn an_error_quotes_no_private_part_of_a_cell() {
    let long = format!("https://omarsh:{}@db.example.org/", "damson".repeat(12));
    for cell in ["postgres://omarsh:damson@db.example.org/a?k=damson", &long, "Please write to omarsh today"] {
        let folder = Folder::new();
        let refusal = folder.write("r.csv", format!("mode,elapsed_ms\na,1.5\na,{cell}\n")).refusal("r.csv");
        assert_has(&refusal, &["r.csv:3: ", "elapsed_ms"]);
        assert_lacks(&refusal, &["omarsh", "damson", "example"]);
    }
    let missing = Folder::new().refusal("https://omarsh:damson@localhost/r.csv");
    assert_lacks(&missing, &["omarsh", "damson"]);
}

#[test]
fn nested_keys_are_no_hosts() {
    let keys = json!({"use": {"local_words": 3.5, "net": 4.5}, "cpu": {"share": {"io": 5.5}}, "api.example.com": 6.5});
    let folder = Folder::new();
    folder.write_lines("in/r.jsonl", (0..6).map(|_| with(json!({"mode": "a", "elapsed_ms": 1.5}), keys.clone())));
    let published = published(&folder, &[]);
    assert_has(&published, &["\"use.local_words\"", "\"use.net\"", "\"cpu.share.io\""]);
    assert_lacks(&published, &["example.com"]);
}
