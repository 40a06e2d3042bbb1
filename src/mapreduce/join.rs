//! `join`: from sorted blocks to a pattern file.

use std::{
    cell::RefCell,
    io::{Read, Seek, SeekFrom, Write},
};

use super::{
    layout::Layout,
    record::{Job, Reader, Record, Role},
    tiles::Tiles,
};
use crate::{
    base::{Count, Error, MemoryLimit, Rect, Result},
    format::{Contents, Format, Notes, RleWriter},
    tree::{Block, Source, Visitor, for_each_row},
    universe::Builder,
};

/// Writes all the blocks of a job, sorted by key, as a pattern, and returns the format's
/// [losses](crate::Universe::losses).
///
/// The input is read twice from where it stands, because a file opens with the box of its cells. The first
/// pass checks everything, so a faulty job writes nothing. One row of blocks is held at a time, except for
/// macrocell. Of `builder`, only the memory limit counts.
///
/// # Errors
/// If there is no record, or one is damaged, missing, out of order, there twice, from another job or not a
/// block; if the format or the memory limit cannot hold the pattern; or if reading or writing fails.
pub fn join(
    input: impl Read + Seek,
    mut output: impl Write,
    format: Format,
    builder: Builder,
) -> Result<Vec<String>> {
    let memory = builder.budget.memory;
    let records = Records::survey(input, memory)?;
    let (Job { rule, generation, .. }, notes) = (&records.job, &Notes::default());
    let contents = Contents { source: &records, rule, generation, notes, memory };
    match (format, records.bounds) {
        // RLE's limit on the population is there because a small tree can hold more cells than any disk. These
        // cells are on a disk already, so it does not apply.
        (Format::Rle, Some(bounds)) => {
            let mut writer = RleWriter::new(output, Some(bounds), rule, generation, notes)?;
            for_each_row(&records, bounds, |y, words| writer.row(y, words))?;
            writer.finish()?;
        }
        _ => contents.write(&mut output, format)?,
    }
    Ok(contents.losses(format))
}

/// The records of a whole job, as a source of cells that reads them again at each visit.
struct Records<R> {
    input: RefCell<R>,
    start: u64,
    job: Job,
    population: u64,
    bounds: Option<Rect>,
    memory: MemoryLimit,
}

impl<R: Read + Seek> Records<R> {
    fn survey(mut input: R, memory: MemoryLimit) -> Result<Self> {
        let start = input.stream_position()?;
        let (mut population, mut bounds) = (0, None);
        let job = for_each_record(&mut input, |layout, block| {
            population += block.cells.iter().map(|tile| tile.population()).sum::<u64>();
            let own = block.cells.bounds().map(|own| layout.on_board(block.key, own)).transpose()?;
            bounds = own.into_iter().chain(bounds).reduce(Rect::union);
            Ok(())
        })?;
        Ok(Self { input: RefCell::new(input), start, job, population, bounds, memory })
    }
}

impl<R: Read + Seek> Source for Records<R> {
    fn population(&self) -> Count {
        self.population.into()
    }

    fn bounds(&self) -> Result<Option<Rect>> {
        Ok(self.bounds)
    }

    fn blocks(&self, area: Rect, visit: Visitor<'_>) -> Result<()> {
        let mut input = self.input.borrow_mut();
        input.seek(SeekFrom::Start(self.start))?;
        let layout = self.job.layout();
        // All the blocks of a row have their squares at the same heights, so sorting the squares gives bands.
        let mut visit_row = |row: &mut Vec<Record>| {
            let mut tiles: Vec<_> =
                row.iter().flat_map(|block| block.cells.iter().map(|tile| (block.key, tile))).collect();
            tiles.sort_unstable_by_key(|&(key, tile)| (tile.y, key, tile.x));
            for (key, tile) in tiles {
                let (left, top) = layout.corner(key);
                let height = (layout.with_halo(key, 0).bottom() + 1 - tile.y).min(64) as usize;
                let place = (left + i128::from(tile.x), top + i128::from(tile.y));
                Block::visit_clipped(place, &tile.rows[..height], area, visit)?;
            }
            row.clear();
            Ok::<(), Error>(())
        };
        let (mut row, mut bytes) = (Vec::<Record>::new(), 0);
        for_each_record(&mut *input, |_, block| {
            if row.last().is_some_and(|last| last.key.row != block.key.row) {
                visit_row(&mut row)?;
                bytes = 0;
            }
            bytes += Tiles::BYTES_EMPTY + block.cells.len() * Tiles::BYTES_EACH;
            row.push(block);
            self.memory.check(bytes)
        })?;
        visit_row(&mut row)
    }
}

/// Visits the blocks in order, and returns their job once they are known to be all of it.
fn for_each_record(input: impl Read, mut visit: impl FnMut(Layout, Record) -> Result<()>) -> Result<Job> {
    let mut reader = Reader::new(input);
    let Some((first, job)) = reader.first()? else {
        return Err(Error::invalid("the input is empty, where even a pattern without cells has a record"));
    };
    let mut next = Some(first);
    while let Some(block) = next {
        if block.role != Role::Block {
            return Err(reader.fault("this record is from `map`: `reduce` comes before `join`"));
        }
        let key = block.key;
        visit(job.layout(), block)?;
        next = reader.next_in_order(key)?;
        if next.as_ref().is_some_and(|next| next.key == key) {
            return Err(reader.fault(format!("duplicate key: the block {key} comes twice")));
        }
    }
    if reader.shares != job.id {
        return Err(Error::invalid(
            "the records do not add up to one whole job: at this step or an earlier one, some went missing, \
             came twice or were mixed in from another job",
        ));
    }
    Ok(job)
}
