//! `report init`.

use crate::examples::examples;
use crate::support::*;

#[test]
fn it_shows_each_column_and_never_overwrites() {
    let folder = Folder::new();
    folder.write("in/t.csv", "engine,took,ok\nash,1.5,true\nyew,2.5,false\n");
    assert_has(&folder.run(&["init", "in"]).exits(2).stderr, &["report init in --unit UNIT"]);
    assert!(!folder.path("in/report.toml").exists());
    let screen = folder.run(&["init", "in", "--unit", "s"]).exits(0).stdout;
    let row = |name| screen.lines().find(|line| line.trim_start().starts_with(name)).unwrap();
    assert_has(row("engine"), &["text", "ash, yew", "mode", "named like"]);
    assert_has(row("ok"), &["yes or no", "success"]);
    assert_has(&folder.read("in/report.toml"), &["time = \"took:s\"", "engine = \"mode\""]);
    folder.write("in/report.toml", "unit = 'ms'");
    assert_has(&folder.run(&["init", "in"]).exits(0).stdout, &["left as it is"]);
    assert_eq!(folder.read("in/report.toml"), "unit = 'ms'");
}

#[test]
fn what_was_written_down_holds_when_the_records_would_now_suggest_otherwise() {
    let folder = Folder::new();
    let rows = "ash,x,1.5\nyew,x,2.5\nash,x,3.5\nyew,x,4.5\n";
    folder.write("in/t.csv", format!("tree,model,time_ms\n{rows}"));
    folder.run(&["init", "in"]).exits(0);
    folder.write("in/t.csv", format!("tree,model,time_ms\n{rows}{}", rows.replace('x', "z")));
    assert_eq!(cell(&folder.build("in"), "ash", "normal")["records"], 4);
}

#[test]
fn it_changes_no_report_of_the_examples() {
    for (name, files) in examples().into_iter().filter(|(_, files)| files.iter().all(|(file, _)| file != "report.toml"))
    {
        let folder = Folder::new();
        files.iter().for_each(|(file, text)| _ = folder.write(&format!("in/{file}"), text));
        let before = folder.build("in");
        folder.run(&["init", "in"]).exits(0);
        let mut after = folder.build("in");
        assert!(after["config_sha256"].take().is_string());
        assert_eq!(after, before, "{name}");
    }
}

#[test]
fn a_summary_that_the_recipe_would_fit_is_listed_under_skip() {
    let folder = Folder::new();
    folder.write("in/runs.csv", "model,task,correct\nash,x,1\nash,y,0\nyew,x,1\nyew,y,1\n");
    folder.write("in/sizes.csv", "model,parameters\nash,7\nyew,13\n").write("in/later.csv", "");
    let before = folder.build("in");
    assert_has(&folder.run(&["init", "in"]).exits(0).stdout, &["1 file"]);
    assert_has(&folder.read("in/report.toml"), &["skip = [\"sizes.csv\"]"]);
    assert_eq!(folder.build("in")["runs"], before["runs"]);
}

#[test]
fn a_column_named_file_is_not_the_name_of_the_file() {
    let folder = Folder::new();
    folder.write("in/oak.csv", "file,time_ms\na.png,1\nb.png,5\na.png,2\nb.png,6\n");
    folder.write("in/elm.csv", "file,time_ms\na.png,3\nb.png,7\na.png,4\nb.png,8\n");
    folder.run(&["init", "in"]).exits(0);
    assert_eq!(cell(&folder.build("in"), "oak", "normal")["latency"]["p50"]["value"], 2.0);
}

#[test]
fn a_skipped_file_is_named_holds_no_gate_up_and_is_read_when_it_is_asked_for() {
    let folder = Folder::new();
    for side in ["old", "new"] {
        folder.write(&format!("{side}/t.csv"), "mode,elapsed_ms\na,10\na,11\na,12\n");
        folder.write(&format!("{side}/monitor/1.csv"), "core,watts\nx,1.5\ny,0.5\n");
    }
    assert_has(&folder.run(&["diff", "old", "new"]).exits(3).stdout, &["`skip`"]);
    folder.write("new/report.toml", "skip = ['./monitor/']");
    folder.run(&["diff", "old", "new"]).exits(0);
    assert_has(&findings(&folder.build("new"), "skipped_input").concat(), &["monitor/1.csv", "under `skip`"]);
    assert_has(&folder.run(&["build", "new/monitor/1.csv", "--config", "new/report.toml"]).exits(2).stderr, &["watts"]);
}

#[test]
fn a_stored_list_of_files_to_skip_still_opens() {
    assert_eq!(cell(&Folder::new().build(&project("tests/stored/skip")), "oak", "normal")["records"], 3);
}
