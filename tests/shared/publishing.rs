//! What is published of inputs that hold secrets, and of those that only look as if they did.

use crate::shared;
use crate::support::*;

fn published(trap: &str) -> String {
    let (folder, path) = (Folder::new(), shared(&format!("traps/{trap}")));
    let built = folder.run(&["build", &path, "-o", "out"]).exits(0);
    let files = folder.files("out").into_iter().map(|(path, bytes)| path + &String::from_utf8_lossy(&bytes));
    files.chain([built.stdout, built.stderr]).collect()
}

#[test]
fn commands_lose_their_passwords_and_keys() {
    let published = published("leak-cmd");
    assert_has(&published, &["redis-cli", "./bench", "mongosh", "curl", "sshpass", "./llm"]);
    assert!(!["fake", "alice", "build01"].iter().any(|secret| published.to_lowercase().contains(secret)));
}

#[test]
fn ordinary_names_stay() {
    assert_has(&published("versions"), &["\"jdk-17.0.8.1\"", "\"jdk-21.0.4.1\""]);
    assert_has(&published("stamps"), &["\"202603020915\""]);
    assert_has(&published("mode-query"), &["\"curl limit=10\"", "\"curl limit=1000\""]);
}
