//! Checks the sizes in a Parquet file's footer and page headers, which are in Thrift's compact encoding.
//! Polars reserves whatever they claim, and a failed reservation ends the process where no error can be caught.

const MAX_DEPTH: usize = 32;

// The fields of a page header, by their path.
const UNCOMPRESSED_BYTES: &[i64] = &[2];
const STORED_BYTES: &[i64] = &[3];
const DICTIONARY_VALUES: &[i64] = &[7, 1];
const DATA_VALUES: [&[i64]; 2] = [&[5, 1], &[8, 1]];

/// Whether every list and string in the footer is as long as it claims.
pub fn is_sound_footer(file: &[u8]) -> bool {
    let walk = || {
        let (before, length) = file.strip_suffix(super::parquet::MAGIC)?.split_last_chunk()?;
        let footer = &before[before.len().checked_sub(u32::from_le_bytes(*length) as usize)?..];
        Walker { rest: footer, path: Vec::new(), visit: |_: &[i64], _| {} }.fields()
    };
    walk().is_some()
}

/// Whether the pages of a flat column fill its chunk and hold its `rows` values.
pub fn are_sound_pages(mut chunk: &[u8], rows: usize) -> bool {
    let mut values = 0_usize;
    while values < rows {
        let (mut stored, mut uncompressed, mut entries) = (usize::MAX, 0, 0);
        let visit = |path: &[i64], number: i64| {
            let size = usize::try_from(number).unwrap_or(usize::MAX);
            match path {
                STORED_BYTES => stored = size,
                UNCOMPRESSED_BYTES => uncompressed = size,
                DICTIONARY_VALUES => entries = size,
                _ if DATA_VALUES.contains(&path) => values = values.saturating_add(size),
                _ => {}
            }
        };
        let mut walker = Walker { rest: chunk, path: Vec::new(), visit };
        let page = walker.fields().map(|()| walker.rest);
        match page.and_then(|page| page.get(stored..)) {
            Some(rest) if entries <= uncompressed => chunk = rest,
            _ => return false,
        }
    }
    values == rows
}

/// Goes through a struct, and shows each integer with the ids of the fields that lead to it.
struct Walker<'a, V> {
    rest: &'a [u8],
    path: Vec<i64>,
    visit: V,
}

impl<V: FnMut(&[i64], i64)> Walker<'_, V> {
    fn fields(&mut self) -> Option<()> {
        let mut id = 0_i64;
        loop {
            let header = self.byte()?;
            id = match header >> 4 {
                _ if header == 0 => return Some(()),
                0 => self.signed()?,
                step => id.checked_add(step.into())?,
            };
            // A flag's value is its type.
            if !matches!(header & 15, 1 | 2) {
                self.value(id, header & 15)?;
            }
        }
    }

    fn value(&mut self, id: i64, kind: u8) -> Option<()> {
        self.path.push(id);
        match kind {
            _ if self.path.len() > MAX_DEPTH => return None,
            1..=3 => self.skip(1)?,
            4..=6 => {
                let number = self.signed()?;
                (self.visit)(&self.path, number);
            }
            7 => self.skip(8)?,
            8 => self.unsigned().and_then(|length| self.skip(length))?,
            9 | 10 => {
                let header = self.byte()?;
                let length = if header >> 4 == 15 { self.unsigned()? } else { (header >> 4).into() };
                (0..length).try_for_each(|_| self.value(0, header & 15))?;
            }
            12 => self.fields()?,
            _ => return None,
        }
        self.path.pop().map(drop)
    }

    fn skip(&mut self, count: u64) -> Option<()> {
        self.rest.split_off(..usize::try_from(count).ok()?).map(drop)
    }

    fn byte(&mut self) -> Option<u8> {
        self.rest.split_off_first().copied()
    }

    fn unsigned(&mut self) -> Option<u64> {
        let mut number = 0;
        for shift in (0..64).step_by(7) {
            let byte = self.byte()?;
            number |= u64::from(byte & 127) << shift;
            if byte < 128 {
                return Some(number);
            }
        }
        None
    }

    fn signed(&mut self) -> Option<i64> {
        self.unsigned().map(|zigzag| (zigzag >> 1) as i64 ^ -((zigzag & 1) as i64))
    }
}
