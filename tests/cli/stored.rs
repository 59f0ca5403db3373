//! What users keep must open in every later release. Add to these samples, and never edit them.

use serde_json::json;

use crate::support::*;

#[test]
fn version_1_of_the_configuration_the_markers_and_the_exports_still_opens() {
    let (folder, stored) = (Folder::new(), project("tests/stored/v1"));
    folder.run(&["check", &stored, "--writeup", &format!("{stored}/post.md")]).exits(0);
    for export in ["records.jsonl", "records.csv", "records.parquet"] {
        let summary = folder.build(&project(&format!("tests/stored/v1-exports/{export}")));
        let verified = cell(&summary, "verified", "normal");
        assert_eq!([&summary["runs"][0]["name"], &summary["runs"][0]["environment"]], ["monday", "hosted"]);
        assert_eq!(verified["latency_answered"]["p50"]["value"], 1500.5);
        assert_eq!(verified["agreement"], json!({"agreed": 1, "compared": 2, "unverified": 1}));
    }
}
