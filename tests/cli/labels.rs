//! Labels and measures: the options that use them, and unlike work.

use serde_json::{Value, json};

use crate::support::*;

/// `new` is a fifth slower on both pages, and mostly got the quick one.
fn uneven_mix() -> Folder {
    let mut text = "mode,page,request_id,elapsed_ms,ok\n".to_owned();
    for place in 0..60 {
        for (mode, factor, is_slow) in [("old", 1.0, place % 4 != 0), ("new", 1.2, place % 4 == 0)] {
            let (page, time) = if is_slow { ("search", 200.0) } else { ("home", 10.0) };
            text += &format!(
                "{mode},{page},{mode}-{place},{},true\n",
                time * factor * (1.0 + (place * 7 % 11) as f64 / 999.0)
            );
        }
    }
    let folder = Folder::new();
    folder.write("in/t.csv", text);
    folder
}

fn conclusion(folder: &Folder, options: &[&str]) -> Value {
    folder.run(&[&["compare", "new", "old", "in", "--json"], options].concat()).exits(0).json()["conclusions"][0]
        .clone()
}

#[test]
fn groups_decide_unless_the_mix_is_what_is_measured() {
    let folder = uneven_mix();
    let by_groups = conclusion(&folder, &[]);
    assert_eq!([&by_groups["verdict"], &by_groups["comparison"]["unlike_work"]["cause"]], ["slower", "mix_differs"]);
    assert_eq!(conclusion(&folder, &["--pool", "page"])["verdict"], "faster");
    assert_eq!(conclusion(folder.write("in/report.toml", "pool = \"page\""), &[])["verdict"], "faster");
}

#[test]
fn a_label_that_restates_the_mode_is_no_confound() {
    let rows = (0..30).map(|place| format!("old,1.0,{}.5\nnew,2.0,{}.5\n", 100 + place % 7, 50 + place % 5));
    let folder = Folder::new();
    let conclusion =
        conclusion(folder.write("in/t.csv", format!("mode,release,elapsed_ms\n{}", String::from_iter(rows))), &[]);
    assert_eq!((&conclusion["verdict"], &conclusion["comparison"]["unlike_work"]), (&json!("faster"), &Value::Null));
}

#[test]
fn by_gives_a_verdict_for_each_value() {
    let conclusion = conclusion(&uneven_mix(), &["--by", "page"]);
    for (page, sizes) in [("home", json!({"a": 45, "b": 15})), ("search", json!({"a": 15, "b": 45}))] {
        let group = find(&conclusion["groups"], json!({"labels": {"page": page}, "verdict": "slower", "n": sizes}));
        assert_close(&group["relative"]["value"], 0.2, 0.01);
    }
}

#[test]
fn where_keeps_some_records_and_every_output_says_so() {
    let folder = uneven_mix();
    for (filter, records) in [("page=home", 45), ("page!=home", 15), ("request_id=new-3", 1)] {
        let screen = folder.run(&["build", "in", "-o", "out", "--where", filter]).exits(0).stdout;
        let summary: Value = serde_json::from_str(&folder.read("out/summary.json")).unwrap();
        assert_eq!(cell(&summary, "new", "normal")["records"], records);
        let (label, value) = filter.split_once('=').map(|(label, value)| (label.trim_end_matches('!'), value)).unwrap();
        assert_eq!(summary["filters"], json!([{"label": label, "value": value, "negated": filter.contains('!')}]));
        for output in [screen, folder.read("out/report.md"), folder.read("out/index.html")] {
            assert_has(&output, &[label, value]);
        }
    }
    assert_has(conclusion(&folder, &["--where", "page=home"])["sentence"].as_str().unwrap(), &["home"]);
}

#[test]
fn the_mode_can_come_from_any_label_and_the_old_modes_stay_in_view() {
    let folder = uneven_mix();
    let ran = folder.run(&["compare", "home", "search", "in", "--mode-from", "page", "--json"]).exits(0);
    let comparison = &ran.json()["conclusions"][0]["comparison"];
    assert_eq!(comparison["verdict"], "faster");
    assert_eq!(comparison["unlike_work"]["labels"], json!(["recorded_mode"]));
}

#[test]
fn a_name_that_cannot_serve_is_refused_with_its_reason() {
    let folder = uneven_mix();
    for (options, said) in [
        (["--by", "request_id"], "a value of its own"),
        (["--mode-from", "request_id"], "a value of its own"),
        (["--by", "pgae"], "the nearest is `page`"),
        (["--where", "page=hom"], "the nearest is `home`"),
        (["--where", "page"], "LABEL=VALUE"),
        (["--measure", "elapsed"], "the nearest is `elapsed_ms`"),
    ] {
        assert_has(&folder.run(&[&["compare", "new", "old", "in"], &options[..]].concat()).exits(2).stderr, &[said]);
    }
}

#[test]
fn a_negative_measure_keeps_its_sign_and_higher_can_be_better() {
    let rows = (0..21).map(|place| format!("old,q{place},10.5,{}\nnew,q{place},10.5,{}\n", -30 - place, -10 - place));
    let folder = Folder::new();
    folder.write("in/t.csv", format!("mode,case,elapsed_ms,score\n{}", String::from_iter(rows)));
    let comparison = &conclusion(&folder, &["--measure", "score"])["comparison"];
    assert_eq!([&comparison["verdict"], &comparison["winner"]], ["higher", "new"]);
    let summary = folder.build("in");
    let score = find(&cell(&summary, "old", "normal")["measures"], json!({"measure": "score"}));
    assert_eq!([&score["p50"]["value"], &score["mean"]["value"]], [-40.0, -40.0]);
}

#[test]
fn a_mode_that_is_only_called_verified_brings_no_word_of_agreement() {
    let rows = (0..20).map(|place| format!("verified,{}.5,true\nplain,{}.5,true\n", 100 + place % 7, 50 + place % 5));
    let folder = Folder::new();
    folder.write("in/t.csv", format!("mode,elapsed_ms,ok\n{}", String::from_iter(rows)));
    let screen = folder.run(&["build", "in", "-o", "out"]).exits(0).stdout;
    let said = (screen + &folder.read("out/report.md")).to_lowercase();
    for word in ["agree", "quote", "unverified", "verification"] {
        assert!(!said.contains(word), "`{word}` is in:\n{said}");
    }
}
