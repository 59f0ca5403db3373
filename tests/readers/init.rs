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
