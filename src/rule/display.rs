//! The canonical notation of a rule: the simplest one that gives its table.

use std::fmt;

use super::{
    CENTRE, Grid, Neighbourhood, Rule,
    grid::{Pair, Surface},
    hensel, map,
    neighbours::Neighbours,
    table::Table,
};

impl Rule {
    /// The conditions of birth and of survival, such as `2-a3` and `12`, and what follows them, such as `H`.
    /// A rule that only `MAP` or a Wolfram number can spell has none.
    pub(crate) fn conditions(&self) -> Option<(String, String, &'static str)> {
        let rule @ Self { table, .. } = self.on_true_cells();
        let by_counts = |neighbours: Neighbours| {
            let fates = ('0'..).zip(rule.fates(neighbours)?);
            let digits =
                |bit: u8| fates.clone().filter(|(_, fate)| fate & bit != 0).map(|(n, _)| n).collect();
            Some((digits(1), digits(2), neighbours.suffix()))
        };
        let by_letters = || (hensel_conditions(&table, 0), hensel_conditions(&table, CENTRE), "");
        Neighbours::ALL.into_iter().rev().find_map(by_counts).or_else(|| self.is_isotropic().then(by_letters))
    }
}

/// The conditions under which a cell whose own bit is `centre` lives, for an isotropic `table`.
fn hensel_conditions(table: &Table, centre: Neighbourhood) -> String {
    let mut text = String::new();
    for (count, digit) in ('0'..='8').enumerate() {
        let lives = |shape: usize| table.lives(hensel::images(count, shape)[0] | centre);
        if !(0..hensel::shapes(count)).any(lives) {
            continue;
        }
        let letters = |wanted: bool| -> String {
            let all = hensel::letters(count).char_indices();
            all.filter(|&(shape, _)| lives(shape) == wanted).map(|(_, letter)| letter).collect()
        };
        let (listed, left_out) = (letters(true), letters(false));
        text.push(digit);
        match left_out.len() {
            0 => {}
            few if few + 1 < listed.len() => text.extend(["-", &left_out]),
            _ => text.push_str(&listed),
        }
    }
    text
}

impl fmt::Display for Rule {
    /// Writes the canonical form, such as `B3/S23` or `B2-a/S12:T40,30`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (table, grid) = (self.true_table(), self.grid);
        f.pad(&if let Some((births, survivals, suffix)) = self.conditions() {
            format!("B{births}/S{survivals}{suffix}{grid}")
        } else if let Some(number) = map::wolfram_number(&table) {
            format!("W{number}{grid}")
        } else {
            format!("MAP{}{grid}", map::encode(&table))
        })
    }
}

impl fmt::Display for Grid {
    /// Writes what follows a rule, such as `:T40,30`. For the unbounded plane that is nothing.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (width, height) = (self.width(), self.height());
        let shift = |shifted| if shifted { "+1" } else { "" };
        match self.surface() {
            _ if *self == Self::PLANE => Ok(()),
            Surface::Plane => write!(f, ":P{width},{height}"),
            Surface::Torus => write!(f, ":T{width},{height}"),
            Surface::ShiftedTorus(Pair::TopBottom, shift) => write!(f, ":T{width}{shift:+},{height}"),
            Surface::ShiftedTorus(Pair::LeftRight, shift) => write!(f, ":T{width},{height}{shift:+}"),
            Surface::Klein(Pair::TopBottom, shifted) => write!(f, ":K{width}*{},{height}", shift(shifted)),
            Surface::Klein(Pair::LeftRight, shifted) => write!(f, ":K{width},{height}*{}", shift(shifted)),
            Surface::Cross => write!(f, ":C{width},{height}"),
            Surface::Sphere => write!(f, ":S{width}"),
        }
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
