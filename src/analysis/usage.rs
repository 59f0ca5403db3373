//! Tokens and cost by mode, and the extra that verification takes.

use rust_decimal::Decimal;

use super::pairing::Pairing;
use crate::study::{Class, Detail, ModeKind, ModeRecords, Row, Run, Study, Table};

#[derive(Debug, Clone, Default)]
pub struct Usage {
    /// Empty where nothing is recorded.
    pub modes: Vec<ModeUsage>,
    pub extras: Vec<Extra>,
}

/// Of the normal records, answered or not: a failure is paid for too.
#[derive(Debug, Clone)]
pub struct ModeUsage {
    pub mode: String,
    pub records: usize,
    pub input_tokens: Option<Spend>,
    pub output_tokens: Option<Spend>,
    pub cost_usd: Option<Spend>,
}

/// A sum over the records that hold the quantity.
#[derive(Debug, Clone, Copy)]
pub struct Spend {
    pub records: usize,
    pub total: Decimal,
}

/// What a record of `verified` takes beyond one of `over`, on average over the cases that both have.
#[derive(Debug, Clone)]
pub struct Extra {
    pub over: String,
    pub input_tokens: Option<Decimal>,
    pub output_tokens: Option<Decimal>,
    pub cost_usd: Option<Decimal>,
}

type Quantity = fn(&Detail) -> Option<Decimal>;

const QUANTITIES: [Quantity; 3] = [
    |detail| detail.input_tokens.map(Decimal::from),
    |detail| detail.output_tokens.map(Decimal::from),
    |detail| detail.cost_usd,
];

impl Spend {
    fn of(table: &Table, rows: &[Row], quantity: Quantity) -> Option<Self> {
        let mut amounts = rows.iter().filter_map(|row| quantity(table.detail(*row)?));
        let first = Self { records: 1, total: amounts.next()? };
        amounts.try_fold(first, |sum, amount| {
            Some(Self { records: sum.records + 1, total: sum.total.checked_add(amount)? })
        })
    }

    pub fn mean(&self) -> Decimal {
        self.total / Decimal::from(self.records)
    }
}

impl Usage {
    pub(super) fn of(study: &Study, run: &Run) -> Self {
        if !study.table.has_details() {
            return Self::default();
        }
        let modes: Vec<ModeUsage> = run.modes.iter().map(|records| ModeUsage::of(study, records)).collect();
        if !modes.iter().any(|usage| usage.input_tokens.or(usage.output_tokens).or(usage.cost_usd).is_some()) {
            return Self::default();
        }
        let extra = |kind| Extra::of(study, run.mode_of_kind(ModeKind::Verified)?, run.mode_of_kind(kind)?);
        Self { modes, extras: [ModeKind::McpOnly, ModeKind::A2aOnly].into_iter().filter_map(extra).collect() }
    }
}

impl ModeUsage {
    fn of(study: &Study, records: &ModeRecords) -> Self {
        let rows = records.rows(Class::Normal);
        let [input_tokens, output_tokens, cost_usd] =
            QUANTITIES.map(|quantity| Spend::of(&study.table, rows, quantity));
        Self {
            mode: study.shown(records.mode.name).to_owned(),
            records: rows.len(),
            input_tokens,
            output_tokens,
            cost_usd,
        }
    }
}

impl Extra {
    fn of(study: &Study, verified: &ModeRecords, other: &ModeRecords) -> Option<Self> {
        let table = &study.table;
        let [input_tokens, output_tokens, cost_usd] = QUANTITIES.map(|quantity| {
            let holds_it = |row: &Row| table.detail(*row).and_then(quantity).is_some();
            let rows = [verified, other]
                .map(|records| Vec::from_iter(records.rows(Class::Normal).iter().copied().filter(holds_it)));
            let [a, b] = rows.each_ref().map(|rows| Vec::from_iter(rows.iter().map(|row| table.case(*row))));
            let pairing = Pairing::of(table, [&rows[0], &rows[1]], [&a, &b]);
            let mean = |side: usize| Some(Spend::of(table, &pairing.pick(side, &rows[side]), quantity)?.mean());
            mean(0)?.checked_sub(mean(1)?)
        });
        input_tokens.or(output_tokens).or(cost_usd)?;
        Some(Self { over: study.shown(other.mode.name).to_owned(), input_tokens, output_tokens, cost_usd })
    }
}
