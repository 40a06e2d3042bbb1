//! Population against generation, as an SVG chart.

use std::io::Write;

use anyhow::Result;
use plotters::prelude::*;
use sparselife::Count;

use super::{report::printable, units::with_commas};

const SIZE: (u32, u32) = (900, 500);
/// At least half of these are in use in a long run, which is more than one to a pixel.
const MOST_SPANS: usize = 2048;
/// Samples are marked with dots if there are no more than this.
const MOST_DOTS: usize = 64;
const LONGEST_TITLE: usize = 70;

const INK: RGBColor = RGBColor(0x10, 0x23, 0x3f);
const CURVE: RGBColor = RGBColor(0x2a, 0x66, 0xb8);
const RULING: RGBColor = RGBColor(0xe3, 0xe8, 0xee);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct DataPoint {
    generation: Count,
    population: Count,
}

/// A run of samples, of which only the extremes are kept, so that no spike is lost.
#[derive(Clone, Debug)]
struct Span {
    lowest: DataPoint,
    highest: DataPoint,
    samples: u64,
}

impl Span {
    fn absorb(&mut self, later: Self) {
        if later.lowest.population < self.lowest.population {
            self.lowest = later.lowest;
        }
        if later.highest.population > self.highest.population {
            self.highest = later.highest;
        }
        self.samples += later.samples;
    }
}

/// A series of any length, in bounded memory.
#[derive(Debug, Default)]
pub struct Plot {
    /// All but the last hold as many samples as the first.
    spans: Vec<Span>,
    /// The first sample and the last.
    ends: Option<[DataPoint; 2]>,
}

impl Plot {
    /// Adds a sample. Generations must come in order.
    pub fn push(&mut self, generation: &Count, population: &Count) {
        let sample = DataPoint { generation: generation.clone(), population: population.clone() };
        self.ends.get_or_insert_with(|| [sample.clone(), sample.clone()])[1] = sample.clone();
        let span = Span { lowest: sample.clone(), highest: sample, samples: 1 };
        match self.spans.as_mut_slice() {
            [first, .., last] if last.samples < first.samples => return last.absorb(span),
            spans if spans.len() == MOST_SPANS => self.halve(),
            _ => {}
        }
        self.spans.push(span);
    }

    fn halve(&mut self) {
        let mut spans = std::mem::take(&mut self.spans).into_iter();
        while let (Some(mut span), Some(next)) = (spans.next(), spans.next()) {
            span.absorb(next);
            self.spans.push(span);
        }
    }

    /// The samples that are drawn, in order.
    fn samples(&self) -> Vec<&DataPoint> {
        let extremes = self.spans.iter().flat_map(|span| [&span.lowest, &span.highest]);
        let mut samples: Vec<_> = extremes.chain(self.ends.iter().flatten()).collect();
        samples.sort();
        samples.dedup();
        samples
    }

    /// Writes the chart. With no samples it has its axes alone.
    pub fn write_svg(&self, title: &str, out: &mut dyn Write) -> Result<()> {
        let samples = self.samples();
        let [first, last] = self.ends.clone().map(|ends| ends.map(|end| end.generation)).unwrap_or_default();
        let across = Axis::new(first, &last);
        let highest = samples.iter().map(|sample| &sample.population).max().cloned().unwrap_or_default();
        let up = Axis::new(Count::default(), &highest);
        let points: Vec<_> = samples
            .iter()
            .map(|sample| (across.place(&sample.generation), up.place(&sample.population)))
            .collect();
        let text = |size: u32| ("sans-serif", size).into_font().color(&INK);

        let mut svg = String::new();
        {
            let canvas = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
            canvas.fill(&WHITE)?;
            let mut chart = ChartBuilder::on(&canvas)
                .caption(caption(title), text(24))
                .margin(16)
                .margin_right(48)
                .x_label_area_size(52)
                .y_label_area_size(44 + 8 * up.label(up.high).len().max(4) as u32)
                .build_cartesian_2d(across.low..across.high, up.low..up.high + up.high.div_ceil(20))?;
            chart
                .configure_mesh()
                .light_line_style(TRANSPARENT)
                .bold_line_style(RULING)
                .axis_style(INK)
                .label_style(text(16))
                .axis_desc_style(text(18))
                .x_labels(9)
                .x_desc(across.name("generation"))
                .y_desc(up.name("population"))
                .x_label_formatter(&|&place| across.label(place))
                .y_label_formatter(&|&place| up.label(place))
                .draw()?;
            let few = points.len() <= MOST_DOTS;
            let stroke = CURVE.filled().stroke_width(if few { 2 } else { 1 });
            chart.draw_series(LineSeries::new(points, stroke).point_size(if few { 3 } else { 0 }))?;
            canvas.present()?;
        }
        Ok(out.write_all(svg.as_bytes())?)
    }
}

/// `title` cut to fit, and without the characters that XML forbids.
fn caption(title: &str) -> String {
    let mut caption = printable(title).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    if let Some((end, _)) = caption.char_indices().nth(LONGEST_TITLE) {
        caption.replace_range(end.., "…");
    }
    caption
}

/// Maps counts of any size to whole numbers that a chart can place exactly and label briefly.
struct Axis {
    /// What is taken off each count first.
    offset: Count,
    /// The digits that are then dropped from its end.
    dropped: usize,
    low: u64,
    high: u64,
}

