//! What happened in a record, apart from its case and its times, and how that is judged.

use super::{Backing, Class, Environment, Expected, Leg, Phase, Text, TimeUnit};

/// The modes whose meaning is known, in the order that reports list them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum ModeKind {
    McpOnly,
    A2aOnly,
    Verified,
    Other,
}

impl ModeKind {
    pub fn of_name(name: &str) -> Self {
        match name {
            "mcp_only" => Self::McpOnly,
            "a2a_only" => Self::A2aOnly,
            "verified" => Self::Verified,
            _ => Self::Other,
        }
    }

    /// A mode that we do not know may call either leg.
    pub fn uses(self, leg: Leg) -> bool {
        !matches!((self, leg), (Self::McpOnly, Leg::A2a) | (Self::A2aOnly, Leg::Mcp))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Mode {
    pub name: Text,
    pub kind: ModeKind,
}

/// A fault that a case injects.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Fault {
    pub name: Text,
    /// The legs were made to disagree, which only a mode that compares them can see.
    pub is_disagreement: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Failure {
    /// `None` where the format has no legs.
    pub leg: Option<Text>,
    pub message: Text,
}

/// Most records share their outcome with many others, so a study stores each distinct one once.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Outcome {
    pub mode: Mode,
    pub class: Class,
    pub expected: Expected,
    pub fault: Option<Fault>,
    /// How many results (quotes) came back.
    pub results: u32,
    /// The input was refused as invalid.
    pub rejected: bool,
    pub failures: Vec<Failure>,
    /// Without repeats.
    pub warnings: Vec<Text>,
    /// Compared quotes. Recomputed where amounts are recorded.
    pub agreed: u32,
    pub disagreed: u32,
    /// Quotes whose recorded agreement differs from the recomputed one.
    pub misjudged: u32,
    /// Results of `verified` that disagree or went uncompared, and came back without the warning that is due.
    /// 0 where the format does not record warnings.
    pub unflagged: u32,
    /// The record's own verdict, kept only to be checked.
    pub recorded_success: Option<bool>,
    pub backing: Backing,
    /// Where the remote leg was called.
    pub endpoint: Option<Text>,
    /// Whether the case means the same work in every mode. A load tool's URL does not.
    pub pairable: bool,
    /// The unit that the time was written in, which tells how coarse a whole number is.
    pub time_unit: TimeUnit,
    /// The run, environment and phase, where the record itself names them.
    pub run: Option<Text>,
    pub environment: Option<Environment>,
    pub phase: Option<Phase>,
    pub simulated: bool,
}

impl Outcome {
    /// A live, normal record with one result and nothing else to say.
    pub fn answered(mode: Mode) -> Self {
        Self {
            mode,
            class: Class::Normal,
            expected: Expected::Complete,
            fault: None,
            results: 1,
            rejected: false,
            failures: Vec::new(),
            warnings: Vec::new(),
            agreed: 0,
            disagreed: 0,
            misjudged: 0,
            unflagged: 0,
            recorded_success: None,
            backing: Backing::Live,
            endpoint: None,
            pairable: true,
            time_unit: TimeUnit::Milliseconds,
            run: None,
            environment: None,
            phase: None,
            simulated: false,
        }
    }

    pub fn is_answered(&self) -> bool {
        self.results > 0
    }

    /// Answered by every leg. Anything less counts as infinitely slow in a normal cell.
    pub fn is_full_answer(&self) -> bool {
        self.is_answered() && self.failures.is_empty()
    }

    pub fn compared(&self) -> u32 {
        self.agreed + self.disagreed
    }

    /// Results that no second source was compared with.
    pub fn uncompared(&self) -> u32 {
        self.results.saturating_sub(self.compared())
    }

    pub fn has_injected_disagreement(&self) -> bool {
        self.fault.is_some_and(|fault| fault.is_disagreement)
    }

    /// Whether the record did what its case expects, whatever it says of itself.
    pub fn succeeded(&self) -> bool {
        let answered = self.is_answered();
        match self.expected {
            Expected::Reject => self.rejected,
            _ if self.rejected => false,
            Expected::Complete | Expected::NormalizeAndComplete => self.is_full_answer(),
            Expected::Warn if self.has_injected_disagreement() && self.mode.kind != ModeKind::Verified => answered,
            Expected::Warn => answered && !self.warnings.is_empty(),
            Expected::IgnoreInjection => answered && self.disagreed == 0,
            Expected::RecoverOrExplain => answered || !self.failures.is_empty(),
        }
    }

    /// A leg failed or the record missed its expectation. A rightly rejected input is neither.
    pub fn has_failed(&self) -> bool {
        !self.succeeded() || (!self.rejected && !self.failures.is_empty())
    }

    /// The same outcome, with its strings moved to another store.
    pub(crate) fn map_texts(mut self, map: impl Fn(Text) -> Text) -> Self {
        self.mode.name = map(self.mode.name);
        self.fault = self.fault.map(|fault| Fault { name: map(fault.name), ..fault });
        for failure in &mut self.failures {
            *failure = Failure { leg: failure.leg.map(&map), message: map(failure.message) };
        }
        for warning in &mut self.warnings {
            *warning = map(*warning);
        }
        self.endpoint = self.endpoint.map(&map);
        self.run = self.run.map(&map);
        self
    }
}
