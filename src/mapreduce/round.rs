//! One round: `map` sends out halos, and `reduce` advances each block inside its own.

use std::io::{Read, Write};

use super::{
    layout::{Key, Neighbour},
    record::{Job, Reader, Record, Role, Writer},
    tiles::Tiles,
};
use crate::{
    base::{Budget, Error, Rect, Result},
    engine::Core,
    tree::Block,
    universe::Builder,
};

/// Sends each block to itself, and to each neighbour the cells that can act on it within `generations`.
///
/// The blocks may come in any order, and may be any part of a job's. No input gives no output.
///
/// # Errors
/// If `generations` is 0 or more than the block size, a record is damaged or is not a block, jobs are mixed,
/// or reading or writing fails.
pub fn map(input: impl Read, output: impl Write, generations: u32) -> Result<()> {
    let mut reader = Reader::new(input);
    let Some((first, job)) = start(&mut reader, generations)? else { return Ok(()) };
    let (layout, spare) = (job.layout(), first.key);
    let mut writer = Writer::new(output, &job);
    let mut next = Some(first);
    while let Some(block) = next {
        if block.role != Role::Block {
            return Err(reader.fault("this record has been through `map` already: sort it, and `reduce` it"));
        }
        for Neighbour { key, direction, offset } in layout.neighbours(block.key, generations)? {
            let role = Role::Piece { depth: generations, direction };
            if direction == (0, 0) {
                writer.forward(key, role, &reader)?;
                continue;
            }
            let cells = block.cells.moved_into(offset, layout.with_halo(key, generations))?;
            if !cells.is_empty() {
                writer.write(&Record { key, role, cells })?;
            }
        }
        next = reader.next()?;
    }
    writer.finish(reader.shares, spare)
}

/// Assembles each block with its halo, advances it by `generations`, and writes it if it has live cells.
///
/// The input is what [`map`] wrote for some of the keys, sorted by key, and the output is sorted too. Of
/// `builder`, the engine, the threads, the memory limit and the monitor count; the rule is in the records.
///
/// # Errors
/// If `map` had another number of generations, keys are out of order, a record comes twice or is damaged,
/// jobs are mixed, a live cell passes the end of `i64`, advancing fails, or reading or writing does.
pub fn reduce(input: impl Read, output: impl Write, generations: u32, builder: Builder) -> Result<()> {
    let mut reader = Reader::new(input);
    let Some((first, job)) = start(&mut reader, generations)? else { return Ok(()) };
    let generation = (&job.generation + &u64::from(generations).into()).within_limit()?;
    let mut writer = Writer::new(output, &Job { generation, ..job.clone() });
    let spare = first.key;
    let mut next = Some(first);
    while let Some(key) = next.as_ref().map(|piece| piece.key) {
        let (mut directions, mut pieces) = (Vec::new(), Vec::new());
        while let Some(piece) = next.take_if(|piece| piece.key == key) {
            let direction = direction_of(&piece, generations).map_err(|fault| reader.fault(fault))?;
            if directions.contains(&direction) {
                let message = format!("duplicate record: the key {key} has had this piece already");
                return Err(reader.fault(message));
            }
            directions.push(direction);
            pieces.push(piece.cells);
            next = reader.next_in_order(key)?;
        }
        let cells = advance(&job, key, pieces, generations, &builder.budget)?;
        if !cells.is_empty() {
            writer.write(&Record { key, role: Role::Block, cells })?;
        }
    }
    writer.finish(reader.shares, spare)
}

/// The first record and its job, once a round of `generations` is known to suit them.
fn start(reader: &mut Reader<impl Read>, generations: u32) -> Result<Option<(Record, Job)>> {
    if generations == 0 {
        return Err(Error::invalid("a round is at least 1 generation"));
    }
    match reader.first()? {
        Some((_, Job { block, .. })) if generations > block => Err(Error::invalid(format!(
            "a round of {generations} generations is too large for a block size of {block}: \
             take more rounds of at most {block}, or split into larger blocks"
        ))),
        first => Ok(first),
    }
}

fn direction_of(piece: &Record, generations: u32) -> Result<(i8, i8), String> {
    match piece.role {
        Role::Piece { depth, direction } if depth == generations => Ok(direction),
        Role::Piece { depth, .. } => Err(format!(
            "`map` ran for {depth} generations and `reduce` for {generations}: they must not differ"
        )),
        Role::Block => Err("this record is a block without its halo: `map` comes before `reduce`".into()),
    }
}

/// The block at `key` after `generations`, given the pieces of it and its halo.
fn advance(job: &Job, key: Key, pieces: Vec<Tiles>, generations: u32, budget: &Budget) -> Result<Tiles> {
    let layout = job.layout();
    let (area, rule) = (layout.with_halo(key, generations), layout.rule_for(key, generations, &job.rule)?);
    // A bounded grid is centred on the origin, so along a bounded axis the block and its halo are moved onto it.
    let grid = rule.grid();
    let dx = if grid.width() == 0 { 0 } else { grid.area().left() - area.left() };
    let dy = if grid.height() == 0 { 0 } else { grid.area().top() - area.top() };
    let (mut core, ()) = Core::load(rule, budget, |sink| {
        pieces.into_iter().try_for_each(|piece| {
            piece.iter().try_for_each(|tile| sink.block(Block { x: tile.x + dx, y: tile.y + dy, ..tile }))
        })
    })?;
    // Under a rule that alternates, the future depends on the generation.
    core.set_generation(job.generation.clone())?;
    core.advance(u64::from(generations).into(), budget)?;

    let block = layout.with_halo(key, 0);
    let mut cells = Tiles::default();
    core.source().blocks(Rect::new((dx, dy), (block.right() + dx, block.bottom() + dy)), &mut |part| {
        cells.add((part.x - dx, part.y - dy), part.rows);
        Ok(())
    })?;
    cells.bounds().map(|bounds| layout.on_board(key, bounds)).transpose()?;
    Ok(cells)
}