impl Axis {
    const DIGITS: usize = 9;

    fn new(least: Count, most: &Count) -> Self {
        let digits = |count: &Count| count.to_string().len();
        let length = most.checked_sub(&least).unwrap_or_default();
        // The labels of a short stretch far from zero would all look alike.
        let distant = digits(most) > Self::DIGITS && digits(most) > digits(&length) + 1;
        let (offset, reach) = if distant { (least.clone(), &length) } else { (Count::default(), most) };
        let mut axis = Self { offset, dropped: digits(reach).saturating_sub(Self::DIGITS), low: 0, high: 0 };
        axis.low = axis.place(&least);
        axis.high = axis.place(most).max(axis.low + 1);
        axis
    }

    fn place(&self, count: &Count) -> u64 {
        let digits = count.checked_sub(&self.offset).unwrap_or_default().to_string();
        digits[..digits.len().saturating_sub(self.dropped)].parse().unwrap_or(0)
    }

    fn label(&self, place: u64) -> String {
        if self.dropped == 0 || place == 0 {
            return with_commas(&place.to_string());
        }
        let power = place.ilog10();
        let leading = format!("{:.3}", place as f64 / 10f64.powi(power as i32));
        format!("{}e{}", leading.trim_end_matches('0').trim_end_matches('.'), power as usize + self.dropped)
    }

    fn name(&self, quantity: &str) -> String {
        match self.offset.to_string() {
            offset if offset == "0" => quantity.into(),
            offset if offset.len() <= 50 => format!("{quantity}s after {offset}"),
            offset => {
                format!("{quantity}s after about {}.{}e{}", &offset[..1], &offset[1..7], offset.len() - 1)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn svg(title: &str, samples: &[(&str, &str)]) -> String {
        let mut plot = Plot::default();
        for (generation, population) in samples {
            plot.push(&generation.parse().unwrap(), &population.parse().unwrap());
        }
        let mut bytes = Vec::new();
        plot.write_svg(title, &mut bytes).unwrap();
        String::from_utf8(bytes).unwrap()
    }

    fn texts(svg: &str) -> Vec<&str> {
        svg.split("</text>").filter_map(|part| Some(part.rsplit_once('>')?.1.trim())).collect()
    }

    fn curve(svg: &str) -> Vec<(f64, f64)> {
        let line =
            svg.lines().find(|line| line.starts_with("<polyline") && line.contains("#2A66B8")).unwrap();
        let points = line.split("points=\"").nth(1).unwrap().split('"').next().unwrap();
        let point = |text: &str| text.split_once(',').map(|(x, y)| (x.parse().unwrap(), y.parse().unwrap()));
        points.split_whitespace().filter_map(point).collect()
    }

    #[test]
    fn the_curve_is_in_proportion_at_every_magnitude() {
        let far = format!("1{}", "0".repeat(40));
        let (later, latest) = (format!("{far}1"), format!("{far}4"));
        let cases = [
            ([("0", "0"), ("1000", "40"), ("4000", "10")], ["generation", "population", "2,000", "40"]),
            (
                [("0", "0"), ("1e500", "4e400"), ("4e500", "1e400")],
                ["generation", "population", "2e500", "4e400"],
            ),
            (
                [("1e41", "0"), (&later, "4"), (&latest, "1")],
                [&format!("generations after {far}0"), "population", "2", "4"],
            ),
        ];
        for (samples, labels) in cases {
            let svg = svg("", &samples);
            let [a, b, c] = curve(&svg)[..] else { panic!("three samples make three points") };
            assert!(
                ((c.0 - a.0) / (b.0 - a.0) - 4.0).abs() < 0.05
                    && ((b.1 - a.1) / (c.1 - a.1) - 4.0).abs() < 0.05
            );
            assert!(a.0 < b.0 && b.1 < a.1, "time runs right and population up");
            assert!(labels.iter().all(|label| texts(&svg).contains(label)), "{:?}", texts(&svg));
        }
    }

    #[test]
    fn a_long_series_stays_small_and_keeps_its_ends_and_spikes() {
        let mut plot = Plot::default();
        let population = |generation| match generation {
            31_337 => 900,
            77_777 => 1,
            _ => 50 + generation % 7,
        };
        (3..=100_000).for_each(|generation| plot.push(&generation.into(), &population(generation).into()));
        assert!((MOST_SPANS / 2..=MOST_SPANS).contains(&plot.spans.len()));
        for generation in [3, 31_337, 77_777, 100_000] {
            let sample =
                DataPoint { generation: generation.into(), population: population(generation).into() };
            assert!(plot.samples().contains(&&sample), "{sample:?}");
        }
    }

    #[test]
    fn one_sample_or_none_still_makes_a_chart() {
        assert!(texts(&svg("", &[])).contains(&"population"));
        assert_eq!(svg("", &[("7", "0")]).matches("r=\"3\"").count(), 1);
    }

    #[test]
    fn a_title_stays_text() {
        let svg = svg("<b>R&D</b>\u{1b}\u{ffff}", &[("0", "5")]);
        assert!(texts(&svg).contains(&"&lt;b&gt;R&amp;D&lt;/b&gt;\\u{1b}\u{fffd}"), "{:?}", texts(&svg));
    }
}
