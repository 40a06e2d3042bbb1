//! Which generations an animation shows, and where its window is in each.

use std::array;

use super::{
    camera::Camera,
    framing::Framing,
    gun,
    region::{self, Point, Region, add, subtract},
    scale::Scale,
    subject::{self, Live},
};
use crate::{
    analysis::{Analysis, PatternKind},
    base::{Count, ErrorKind, MemoryLimit, Result, Share, gcd},
    universe::Universe,
};

/// For a pattern that does not loop.
const DEFAULT_FRAMES: u64 = 100;
/// A longer loop is drawn only if its frames are asked for.
const LONGEST_LOOP: u64 = 1000;
/// The proof that a pattern is a gun takes several of its periods.
const PERIODS_TO_PROVE: u64 = 4;
/// The most cells in which to look for a cycle, since an analysis lists them all.
const LARGEST_CYCLE: u64 = 1_000_000;
/// The most cells times generations to spend on that search, which most patterns fail.
const MOST_SEARCH_WORK: u64 = 100_000_000;

/// The choices that concern frames.
#[derive(Clone, Debug)]
pub(super) struct Options {
    pub(super) frames: Option<u64>,
    pub(super) step: Count,
    pub(super) follow: bool,
}

/// How a pattern repeats.
#[derive(Clone, Copy)]
enum Repetition {
    /// A still life, an oscillator or a spaceship, which moves by `shift` in a period.
    Whole {
        period: u64,
        shift: Point,
    },
    Gun {
        period: u64,
    },
}

/// How the window moves.
#[derive(Clone, Copy)]
enum Panning {
    Still,
    /// By `cells` in every `frames`. A spaceship's box wobbles, so that following it would shake the picture.
    Steady {
        cells: Point,
        frames: i128,
    },
    /// With the middle of the live cells' box, which began here.
    Centred(Point),
}

pub(super) struct Animation {
    pub(super) frames: u64,
    /// The frames of one loop, if the pattern is known to have one.
    pub(super) loop_frames: Option<u64>,
    step: Count,
    panning: Panning,
    /// The period, if this is the loop of a gun.
    gun_period: Option<u64>,
}

impl Animation {
    /// The animation that starts at `universe`.
    pub(super) fn plan(options: &Options, universe: &Universe) -> Result<Self> {
        let step = options.step.clone();
        let cycle = if options.frames.is_none() || options.follow { cycle(universe, &step)? } else { None };
        let loop_frames = match cycle {
            Some(Repetition::Whole { period, .. }) => Some(loop_length(period, &step)),
            Some(Repetition::Gun { period }) if !options.follow => {
                Some(loop_length(period, &step)).filter(|&frames| frames <= LONGEST_LOOP)
            }
            _ => None,
        };
        let frames = options.frames.or(loop_frames.filter(|&frames| frames <= LONGEST_LOOP));
        let panning = match (cycle, step.to_u64()) {
            (Some(Repetition::Whole { shift: [0, 0], .. }), _) => Panning::Still,
            (Some(Repetition::Whole { period, shift }), Some(step)) => {
                Panning::Steady { cells: shift.map(|cells| cells * i128::from(step)), frames: period.into() }
            }
            _ if options.follow => subject::live_cells(universe)?
                .cells
                .map_or(Panning::Still, |live| Panning::Centred(live.centre())),
            _ => Panning::Still,
        };
        let gun_period = match cycle {
            Some(Repetition::Gun { period }) if loop_frames.is_some() => Some(period),
            _ => None,
        };
        Ok(Self { frames: frames.unwrap_or(DEFAULT_FRAMES), loop_frames, step, panning, gun_period })
    }

    /// The cells that the first frame must show for the subject of every frame to be in sight.
    ///
    /// This takes a run through the animation.
    pub(super) fn subject(&self, universe: &Universe, framing: Framing) -> Result<Live> {
        let mut whole = Live::default();
        // No ship is left out of a loop, whose only ships are its subject or its gun's stream, nor of a moving window.
        let shows_all = self.loop_frames.is_some() || !matches!(self.panning, Panning::Still);
        let framing = Framing { shows_all: framing.shows_all || shows_all, ..framing };
        // A gun goes through all its phases in one period, however long the step. After that only its stream grows.
        let (frames, step) =
            self.gun_period.map_or((self.frames, self.step.clone()), |period| (period, 1.into()));
        run(
            &mut copy(universe, universe.budget.memory.beside(universe.memory()))?,
            frames,
            &step,
            |frame, universe| {
                let back = self.offset(frame, universe, Scale::magnified(1))?.map(|cells| -cells);
                let live = framing.subject(universe)?;
                whole.cells = whole
                    .cells
                    .into_iter()
                    .chain(live.cells.map(|cells| cells.moved(back)))
                    .reduce(Region::union);
                whole.is_cut_off |= live.is_cut_off;
                whole.omits_ships |= live.omits_ships;
                Ok(())
            },
        )?;
        if let Some((body, period)) = whole.cells.zip(self.gun_period) {
            whole.cells = Some(gun::with_streams(body, universe, period)?);
        }
        Ok(whole)
    }

