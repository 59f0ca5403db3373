//! What reading found that keeps a diff from passing, though no row shows it.

use crate::analysis::findings::{Fact, input_findings};
use crate::study::{NoticeKind, RunId, Study};

/// A tool says that work failed or was dropped, and wrote no record of it.
const LOST_WORK: [&str; 4] = ["benchmark_failed", "checks_failed", "dropped_iterations", "unfinished_run"];
/// The times are of only a part of each request.
const SHORT_TIMES: &str = "redirects_left_out";
/// A request that got no reply has no record.
const SILENT_FAILURES: &str = "failures_not_recorded";

#[derive(Default)]
pub(super) struct Flaws {
    /// The places among the study's notices of the unread files, and of the work that the later side lost.
    pub notices: Vec<usize>,
    /// The runs whose times are too short, and those whose failures leave no record.
    pub understated: Vec<RunId>,
    pub silent: Vec<RunId>,
}

impl Flaws {
    pub fn of(study: &Study) -> Self {
        let mut flaws = Self::default();
        for finding in input_findings(study) {
            let Fact::Notices(places) = finding.fact else { continue };
            let is_after = finding.run.is_none_or(|run| study.runs[run].side == 1);
            match study.notices[places[0]].kind {
                NoticeKind::Unread => flaws.notices.extend(places),
                NoticeKind::Finding(SILENT_FAILURES) => flaws.silent.extend(finding.run),
                NoticeKind::Finding(SHORT_TIMES) => {
                    flaws.understated.extend(finding.run);
                    flaws.notices.extend(places);
                }
                NoticeKind::Finding(code) if is_after && LOST_WORK.contains(&code) => flaws.notices.extend(places),
                _ => {}
            }
        }
        flaws
    }
}
