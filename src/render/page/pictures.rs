//! Which charts stand where.

use crate::Result;
use crate::analysis::{Contrast, Judgement, Scope};
use crate::render::document::{Block, Part};
use crate::render::standing::Standing;
use crate::render::view::View;
use crate::study::MeasureId;

pub fn opening(_view: &View, _standing: &Standing) -> Result<Option<Block>> {
    Ok(None)
}

pub fn of_environment(_view: &View, _standing: &Standing) -> Result<Option<Block>> {
    Ok(None)
}

pub fn over_runs(_view: &View, _standing: &Standing) -> Result<Option<Block>> {
    Ok(None)
}

pub fn of_pair(_view: &View, _contrast: &Contrast, _judgement: &Judgement) -> Result<Option<Block>> {
    Ok(None)
}

pub fn of_run(_view: &View, _scope: &Scope, _measure: MeasureId) -> Result<Option<Block>> {
    Ok(None)
}

pub fn records(_view: &View) -> Option<Part> {
    None
}