    /// The board that the window should show, unless it moves.
    pub(super) fn board(&self, universe: &Universe) -> Option<Region> {
        region::board(universe).filter(|_| matches!(self.panning, Panning::Still))
    }

    /// A copy of `universe` at the generation that the animation opens with, which keeps within `memory`.
    pub(super) fn first_frame(
        &self,
        universe: &Universe,
        camera: &Camera,
        memory: MemoryLimit,
    ) -> Result<Universe> {
        let Some(period) = self.gun_period else { return copy(universe, memory) };
        // The search for the start of the loop runs two copies.
        let mut start = copy(universe, memory.share(Share::ONE_OF_TWO))?;
        match gun::warm_up(&mut start, period, &Count(&self.step.0 * self.frames), camera)? {
            true => Ok(start),
            false => copy(universe, memory),
        }
    }

    /// Calls `draw` for each frame, with `camera` moved along.
    pub(super) fn film(
        &self,
        universe: &mut Universe,
        camera: Camera,
        mut draw: impl FnMut(&Universe, &Camera) -> Result<()>,
    ) -> Result<()> {
        run(universe, self.frames, &self.step, |frame, universe| {
            let corner = add(camera.corner, self.offset(frame, universe, camera.scale)?);
            draw(universe, &Camera { corner, ..camera })
        })
    }

    /// How many pixels the window has moved by `frame`.
    fn offset(&self, frame: u64, universe: &Universe, scale: Scale) -> Result<Point> {
        let (cells, parts) = match self.panning {
            Panning::Still => ([0, 0], 1),
            Panning::Steady { cells, frames } => (cells.map(|cells| cells * i128::from(frame)), frames),
            Panning::Centred(start) => (
                subject::live_cells(universe)?.cells.map_or([0, 0], |live| subtract(live.centre(), start)),
                1,
            ),
        };
        let pixels = i128::from(scale.pixels);
        Ok(array::from_fn(|axis| (cells[axis] * pixels).div_euclid(parts * scale.cells_per_pixel())))
    }
}

/// A copy of `universe` that keeps within `memory`. It has the remembered futures too, if they leave it room.
fn copy(universe: &Universe, memory: MemoryLimit) -> Result<Universe> {
    let (core, budget) = (&universe.core, universe.budget.within(memory));
    if core.is_tree() && core.memory() > memory.share(Share::ONE_OF_TWO).0 {
        return Ok(Universe::from_core(core.copy(&budget)?, budget));
    }
    memory.check(core.memory()).map(|()| Universe::from_core(core.clone(), budget))
}

/// Advances `universe` through `frames` that are `step` generations apart, and calls `visit` for each.
fn run(
    universe: &mut Universe,
    frames: u64,
    step: &Count,
    mut visit: impl FnMut(u64, &Universe) -> Result<()>,
) -> Result<()> {
    universe.plan_until(&universe.generation().plus(&step.times(&frames.saturating_sub(1).into())));
    visit(0, universe)?;
    for frame in 1..frames {
        universe.advance_to(&(&universe.generation() + step))?;
        // Drawing may be nearly all of the work, and the engines count only their own.
        universe.core.meter(&universe.budget).poll(universe.memory())?;
        visit(frame, universe)?;
    }
    Ok(())
}

/// The fewest frames, `step` generations apart, that span a whole number of periods.
fn loop_length(period: u64, step: &Count) -> u64 {
    period / gcd(period, Count(&step.0 % period).to_u64().unwrap_or(0))
}

/// How the pattern repeats, if a short search shows that it does.
fn cycle(universe: &Universe, step: &Count) -> Result<Option<Repetition>> {
    let Some(population @ 1..=LARGEST_CYCLE) = universe.population().to_u64() else { return Ok(None) };
    let enough = step.to_u64().unwrap_or(u64::MAX).saturating_mul(LONGEST_LOOP * PERIODS_TO_PROVE);
    let analysis = match universe
        .analyze_within(enough.min(Analysis::DEFAULT_LIMIT).min(MOST_SEARCH_WORK / population))
    {
        Ok(analysis) => analysis,
        Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
        // A pattern that is too large to analyze can still be drawn.
        Err(_) => return Ok(None),
    };
    Ok(match (analysis.kind(), analysis.period(), analysis.displacement()) {
        (
            PatternKind::StillLife | PatternKind::Oscillator | PatternKind::Spaceship,
            Some(period),
            Some((dx, dy)),
        ) => Some(Repetition::Whole { period, shift: [dx.into(), dy.into()] }),
        (PatternKind::Gun, Some(period), _) if gun::is_at_work(universe, period)? => {
            Some(Repetition::Gun { period })
        }
        _ => None,
    })
}
