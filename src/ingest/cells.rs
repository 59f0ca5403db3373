//! Builds the table, and gives each run its rows by mode and class.

use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;

use super::runs::Plan;
use crate::Result;
use crate::study::{Batch, Mode, ModeRecords, Row, Run, Table, Texts};

pub fn split(plan: Plan, batch: Batch) -> Result<(Vec<Run>, Table, Texts)> {
    let mut cells = IndexSet::new();
    let cell_of_piece: Vec<u32> =
        (plan.pieces.iter()).map(|piece| cells.insert_full((piece.run, piece.mode, piece.class)).0 as u32).collect();
    let mut cell_of_row = plan.piece_of_row;
    for piece in &mut cell_of_row {
        *piece = cell_of_piece[*piece as usize];
    }
    let (table, mut texts) = Table::new(batch, cell_of_row)?;
    let mut by_mode = IndexMap::<(usize, Mode), [Vec<Row>; 4]>::new();
    for (cell, rows) in table.cells()? {
        if let (Some(run), mode, class) = cells[cell as usize] {
            by_mode.entry((run, mode)).or_default()[class as usize] = rows;
        }
    }
    let by_mode: Vec<_> = by_mode.into_iter().collect();
    let modes: Vec<_> =
        by_mode.into_par_iter().map(|((run, mode), rows)| (run, ModeRecords::new(mode, rows, &table))).collect();

    let mut runs: Vec<Run> = (plan.runs.into_iter())
        .map(|run| Run {
            name: texts.intern(&run.name),
            environment: run.environment,
            phase: run.phase,
            simulated: run.simulated,
            classed_by_category: run.classed_by_category,
            assumes_answers: run.assumes_answers,
            modes: Vec::new(),
        })
        .collect();
    for (run, records) in modes {
        runs[run].modes.push(records);
    }
    for run in &mut runs {
        run.modes.sort_by_key(|records| (records.mode.kind, texts.get(records.mode.name)));
    }
    Ok((runs, table, texts))
}
