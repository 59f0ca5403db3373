//! Help, completions, colour and `--open`.

use crate::support::*;
use crate::three_modes;

#[test]
fn every_command_has_help_with_an_example() {
    for command in ["build", "compare", "check", "sync", "records", "completions"] {
        assert_has(
            &Folder::new().run(&[command, "--help"]).exits(0).stdout,
            &["Example", &format!("  report {command} ")],
        );
    }
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish"] {
        assert_has(&Folder::new().run(&["completions", shell]).exits(0).stdout, &["writeup", "disagreed"]);
    }
}

#[test]
fn colour_is_absent_from_a_pipe_and_with_no_color() {
    let folder = three_modes();
    let is_coloured = |variables: &[&str]| {
        let mut command = folder.command(&["compare", "fast", "slow", "in"]);
        Ran::of(command.env_remove("NO_COLOR").envs(variables.iter().map(|name| (name, "1")))).stdout.contains('\u{1b}')
    };
    assert_eq!(
        [is_coloured(&[]), is_coloured(&["CLICOLOR_FORCE"]), is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"])],
        [false, true, false]
    );
}

#[cfg(target_os = "linux")]
#[test]
fn open_hands_the_page_to_the_desktop() {
    use std::os::unix::fs::PermissionsExt;
    let folder = three_modes();
    let build =
        || Ran::of(folder.command(&["build", "in", "-o", "out", "--open"]).env("PATH", folder.path("bin"))).exits(0);
    assert_has(&build().stderr, &["no browser could be opened"]);
    folder.write("bin/xdg-open", "#!/bin/sh\necho \"$1\" > opened\n");
    std::fs::set_permissions(folder.path("bin/xdg-open"), PermissionsExt::from_mode(0o755)).unwrap();
    build();
    let opened = || std::fs::read_to_string(folder.path("opened")).ok().filter(|text| !text.is_empty());
    let waited =
        (0..500).find_map(|_| opened().or_else(|| (std::thread::sleep(std::time::Duration::from_millis(20)), None).1));
    assert_eq!(waited.as_deref(), Some("out/index.html\n"));
}
