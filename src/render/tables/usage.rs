//! Tokens and cost.

use rust_decimal::Decimal;

use super::caption;
use crate::analysis::{Extra, ModeUsage, RunSummary, Spend};
use crate::phrase::{self, count};
use crate::render::document::{Cell, Table};
use crate::render::figures::{NOT_RECORDED, decimal};
use crate::render::view::View;

pub fn tokens_and_cost(view: &View, run: &RunSummary) -> Option<Table> {
    let of_mode = |usage: &ModeUsage| {
        let mean = |spend: Option<Spend>| match spend {
            None => Cell::new(NOT_RECORDED),
            Some(spend) if spend.records == usage.records => Cell::new(decimal(spend.mean(), 3)),
            Some(spend) => Cell::new(decimal(spend.mean(), 3))
                .detail(format!("recorded in {}", phrase::of(spend.records, usage.records))),
        };
        let total = usage.cost_usd.map(|cost| decimal(cost.total, 4)).unwrap_or_default();
        let mode = view.mode_cell(&usage.mode).detail(format!("n = {}", count(usage.records)));
        vec![mode, mean(usage.input_tokens), mean(usage.output_tokens), mean(usage.cost_usd), Cell::new(total)]
    };
    let of_extra = |extra: &Extra| {
        let signed = |amount: Option<Decimal>| {
            let write = |amount| format!("{}{}", if amount > Decimal::ZERO { "+" } else { "" }, decimal(amount, 3));
            Cell::new(amount.map_or(NOT_RECORDED.to_owned(), write))
        };
        let name = Cell::new(format!("verified minus {}", extra.over));
        vec![name, signed(extra.input_tokens), signed(extra.output_tokens), signed(extra.cost_usd), Cell::default()]
    };
    let extras = if run.usage.extras.is_empty() {
        ""
    } else {
        " The extra that verification takes is over the cases that both modes have."
    };
    Table::new(
        caption(format_args!("Tokens and cost for a normal record in {}", run.name), [run]),
        &["Mode", "Input tokens", "Output tokens", "Cost, USD", "Total, USD"],
        1,
        run.usage.modes.iter().map(of_mode).chain(run.usage.extras.iter().map(of_extra)).collect(),
        format!("Means over the records that hold the figure, answered or not.{extras}"),
    )
}
