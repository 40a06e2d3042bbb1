//! The whole public API as a caller writes it, with bare integer literals.
//!
//! Programs are written against this API for good, so this file only ever grows.

use std::{collections::HashSet, error::Error as _, io::Cursor, ops::ControlFlow};

use sparselife::{
    Analysis, Builder, Cell, CellInteger, CellSet, CellValue, Census, Count, Edges, Engine, Error, ErrorKind,
    Format, IntoIter, Iter, Pattern, PatternKind, Progress, Raster, Rect, Result, Rule, Symmetry, Universe,
    game_of_life, mapreduce,
};

const GLIDER: [Cell; 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

/// Compiles only if every type may cross threads and be printed.
const _: () = {
    const fn shareable<T: Send + Sync + std::fmt::Debug>() {}
    shareable::<(Analysis, Builder, CellSet, Census, Count, Edges, Engine, Error, ErrorKind, Format)>();
    shareable::<(
        IntoIter,
        Iter<'_>,
        Pattern,
        PatternKind,
        Progress<'_>,
        Raster,
        Rect,
        Rule,
        Symmetry,
        Universe,
    )>();
};

#[test]
fn arrays() -> Result<()> {
    fn step<T: CellInteger>(board: &mut [Vec<T>]) -> Result<()> {
        game_of_life(board)
    }
    fn load<T: CellValue>(board: &[Vec<T>]) -> Result<CellSet> {
        CellSet::from_grid(board)
    }
    let mut board = vec![vec![0, 1, 0]; 3];
    step(&mut board)?;
    let mut cells = load(&board)?;
    assert_eq!(cells.to_grid::<i32>(3, 3)?, board);
    cells.step_within(Rect::new((0, 0), (2, 2)));
    assert_eq!(cells.window::<bool>(Rect::new((0, 0), (1, 0)))?, [[false, true]]);
    assert_eq!(Universe::from_grid(&[[0, 1], [1, 1]], Edges::Wrap)?.to_grid::<u8>()?, [[0, 1], [1, 1]]);
    Ok(())
}

#[test]
fn sets() -> Result<()> {
    let mut cells = CellSet::new();
    assert!(cells.is_empty() && cells == CellSet::default());
    cells.extend(GLIDER);
    assert!(cells.insert((9, 9)) && cells.contains((9, 9)) && cells.remove((9, 9)));
    let before = cells.clone();
    cells.step();
    assert_eq!((cells.len(), cells.iter().len()), (5, 5));
    assert_eq!(
        [&cells | &before, &cells & &before, &cells - &before, &cells ^ &before].map(|set| set.len()),
        [7, 3, 2, 4]
    );
    let images = Symmetry::ALL.map(|symmetry| before.transformed(symmetry).unwrap().to_string());
    assert_eq!(HashSet::from(images).len(), 8);
    assert_eq!(before.translated(1, -1)?.bounds(), Some(Rect::new((1, -1), (3, 1))));
    assert_eq!("bo$2bo$3o!".parse::<CellSet>()?, before.into_iter().collect());
    Ok(())
}

#[test]
fn vocabulary() -> Result<()> {
    let area = Rect::new((4, 2), (0, 0));
    assert_eq!(
        (area.left(), area.top(), area.right(), area.bottom(), area.width(), area.height()),
        (0, 0, 4, 2, 5, 3)
    );
    assert!(area.contains((4, 2)) && area.union(area) == area && area.intersection(area) == Some(area));

    let count: Count = "1e3".parse()?;
    assert!(count == 1000 && count > 999 && count > Count::default());
    assert_eq!((count.to_u64(), count.to_f64(), count.to_string()), (Some(1000), 1e3, "1000".into()));
    assert_eq!((&count + &1.into()).checked_sub(&count), Some(1.into()));

    let rule = "HighLife".parse::<Rule>()?.with_grid(4, 2, Edges::Dead)?;
    assert_eq!(
        (rule.to_string(), rule.edges(), rule.area()),
        ("B36/S23:P4,2".into(), Edges::Dead, Some(Rect::new((-2, -1), (1, 0))))
    );
    assert_eq!(Rule::default(), Rule::LIFE);

    assert_eq!(
        (Format::from_extension("mc"), "rle".parse::<Format>()?.to_string()),
        (Some(Format::Macrocell), "rle".into())
    );
    let glider = Pattern::named("glider")?;
    assert!(Pattern::all().contains(glider) && glider.name() == "glider" && !glider.description().is_empty());
    assert_eq!(glider.cells(), CellSet::from(GLIDER));

    let error = "x = 1, y = 1\no?!".parse::<Universe>().unwrap_err();
    assert_eq!((error.kind(), error.line(), error.column()), (ErrorKind::Invalid, Some(2), Some(2)));
    assert!(Error::from(std::io::Error::other("disk")).source().is_some());
    Ok(())
}

#[test]
fn universes() -> Result<()> {
    let builder =
        Universe::builder().rule(Rule::LIFE).engine(Engine::Tiled).threads(1).memory_limit(1 << 20).monitor(
            |progress| {
                assert!(progress.generation() == 0 && progress.memory() > 0 && progress.reason().is_some());
                assert_eq!(progress.engine().to_string(), "tiled");
                ControlFlow::Continue(())
            },
        );
    assert_eq!(builder.clone().build()?.population(), Universe::new().population());
    assert_eq!(builder.clone().soup(4, 4, 1.0, 7)?.population(), 16);
    let mut universe = builder.build_from(GLIDER)?;
    universe.advance(3)?;
    universe.advance_to(&4.into())?;
    universe.set((9, 9), true)?;
    assert!(universe.get((9, 9)) && universe.generation() == 4 && universe.engine() == Engine::Tiled);
    let area = universe.bounds()?.unwrap();
    assert_eq!(universe.cells_in(area)?, universe.to_cell_set()?);
    let raster = universe.raster(area, 0)?;
    assert_eq!((raster.width(), raster.height(), raster.area()), (9, 9, area));
    assert_eq!((raster.pixel_of((9, 9)), raster.density(8, 8)), (Some((8, 8)), 1.0));

    universe.set_rule("B36/S23".parse()?)?;
    universe.set_generation(&10.into())?;
    universe.set_name("Name");
    universe.set_author("Author");
    universe.set_comments(["Comment"]);
    assert!(universe.losses(Format::Rle).is_empty());
    let mut file = Vec::new();
    universe.write(&mut file, Format::Rle)?;
    for read in [
        Universe::read(&file[..])?,
        Universe::builder().format(Format::Rle).edges(Edges::Open).read(&file[..])?,
    ] {
        assert_eq!(
            (read.name(), read.author(), read.comments()),
            (Some("Name"), Some("Author"), &["Comment".into()][..])
        );
        assert_eq!(
            (read.format(), read.rule(), read.generation()),
            (Some(Format::Rle), universe.rule(), 10.into())
        );
        assert!(read.warnings().is_empty());
    }
    Ok(())
}

#[test]
fn analyses() -> Result<()> {
    let glider = Universe::from(CellSet::from(GLIDER)).analyze()?;
    assert_eq!(
        (glider.kind(), glider.period(), glider.displacement()),
        (PatternKind::Spaceship, Some(4), Some((1, 1)))
    );
    assert_eq!(
        (glider.speed().as_deref(), glider.apgcode(), glider.name()),
        (Some("c/4 diagonal"), Some("xq4_153"), Some("glider"))
    );

    let row = "4o!".parse::<Universe>()?.analyze_within(Analysis::DEFAULT_LIMIT)?;
    assert_eq!((row.lifespan(), row.final_population(), row.emits()), (Some(2), Some(6), None));
    assert!(row.generations() >= 2 && row.to_string().starts_with("settles"));
    let census = row.census().unwrap();
    assert_eq!(census.iter().collect::<Vec<_>>(), [("xs6_696", 1)]);
    assert_eq!(
        (census.count("xs6_696"), census.name("xs6_696"), census.is_empty()),
        (1, Some("beehive"), false)
    );
    Ok(())
}

#[test]
fn filters() -> Result<()> {
    let (mut blocks, mut pieces, mut next, mut rle) = (vec![], vec![], vec![], vec![]);
    assert!(mapreduce::split("3o!".as_bytes(), &mut blocks, 64, Universe::builder())?.is_empty());
    mapreduce::map(&blocks[..], &mut pieces, 1)?;
    let mut lines: Vec<&[u8]> = pieces.split_inclusive(|&byte| byte == b'\n').collect();
    lines.sort();
    mapreduce::reduce(&lines.concat()[..], &mut next, 1, Universe::builder())?;
    mapreduce::join(Cursor::new(next), &mut rle, Format::Rle, Universe::builder())?;
    assert_eq!(Universe::read(&rle[..])?.to_cell_set()?, CellSet::from([(1, -1), (1, 0), (1, 1)]));
    Ok(())
}

#[cfg(feature = "search")]
#[test]
fn soup_searches() -> Result<()> {
    use sparselife::{SoupCensus, SoupSymmetry};

    let symmetry: SoupSymmetry = "C1".parse()?;
    assert!(symmetry == SoupSymmetry::C1 && symmetry == SoupSymmetry::default());
    assert!(SoupSymmetry::ALL.contains(&symmetry) && symmetry.to_string() == "C1");
    assert_eq!((symmetry.size(), symmetry.soup("k_test7").len()), ((16, 16), 132));
    assert_eq!(symmetry.soup_in(&Rule::LIFE, "k_test7"), symmetry.soup("k_test7"));

    let mut found = SoupCensus::new(Rule::LIFE, symmetry);
    found.search("k_test", 7..8)?;
    let mut more = SoupCensus::new(Rule::LIFE, symmetry);
    more.search_with("k_test", 8..20, Universe::builder().threads(1), |so_far: &SoupCensus| {
        if so_far.soups() > 12 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    found.merge(more.to_string().parse()?)?;
    assert_eq!((found.rule(), found.symmetry(), found.limit()), (&Rule::LIFE, symmetry, None));
    assert_eq!((found.soups(), found.ranges().collect::<Vec<_>>()), (13, vec![("k_test", 7..20)]));
    let census: Census = found.census();
    let samples: Vec<String> = found.samples("xs4_33").collect();
    assert!(census.count("xs4_33") > 0 && !samples.is_empty());
    let (id, lifespan): (String, u64) = found.longest_lived().next().unwrap();
    assert_eq!(Universe::from(symmetry.soup(&id)).analyze()?.lifespan(), Some(lifespan));

    let mut brief = SoupCensus::with_limit(Rule::LIFE, symmetry, 1);
    brief.search("k_test", 0..1)?;
    let unsettled: Vec<(String, &str)> = brief.unsettled().collect();
    assert!(brief.limit() == Some(1) && unsettled[0].0 == "k_test0" && brief.clone() != found);
    Ok(())
}

#[test]
fn patterns_as_values() -> Result<()> {
    use sparselife::{Combine, Match};

    let glider = CellSet::from(GLIDER);
    let mut universe = Universe::from(&glider);
    universe.set_monitor(|_| ControlFlow::Continue(()));
    universe.remove_monitor();
    universe.set_memory_limit(1 << 20)?;
    universe.set_threads(1)?;
    let turned = universe.transformed(Symmetry::Rotate180)?.translated(2, 2)?;
    assert!(turned.same_cells(&universe.reoriented(Symmetry::Rotate180)?)?);
    let _: Universe = universe.envelope(1u64)?;
    let ways = [Combine::Or, Combine::And, Combine::Xor, Combine::Minus];
    assert_eq!(ways.map(|how| universe.combined(&turned, how).unwrap().population()), [8, 2, 6, 3]);

    universe.paste(&glider.translated(10, 0)?)?;
    universe.step()?;
    let matches: Vec<Match> = universe.find(&glider)?;
    let area = Rect::new((0, 1), (2, 3)).translated(10, 0)?;
    assert_eq!((matches[1].position(), matches[1].bounds()), ((10, 1), area));
    assert_eq!((matches[1].symmetry(), matches[1].phase()), (Symmetry::Identity, 1));
    assert_eq!(universe.cropped(area)?.to_string(), "O.O\n.OO\n.O.");
    universe.clear(area)?;
    assert_eq!(universe.count_matches(&glider)?, 1);

    let mut visited = Vec::new();
    universe.for_each_cell(|cell| visited.push(cell))?;
    universe.try_for_each_cell(|cell| Rect::new(cell, cell).translated(1, 1).map(drop))?;
    assert_eq!(visited, universe.to_vec()?);

    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, format!("{universe:#}"))?;
    assert!(Universe::open(&file)?.same_cells(&Universe::builder().open(file.path())?)?);
    let missing = Universe::open("missing.rle").unwrap_err();
    assert!(missing.kind() == ErrorKind::Io && missing.to_string().starts_with("missing.rle: "));
    Ok(())
}

#[test]
fn sets_in_a_search() -> Result<()> {
    let mut cells = CellSet::from(GLIDER);
    cells.advance(400)?;
    assert_eq!(cells.normalized()?.to_rle(), "bo$2bo$3o!");
    assert_eq!(HashSet::from([cells.canonical()?, CellSet::from(GLIDER).canonical()?]).len(), 1);
    cells.retain(|(_, y)| y == 102);
    let analysis = Universe::from(&cells).analyze()?;
    assert_eq!(analysis.census().unwrap().into_iter().collect::<Vec<_>>(), [("xp2_7", 1)]);
    cells.clear();
    assert!(cells.is_empty());
    Ok(())
}

#[test]
fn flat_arrays() -> Result<()> {
    let (mut flat, area) = ([0, 1, 0, 0, 1, 0], Rect::new((0, 0), (2, 1)));
    assert_eq!(CellSet::from_flat(&flat, 3)?.to_flat::<i32>(area)?, flat);
    let universe = Universe::from_flat(&flat, 3, Edges::Open)?;
    assert_eq!(universe.to_flat::<i32>(area)?, flat);
    assert_eq!(universe.raster(area, 0)?.to_flat(), flat.map(f64::from));
    assert_eq!(Universe::builder().build_from_flat(&flat, 3)?.rule().to_string(), "B3/S23:P3,2");
    assert_eq!((Universe::builder().step_boards(&mut flat, 3, 2, 1)?, flat), (0, [0; 6]));
    Ok(())
}

#[test]
fn names_and_arithmetic() -> Result<()> {
    use sparselife::Combine;

    assert!(Engine::ALL.iter().all(|&engine| engine.name().parse().ok() == Some(engine)));
    assert!(Format::ALL.iter().all(|&format| format.name().parse().ok() == Some(format)));
    assert!(Edges::ALL.iter().all(|&edges| edges.name().parse().ok() == Some(edges)));
    assert!(Combine::ALL.iter().all(|&how| how.name().parse().ok() == Some(how)));
    assert!(Symmetry::ALL.iter().all(|&turn| turn.name().parse().ok() == Some(turn)));
    assert_eq!(("HashLife".parse::<Engine>()?, "wrap".parse::<Edges>()?), (Engine::HashLife, Edges::Wrap));
    assert_eq!(format!("{} {} {}", Edges::Dead, Combine::default(), Symmetry::RotateClockwise), "dead or cw");
    assert_eq!("twisted".parse::<Edges>().unwrap_err().kind(), ErrorKind::Invalid);
    assert_eq!(Symmetry::RotateClockwise.apply((2, 1)), Some((-1, 2)));

    let count = Count::from(10).checked_pow(30).unwrap().times(&7.into()).plus(&5.into());
    assert_eq!(count.checked_div(&"1e30".parse()?), Some(7.into()));
    assert_eq!(count.checked_rem(&100.into()), Some(5.into()));
    assert_eq!(
        [count.checked_div(&0.into()), count.checked_rem(&0.into()), count.checked_pow(20)],
        [None, None, None]
    );
    Ok(())
}

#[test]
fn rules_tell_their_symmetries_grids_and_backgrounds() -> sparselife::Result<()> {
    use sparselife::{Edges, Format, Rule, Symmetry, Universe};

    let rule: Rule = "B012/S1H:K8*,8".parse()?;
    let symmetries: [bool; 2] =
        [Symmetry::Rotate180, Symmetry::FlipLeftRight].map(|turn| rule.has_symmetry(turn));
    assert_eq!((symmetries, rule.edges()), ([true, false], Edges::Twisted));

    let mut universe = Universe::builder().rule(rule).build()?;
    let before: bool = universe.background_is_alive();
    universe.advance(1)?;
    assert!(!before && universe.background_is_alive());
    let warnings: Vec<String> = universe.write_warnings(Format::Rle);
    assert!(warnings.is_empty());
    Ok(())
}

#[test]
fn growth_figures_and_trends() -> Result<()> {
    use sparselife::{Front, Trend};

    let puffer = "6bo$4bob2o$4bobo$4bo$2bo$obo!".parse::<Universe>()?.into_analysis(None)?;
    assert_eq!(
        (puffer.kind(), puffer.growth(), puffer.was_stopped()),
        (PatternKind::LinearGrowth, Some(32), false)
    );
    assert_eq!(puffer.leaves().map(|census| census.count("xs4_33")), Some(8));
    let front: Front = puffer.fronts()[0];
    assert_eq!(
        (front.period(), front.displacement(), front.speed()),
        (288, (-24, -24), "c/12 diagonal".into())
    );

    let blinker = "3o!".parse::<Universe>()?.analyze()?;
    assert_eq!(
        (blinker.heat(), blinker.volatility(), blinker.population_range()),
        (Some(4.0), Some(0.8), Some(3..=3))
    );
    assert_eq!((blinker.rotor().unwrap().len(), blinker.stator()), (4, Some(CellSet::from([(1, 0)]))));
    let (least, _): (&Rule, &Rule) = blinker.rule_range().unwrap();
    assert_eq!(least.to_string(), "B3i/S2i");

    assert_eq!("b2o$2o$bo!".parse::<Universe>()?.into_analysis(Some(1))?.trend(), Some(Trend::Other));
    let trends = [Trend::Bounded, Trend::Linear, Trend::Quadratic, Trend::Other];
    assert_eq!(trends.map(|trend| trend.to_string()), ["bounded", "linear", "quadratic", "other"]);
    assert!(Builder::default_memory_limit() > 0);
    Ok(())
}

#[test]
fn plans() -> Result<()> {
    let mut universe = Universe::from(CellSet::from(GLIDER));
    universe.plan_until(&8.into());
    universe.advance(12)?;
    assert_eq!(universe.to_cell_set()?, CellSet::from(GLIDER).translated(3, 3)?);
    Ok(())
}

#[test]
fn objects_with_their_places() -> Result<()> {
    use sparselife::Object;
    const fn value<T: Send + Sync + Clone + Eq + std::hash::Hash + std::fmt::Debug>() {}
    value::<Object>();

    let analysis: Analysis = CellSet::from(GLIDER).analyze()?;
    let objects: Vec<Object> = analysis.objects().unwrap();
    assert_eq!((objects[0].apgcode(), objects[0].name()), ("xq4_153", Some("glider")));
    assert_eq!((objects[0].period(), objects[0].displacement()), (4, (1, 1)));
    assert_eq!(objects[0].cells(), &CellSet::from(GLIDER));
    Ok(())
}

#[test]
fn many_patterns() -> Result<()> {
    use sparselife::{PatternEntries, PatternEntry};
    const fn shareable<T: Send + Sync + std::fmt::Debug>() {}
    shareable::<(PatternEntries<std::fs::File>, PatternEntry)>();

    let mut entries: PatternEntries<&[u8]> = PatternEntries::new("\n3o! blinker".as_bytes())?;
    let entry: PatternEntry = entries.next().unwrap()?.clone();
    assert_eq!((entry.line(), entry.label()), (2, Some("blinker")));
    assert_eq!(entry.text().trim(), "3o! blinker");
    assert_eq!(entry.read()?.population(), Universe::builder().read_entry(&entry)?.population());
    Ok(())
}

#[test]
fn analyses_of_many_patterns() -> Result<()> {
    let mut verdicts: Vec<(&str, Result<Analysis>)> = Vec::new();
    Universe::builder().analyze_each(
        ["3o!", "b2o$2o$bo!"],
        Some(100),
        |text: &mut &str, builder: Builder| builder.read(text.as_bytes()),
        |text, verdict| {
            verdicts.push((text, verdict));
            std::ops::ControlFlow::Continue(())
        },
    )?;
    let kinds: Vec<_> = verdicts.into_iter().map(|(_, verdict)| verdict.unwrap().kind()).collect();
    assert_eq!(kinds, [PatternKind::Oscillator, PatternKind::Undecided]);
    Ok(())
}

#[test]
fn calls_for_searches_and_games() -> Result<()> {
    let (mut cells, glider) = (CellSet::with_capacity(5), CellSet::from(GLIDER));
    let _: [bool; 4] = [
        cells.toggle((0, 0)),
        cells.is_subset(&glider),
        cells.is_superset(&glider),
        cells.is_disjoint(&glider),
    ];
    cells.advance_in(&Rule::LIFE, 1)?;
    let _: Vec<CellSet> = CellSet::from(std::collections::HashSet::from(glider.clone())).components(2u64);
    assert!(Universe::from(&glider).has_object(&glider));
    assert_eq!(Rect::from_size((0, 0), 1u64, 1u64)?.expanded(1u64)?, Rect::new((-1, -1), (1, 1)));
    let count = Count::from(5);
    let _: (u64, usize) = ((&count).try_into()?, (&count).try_into()?);
    let _: (u64, usize) = (count.clone().try_into()?, count.try_into()?);
    ["herschel", "b-heptomino", "pi-heptomino", "pi"]
        .into_iter()
        .try_for_each(|name| Pattern::named(name).map(drop))
}

#[test]
fn grids_and_frames() -> Result<()> {
    const fn value<T: Send + Sync + Clone + Eq + Default + std::fmt::Debug>() {}
    value::<sparselife::Changes>();
    let (mut array, mut nested, mut flat) = ([[0, 1, 0]; 3], vec![vec![false; 3]; 2], [0u8; 6]);
    #[allow(clippy::needless_borrows_for_generic_args, reason = "without the borrow a copy is passed")]
    sparselife::advance_grid(&mut array, Edges::Dead, 1)?;
    assert_eq!(array, [[0; 3], [1; 3], [0; 3]]);
    sparselife::advance_grid(&mut nested, Edges::Wrap, 1)?;
    sparselife::advance_grid(flat.chunks_mut(3), Edges::Open, 1)?;
    let changes = Universe::from(CellSet::from(GLIDER)).advance_with_changes(1, Rect::new((0, 0), (9, 9)))?;
    let [born, died]: [&[Cell]; 2] = [changes.born(), changes.died()];
    assert_eq!((born.len(), died.len()), (2, 2));
    Ok(())
}

#[test]
fn runs_of_boards_slices_and_densities() -> Result<()> {
    let (builder, mut boards, mut frames) = (Universe::builder(), [1u8, 1, 1, 0], [0u8; 8]);
    let _: usize = builder.record_boards(&boards, 2usize, 2usize, 1u64, &mut frames)?;
    let _: usize = builder.record_populations(&mut [true; 4], 2usize, 2usize, 1u64, &mut [0u64; 2])?;
    let _: usize = builder.step_each_board(&mut boards, 2usize, 2usize, &[1u64])?;
    assert_eq!(frames[4..], boards);
    let mut board: Universe = builder.build_board(1usize << 30, 8usize)?;
    board.paste(&CellSet::from(GLIDER))?;
    assert_eq!(board.sliced(1.., ..=1)?.population(), 2);
    let densities: Vec<f64> = board.to_densities(Rect::new((0, 0), (3, 3)), 2u32)?;
    assert_eq!(densities, [5.0 / 16.0]);
    Ok(())
}

#[test]
fn memory() {
    let mut universe = Universe::from(CellSet::from(GLIDER));
    let before: usize = universe.memory();
    universe.shrink_to_fit();
    assert!((1..=before).contains(&universe.memory()));
}

#[cfg(feature = "save")]
#[test]
fn saving() -> Result<()> {
    use sparselife::OutputFile;

    let (folder, glider) = (tempfile::tempdir()?, Universe::from(CellSet::from(GLIDER)));
    let (path, other) = (folder.path().join("a.mc.gz"), folder.path().join("b"));
    glider.save(&path)?;
    assert_eq!(Universe::open(&path)?.format(), Format::from_path(&path)?);
    let mut read = Universe::read(std::fs::File::open(&path)?)?;
    read.set_original(&path);
    read.check_save(&path, Format::Macrocell)?;
    drop(OutputFile::discard_all());
    let mut file: OutputFile = OutputFile::create(&other)?;
    glider.write(&mut file, Format::Rle)?;
    assert!(file.is_ordinary() && !other.exists());
    file.commit()?;
    assert!(Universe::open(&other)?.same_cells(&glider)?);
    Ok(())
}
