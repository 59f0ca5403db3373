//! Parquet. It has no lines, so a row's number stands for one.

use std::io::Cursor;

use polars::prelude::*;

use super::frame::{self, ROWS_AT_ONCE, contained};
use super::layout::may_be_read;
use super::thrift;
use crate::ingest::fields::Fields;
use crate::ingest::numbers::Notation;
use crate::study::Config;
use crate::{Error, Result};

pub const MAGIC: &[u8] = b"PAR1";

/// Polars sets memory aside for the rows that a file claims, and running out of it cannot be caught.
const MAX_ROWS: usize = 100_000_000;
const DAMAGED: &str = "the Parquet file is damaged or incomplete";

pub fn columns(file: &[u8]) -> Result<Vec<String>> {
    if !thrift::is_sound_footer(file) {
        return Err(Error::new(DAMAGED));
    }
    let schema = contained(|| ParquetReader::new(Cursor::new(file)).schema())?;
    Ok(schema.iter_names().map(ToString::to_string).collect())
}

pub fn each_row(file: &[u8], config: &Config, mut read: impl FnMut(&Fields) -> Result<()>) -> Result<()> {
    let mut reader = ParquetReader::new(Cursor::new(file));
    let (stored, metadata) = contained(|| Ok((reader.schema()?, reader.get_metadata()?.clone())))?;
    let rows = metadata.row_groups.iter().map(|group| group.num_rows()).fold(0, usize::saturating_add);
    if rows.max(metadata.num_rows) > MAX_ROWS {
        return Err(Error::new(format!("the file claims more than the limit of {MAX_ROWS} rows")));
    }
    let wanted = plain_schema(&stored, config)?;
    if rows != metadata.num_rows || !contained(|| Ok(has_sound_pages(file, &metadata, &wanted)))? {
        return Err(Error::new(DAMAGED));
    }
    let table = contained(|| {
        let mut reader = ParquetReader::new(Cursor::new(file));
        reader.set_metadata(Arc::new(retyped(&metadata, &wanted)?));
        reader.finish()
    })?;
    let columns: Vec<_> = wanted.iter_names().map(|name| (name.as_str(), Notation::Plain)).collect();
    (0..table.height()).step_by(ROWS_AT_ONCE).try_for_each(|first| {
        frame::each_row(&table.slice(first as i64, ROWS_AT_ONCE), &columns, first as u32 + 1.., &mut read)
    })
}

fn has_sound_pages(file: &[u8], metadata: &FileMetadata, wanted: &ArrowSchema) -> bool {
    metadata.row_groups.iter().all(|group| {
        let mut chunks = wanted.iter_names().filter_map(|name| group.columns_under_root_iter(name)).flatten();
        chunks.all(|chunk| {
            let place = chunk.byte_range();
            let pages = file.get(place.start as usize..place.end as usize);
            chunk.num_values() == group.num_rows() as i64
                && pages.is_some_and(|pages| thrift::are_sound_pages(pages, group.num_rows()))
        })
    })
}

/// The columns to read, each as a type that polars has without its optional features.
fn plain_schema(stored: &ArrowSchema, config: &Config) -> Result<ArrowSchema> {
    use ArrowDataType::*;
    let mut fields = Vec::new();
    for field in stored.iter_values() {
        let is_needed = may_be_read(&field.name, config);
        let dtype = match &field.dtype {
            Boolean | Int32 | Int64 | UInt32 | UInt64 | Float32 | Float64 | Null => field.dtype.clone(),
            Utf8 | LargeUtf8 | Utf8View | Dictionary(..) => Utf8View,
            Int8 | Int16 | UInt8 | UInt16 => Int32,
            Timestamp(..) if is_needed => Int64,
            _ if is_needed => {
                let message =
                    format!("the column `{}` has a type that is not read: save it as text or numbers", field.name);
                return Err(Error::new(message));
            }
            _ => continue,
        };
        fields.push(ArrowField::new(field.name.clone(), dtype, field.is_nullable));
    }
    Ok(fields.into_iter().collect())
}

/// Polars decodes by the Arrow schema in a file's footer. That of an empty file with the wanted types takes its place.
fn retyped(metadata: &FileMetadata, wanted: &ArrowSchema) -> PolarsResult<FileMetadata> {
    let mut empty = Vec::new();
    ParquetWriter::new(&mut empty).finish(&mut DataFrame::empty_with_schema(&Schema::from_arrow_schema(wanted)))?;
    let key_value_metadata = ParquetReader::new(Cursor::new(empty)).get_metadata()?.key_value_metadata.clone();
    Ok(FileMetadata { key_value_metadata, ..metadata.clone() })
}
