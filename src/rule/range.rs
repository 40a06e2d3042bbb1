//! The rules that agree with a given one on some neighbourhoods.

use super::{
    Neighbourhood, Rule, hensel,
    table::{CENTRE, FULL, Table},
};

impl Rule {
    /// The least and the greatest isotropic rule that treat the same all the stored neighbourhoods that are
    /// `used`, in an odd generation or in an even one. There are none unless this rule is isotropic.
    pub(crate) fn isotropic_range(&self, used: impl Fn(Neighbourhood, bool) -> bool) -> Option<(Self, Self)> {
        // Empty space is always in use. So is B0, which decides whether the background is alive.
        let truly_used = |cells: Neighbourhood| {
            [false, true].into_iter().any(|odd| {
                let stored = if self.background_is_alive(odd) { cells ^ FULL } else { cells };
                stored == 0 || cells == 0 || used(stored, odd)
            })
        };
        let mut fixed = [false; FULL as usize + 1];
        for count in 0..=8 {
            for shape in 0..hensel::shapes(count) {
                for centre in [0, CENTRE] {
                    let images = hensel::images(count, shape).map(|cells| cells | centre);
                    let is_used = images.into_iter().any(truly_used);
                    images.into_iter().for_each(|cells| fixed[usize::from(cells)] = is_used);
                }
            }
        }
        let table = self.true_table();
        let with_others = |others: bool| {
            let lives =
                |cells: Neighbourhood| if fixed[usize::from(cells)] { table.lives(cells) } else { others };
            Self::from_table(Table::from_fn(lives)).on(self.grid)
        };
        self.is_isotropic().then(|| (with_others(false), with_others(true)))
    }
}
