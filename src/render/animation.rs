//! Which generations an animation shows, and where its window is in each.

use std::array;

use super::{
    camera::Camera,
    framing::{self, Framing, Live},
    region::{Point, Region, add, subtract},
    scale::Scale,
};
use crate::{
    analysis::{Analysis, PatternKind},
    base::{Count, ErrorKind, MemoryLimit, Rect, Result, Share, gcd},
    cell_set::Combine,
    universe::Universe,
};

/// The frames of a pattern that does not loop.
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
struct Repetition {
    period: u64,
    /// How far a spaceship moves in a period.
    shift: Point,
    is_gun: bool,
}

/// What a frame shows: the live cells, and the history if it is drawn.
pub(super) struct Scene {
    pub(super) universe: Universe,
    pub(super) history: Option<Universe>,
}

impl Scene {
    /// Copies of `universe` and `history` that keep within `memory` together.
    fn new(universe: &Universe, history: Option<&Universe>, memory: MemoryLimit) -> Result<Self> {
        let memory = if history.is_some() { memory.share(Share::ONE_OF_TWO) } else { memory };
        Ok(Self {
            universe: copy(universe, memory)?,
            history: history.map(|past| copy(past, memory)).transpose()?,
        })
    }

    /// Advances by `generations`, and adds all of them to the history.
    fn advance(&mut self, generations: &Count) -> Result<()> {
        let now = self.universe.generation();
        if let Some(history) = &mut self.history {
            // Under B0 only universes with the same background are combined.
            history.set_generation(&now)?;
            let envelope = self.universe.envelope(generations.to_u64().unwrap_or(u64::MAX))?;
            *history = envelope.combined(history, Combine::Or)?;
        }
        self.universe.advance_to(&(&now + generations))
    }

    /// Advances through `frames` that are `step` generations apart, and calls `visit` for each.
    fn run(
        &mut self,
        frames: u64,
        step: &Count,
        mut visit: impl FnMut(u64, &Self) -> Result<()>,
    ) -> Result<()> {
        self.universe.plan_until(&self.universe.generation().plus(&step.times(&(frames - 1).into())));
        visit(0, self)?;
        (1..frames).try_for_each(|frame| {
            self.advance(step)?;
            // The engines poll the monitor by their own work, but drawing may take nearly all of the time.
            self.universe.core.meter(&self.universe.budget).poll(self.universe.memory())?;
            visit(frame, self)
        })
    }
}

/// How the window moves.
#[derive(Clone, Copy)]
enum Panning {
    Still,
    /// By `cells` in every `frames`. Following a spaceship's box instead would shake the picture, since the box wobbles.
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
    pub(super) fn plan(options: &Options, universe: &Universe, has_history: bool) -> Result<Self> {
        let Options { frames, step, follow } = options.clone();
        // A gun loops only in a still window. A spaceship that leaves a track is followed only on request.
        let suits =
            |cycle: &Repetition| if follow { !cycle.is_gun } else { !has_history || cycle.shift == [0, 0] };
        let cycle = if frames.is_none() || follow { cycle(universe, &step)?.filter(suits) } else { None };
        let cycle = cycle.filter(|cycle| !cycle.is_gun || loop_length(cycle.period, &step) <= LONGEST_LOOP);
        let loop_frames = cycle.map(|cycle| loop_length(cycle.period, &step));
        let frames =
            frames.or(loop_frames.filter(|&frames| frames <= LONGEST_LOOP)).unwrap_or(DEFAULT_FRAMES);
        let panning = match (cycle, step.to_u64()) {
            (Some(Repetition { shift: [0, 0], .. }), _) => Panning::Still,
            (Some(Repetition { period, shift, .. }), Some(step)) => {
                Panning::Steady { cells: shift.map(|cells| cells * i128::from(step)), frames: period.into() }
            }
            _ if follow => centre(universe)?.map_or(Panning::Still, Panning::Centred),
            _ => Panning::Still,
        };
        let gun_period = cycle.filter(|cycle| cycle.is_gun).map(|cycle| cycle.period);
        Ok(Self { frames, loop_frames, step, panning, gun_period })
    }

    /// Runs through the animation, and returns the cells that the first frame must show for all frames to fit.
    pub(super) fn subject(
        &self,
        universe: &Universe,
        history: Option<&Universe>,
        framing: Framing,
    ) -> Result<Live> {
        let (mut whole, is_still) = (Live::default(), self.is_still());
        // In a loop or a moving window, the spaceships are what the animation is meant to show.
        let shows_all = framing.shows_all || self.loop_frames.is_some() || !is_still;
        // A gun goes through all its phases in one period, however long the step. After that only its stream grows.
        let (frames, step) =
            self.gun_period.map_or((self.frames, self.step.clone()), |period| (period, 1.into()));
        let memory = universe.budget.memory.beside(universe.memory() + history.map_or(0, Universe::memory));
        // A moving window leaves the history behind.
        let mut scene = Scene::new(universe, history.filter(|_| is_still), memory)?;
        scene.run(frames, &step, |frame, Scene { universe, history }| {
            let back = self.offset(frame, universe, Scale::magnified(1))?.map(|cells| -cells);
            let live = Framing { shows_all, ..framing }.subject(universe, history.as_ref())?;
            let cells = live.cells.map(|cells| Region::from(cells).moved(back).saturated());
            whole = whole.union(Live { cells, ..live });
            Ok(())
        })?;
        if let Some((body, period)) = whole.cells.zip(self.gun_period) {
            whole.cells = Some(with_streams(body, universe, period)?);
        }
        Ok(whole)
    }

