//! The canonical notation of a rule.

use std::fmt::{self, Write};

use super::{CENTRE, Edges, Neighbourhood, Rule, hensel};

impl Rule {
    /// The conditions of birth, such as `2-a3`.
    pub(crate) fn births(&self) -> String {
        self.conditions(0)
    }

    /// The conditions of survival.
    pub(crate) fn survivals(&self) -> String {
        self.conditions(CENTRE)
    }

    fn conditions(&self, centre: Neighbourhood) -> String {
        let mut text = String::new();
        for (count, digit) in ('0'..='8').enumerate() {
            let lives = |shape: usize| self.lives(hensel::images(count, shape)[0] | centre);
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
}

impl fmt::Display for Rule {
    /// Writes the canonical form, such as `B3/S23` or `B2-a/S12:T40,30`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = format!("B{}/S{}", self.births(), self.survivals());
        let (width, height) = (self.grid.width(), self.grid.height());
        match self.edges() {
            Edges::Dead => write!(text, ":P{width},{height}")?,
            Edges::Wrap => write!(text, ":T{width},{height}")?,
            Edges::Open => {}
        }
        f.pad(&text)
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
