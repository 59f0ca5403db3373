//! Findings about what the records claim, and how the coordinator behaved.

use super::{Audit, Code, Finding, Subject};
use crate::analysis::Cell;
use crate::phrase::{count, counted, list, of};
use crate::study::{Class, Failure, Leg, ModeKind, Outcome};

/// A way to break the failure policy, told from an outcome and the number of its legs that failed.
type Breach = (fn(&Outcome, usize) -> bool, &'static str);

const BREACHES: [Breach; 4] = [
    (
        |outcome, legs_down| legs_down == 1 && !outcome.is_answered(),
        "one leg was down and the other's result did not come back",
    ),
    (
        |outcome, legs_down| legs_down == 1 && outcome.compared() > 0,
        "one leg was down and a quote was passed off as compared",
    ),
    (|outcome, legs_down| legs_down == 2 && outcome.is_answered(), "both legs were down and a result came back"),
    (|outcome, _| outcome.unflagged > 0, "an unverified or disagreeing quote came back without its warning"),
];

impl Audit<'_> {
    pub(super) fn conduct(&self) -> Vec<Finding> {
        let single = [self.success_mismatch(), self.agreement_mismatch(), self.protocol_version()];
        let breaches = BREACHES.iter().filter_map(|breach| self.policy_violation(breach));
        single.into_iter().flatten().chain(breaches).chain(self.unverified_quotes()).collect()
    }

    fn success_mismatch(&self) -> Option<Finding> {
        let evidence = self.records_where(|outcome| outcome.recorded_success == Some(!outcome.succeeded()))?;
        let message = format!(
            "In {} of {}, the recorded success flag is not what the case's expectation gives. The figures \
             use the recomputed one.",
            counted(evidence.records, "record"),
            list(&evidence.modes, 4),
        );
        Some(self.finding(Code::SuccessMismatch, &[Subject::Success], message, evidence))
    }

    fn agreement_mismatch(&self) -> Option<Finding> {
        let evidence = self.records_where(|outcome| outcome.misjudged > 0)?;
        let quotes: u64 = self.run.tallies(&self.study.table).map(|tally| tally.sum(|outcome| outcome.misjudged)).sum();
        let message = format!(
            "For {}, the recorded agreement is not what the amounts give at a tolerance of {}%. The \
             figures use the recomputed one.",
            counted(quotes, "quote"),
            (self.study.config.tolerance * rust_decimal::Decimal::ONE_HUNDRED).normalize(),
        );
        Some(self.finding(Code::AgreementMismatch, &[Subject::Agreement], message, evidence))
    }

    fn protocol_version(&self) -> Option<Finding> {
        let is_unknown_method =
            |failure: &Failure| self.study.raw(failure.message).to_lowercase().contains("method not found");
        let evidence = self.records_where(|outcome| outcome.failures.iter().any(is_unknown_method))?;
        let message = format!(
            "{} failed with \"Method not found\". That is likely an A2A version mismatch: 0.3 serves \
             message/send, and 1.0 calls SendMessage.",
            counted(evidence.records, "record")
        );
        Some(self.finding(Code::ProtocolVersion, &[Subject::Success], message, evidence))
    }

    fn policy_violation(&self, (is_breach, what): &Breach) -> Option<Finding> {
        let evidence = self.records_where(|outcome| {
            let has_failed = |leg: &&Leg| {
                outcome.failures.iter().any(|it| it.leg.is_some_and(|it| self.study.raw(it) == leg.as_str()))
            };
            outcome.mode.kind == ModeKind::Verified
                && !outcome.rejected
                && is_breach(outcome, Leg::ALL.iter().filter(has_failed).count())
        })?;
        let message =
            format!("In {}, {what}. That breaks the failure policy of verified.", counted(evidence.records, "record"));
        Some(self.finding(Code::PolicyViolation, &[Subject::Success, Subject::Agreement], message, evidence))
    }

    fn unverified_quotes(&self) -> Vec<Finding> {
        let finding = |cell: &Cell| {
            let agreement = cell.counts.agreement.filter(|agreement| agreement.unverified > 0)?;
            let evidence = self.records_where(|outcome| {
                outcome.class == Class::Normal
                    && outcome.uncompared() > 0
                    && self.study.shown(outcome.mode.name) == cell.mode
            })?;
            let message = format!(
                "{} of {} went unverified and left the denominator: agreement reads {}, but {} quotes came back.",
                counted(agreement.unverified, "normal quote"),
                cell.mode,
                of(agreement.agreed, agreement.compared),
                count(agreement.compared + agreement.unverified),
            );
            Some(self.finding(Code::UnverifiedQuotes, &[Subject::Agreement], message, evidence))
        };
        self.summary.cells_of(Class::Normal).filter_map(finding).collect()
    }
}