    pub(super) fn is_still(&self) -> bool {
        matches!(self.panning, Panning::Still)
    }

    /// Calls `draw` for each frame, with `camera` moved along, and returns the first and the last generation.
    pub(super) fn film(
        &self,
        (universe, history): (&Universe, Option<&Universe>),
        camera: Camera,
        memory: MemoryLimit,
        mut draw: impl FnMut(&Scene, &Camera) -> Result<()>,
    ) -> Result<[Count; 2]> {
        // The search for the start of a gun's loop runs two copies.
        let (half, span) = (memory.share(Share::ONE_OF_TWO), Count(&self.step.0 * self.frames));
        let wait =
            self.gun_period.map_or(Ok(0), |period| warm_up(copy(universe, half)?, period, &span, &camera))?;
        let mut scene = Scene::new(universe, history, memory)?;
        scene.advance(&wait.into())?;
        let first = scene.universe.generation();
        scene.run(self.frames, &self.step, |frame, scene| {
            let corner = add(camera.corner, self.offset(frame, &scene.universe, camera.scale)?);
            draw(scene, &Camera { corner, ..camera })
        })?;
        Ok([first, scene.universe.generation()])
    }

    /// How many pixels the window has moved by `frame`.
    fn offset(&self, frame: u64, universe: &Universe, scale: Scale) -> Result<Point> {
        let (cells, parts) = match self.panning {
            Panning::Still => ([0, 0], 1),
            Panning::Steady { cells, frames } => (cells.map(|cells| cells * i128::from(frame)), frames),
            Panning::Centred(start) => (centre(universe)?.map_or([0, 0], |now| subtract(now, start)), 1),
        };
        let pixels = i128::from(scale.pixels);
        Ok(array::from_fn(|axis| (cells[axis] * pixels).div_euclid(parts * scale.cells_per_pixel())))
    }
}

/// The middle of the box of the live cells.
fn centre(universe: &Universe) -> Result<Option<Point>> {
    Ok(framing::live_cells(universe)?.cells.map(|cells| Region::from(cells).centre()))
}

/// A copy of `universe` that keeps within `memory`. HashLife's remembered futures are copied too, if there is room.
fn copy(universe: &Universe, memory: MemoryLimit) -> Result<Universe> {
    let (core, budget) = (&universe.core, universe.budget.within(memory));
    if core.is_tree() && core.memory() > memory.share(Share::ONE_OF_TWO).0 {
        return Ok(Universe::from_core(core.copy(&budget)?, budget));
    }
    memory.check(core.memory()).map(|()| Universe::from_core(core.clone(), budget))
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
    let (Some(period), kind) = (analysis.period(), analysis.kind()) else { return Ok(None) };
    let is_gun = kind == PatternKind::Gun && is_at_work(universe, period)?;
    let is_periodic =
        matches!(kind, PatternKind::StillLife | PatternKind::Oscillator | PatternKind::Spaceship);
    let (dx, dy) = analysis.displacement().filter(|_| is_periodic).unwrap_or_default();
    Ok((is_gun || is_periodic).then_some(Repetition { period, shift: [dx.into(), dy.into()], is_gun }))
}

/// The least length of stream to show, which is enough for two gliders of the densest streams.
const SHORTEST_STREAM: u64 = 12;
/// The generations in which a glider moves by one cell.
const GLIDER_PACE: u64 = 4;
/// The wait for the stream to leave the window doubles at most this often.
const MOST_DOUBLINGS: u32 = 12;

/// Whether the pattern is already a gun of this `period`: most of its cells are alive again a period later.
///
/// One that only turns into a gun is not drawn as a loop, which would skip how it does so.
fn is_at_work(universe: &Universe, period: u64) -> Result<bool> {
    let mut later = universe.clone();
    later.advance(period)?;
    let cells = universe.to_cell_set()?;
    Ok(2 * cells.iter().filter(|&cell| later.get(cell)).count() > cells.len())
}

/// `body`, which holds the gun in every phase, with room on the sides where its streams leave.
fn with_streams(body: Rect, universe: &Universe, period: u64) -> Result<Rect> {
    let (length, mut later) = (SHORTEST_STREAM.max((body.longer_side() / 3) as u64), universe.clone());
    later.advance(GLIDER_PACE.saturating_mul(length).saturating_add(period))?;
    let streams =
        framing::live_cells(&later)?.cells.and_then(|all| all.intersection(body.grown(length as i64)));
    Ok(streams.map_or(body, |streams| streams.union(body)))
}

/// A gun as a whole never repeats, but a fixed window does once the head of the stream has left it. Returns
/// the generations to wait until `camera` sees the same again `span` generations later, or 0 if no wait is found.
fn warm_up(mut start: Universe, period: u64, span: &Count, camera: &Camera) -> Result<u64> {
    for doublings in 0..=MOST_DOUBLINGS {
        let mut end = start.clone();
        end.advance_to(&(&start.generation() + span))?;
        if camera.expose(&start)? == camera.expose(&end)? {
            return Ok((period << doublings) - period);
        }
        start.advance(period << doublings)?;
    }
    Ok(0)
}
