//! The usual names of well-known objects of Life, as the Life Lexicon (Stephen Silver and others) gives them.

use super::apgcode::canonical;
use crate::{
    analysis::lists::{Attempt, Halt, Orbit, Stepper, require, sorted},
    base::Budget,
    cell_set::CellSet,
    engine::Core,
    rule::Rule,
};

/// No object below has a longer period, or a longer apgcode in any phase and orientation.
const LONGEST_PERIOD: u64 = 30;
const LONGEST_CODE: usize = 80;

const NAMES: &[(&str, &str)] = &[
    ("xs4_33", "block"),
    ("xs6_696", "beehive"),
    ("xs7_2596", "loaf"),
    ("xs5_253", "boat"),
    ("xs6_356", "ship"),
    ("xs4_252", "tub"),
    ("xs8_6996", "pond"),
    ("xs7_25ac", "long boat"),
    ("xs12_g8o653z11", "ship-tie"),
    ("xs6_25a4", "barge"),
    ("xs14_g88m952z121", "half-bakery"),
    ("xs8_69ic", "mango"),
    ("xs7_178c", "eater 1"),
    ("xs8_25ak8", "long barge"),
    ("xs6_39c", "aircraft carrier"),
    ("xs14_69bqic", "paperclip"),
    ("xs8_35ac", "long ship"),
    ("xs9_31ego", "integral sign"),
    ("xs8_3pm", "shillelagh"),
    ("xs10_g8o652z01", "boat-tie"),
    ("xs6_bd", "snake"),
    ("xs14_g88b96z123", "big S"),
    ("xs16_g88m996z1221", "bi-pond"),
    ("xs9_178ko", "trans-boat with tail"),
    ("xs9_178kc", "cis-boat with tail"),
    ("xs11_g8o652z11", "ship tie boat"),
    ("xs9_4aar", "hat"),
    ("xs10_35ako", "long long ship"),
    ("xs9_25ako", "long long boat"),
    ("xs10_g8ka52z01", "long long barge"),
    ("xs8_178k8", "tub with tail"),
    ("xs12_raar", "table on table"),
    ("xs18_rhe0ehr", "dead spark coil"),
    ("xs8_312ko", "canoe"),
    ("xs7_3lo", "long snake"),
    ("xs8_32qk", "hook with tail"),
    ("xs10_32qr", "block on table"),
    ("xs14_j1u066z11", "block and dock"),
    ("xs16_j1u0696z11", "beehive and dock"),
    ("xs10_178kk8", "beehive with tail"),
    ("xs11_ggm952z1", "trans-loaf with tail"),
    ("xs15_354cgc453", "moose antlers"),
    ("xs11_g0s453z11", "elevener"),
    ("xs14_69bo8a6", "fourteener"),
    ("xs10_69ar", "loop"),
    ("xs14_39e0e93", "bookends"),
    ("xs14_6970796", "cis-mirrored R-bee"),
    ("xs12_4alla4", "honeycomb"),
    ("xs16_69egmiczx1", "scorpion"),
    ("xs17_2ege1ege2", "twinhat"),
    ("xs19_4aar0rbzx121", "eater 2"),
    ("xp2_7", "blinker"),
    ("xp2_7e", "toad"),
    ("xp2_318c", "beacon"),
    ("xp2_2a54", "clock"),
    ("xp2_31ago", "bipole"),
    ("xp2_g0k053z11", "tripole"),
    ("xp2_0g0k053z32", "quadpole"),
    ("xp2_rhewehr", "spark coil"),
    ("xp2_g8gid1e8z1226", "great on-off"),
    ("xp2_31egge13", "test tube baby"),
    ("xp2_882030kgz010602", "phoenix"),
    ("xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", "pulsar"),
    ("xp3_695qc8zx33", "jam"),
    ("xp3_4hh186z07", "caterer"),
    ("xp4_37bkic", "mold"),
    ("xp4_ssj3744zw3", "mazing"),
    ("xp5_idiidiz01w1", "octagon II"),
    ("xp5_3pmwmp3zx11", "fumarole"),
    ("xp6_ccb7w66z066", "unix"),
    ("xp8_gk2gb3z11", "figure eight"),
    ("xp8_4b23021eaz57840c4d2", "Kok's galaxy"),
    ("xp8_g3jgz1ut", "blocker"),
    ("xp14_j9d0d9j", "tumbler"),
    ("xp15_4r4z4r4", "pentadecathlon"),
    ("xp30_32aczw8kqrqk8zzzy033", "queen bee shuttle"),
    ("xq4_153", "glider"),
    ("xq4_6frc", "lightweight spaceship"),
    ("xq4_27dee6", "middleweight spaceship"),
    ("xq4_27deee6", "heavyweight spaceship"),
    ("xq4_027deee6z4eqscc6", "sidecar"),
    ("xq7_3nw17862z6952", "loafer"),
    ("xq10_o5995ozes88sezw33", "copperhead"),
    ("xq12_fh1i0i1hfzw8sms8zxfjf", "Schick engine"),
    ("xq16_gcbgzvgg826frc", "Coe ship"),
    ("xq3_mhqkzarahh0heezdhb5", "dart"),
    ("xq3_3u0228mc53bgzof0882d6koq1", "turtle"),
    ("xq7_7dfxg88gxfd7zw123u2222u321", "weekender"),
];

/// The name of the object that `apgcode` spells, if it has one in Life and goes through the same phases in `rule`.
pub(crate) fn name_in_rule(apgcode: &str, rule: &Rule) -> Option<&'static str> {
    if rule.is_life() {
        return in_life(apgcode);
    }
    // A rule with fewer symmetries may spell an object in another orientation than Life does.
    let may_be_known =
        if rule.is_isotropic() { in_life(apgcode).is_some() } else { apgcode.len() <= LONGEST_CODE };
    if !may_be_known || rule.alternates() {
        return None;
    }
    in_life(&code_in_life(apgcode, rule).ok()?)
}

fn in_life(apgcode: &str) -> Option<&'static str> {
    NAMES.iter().find(|(code, _)| *code == apgcode).map(|&(_, name)| name)
}

/// Life's apgcode for the cells of `apgcode`, if they are periodic in Life and `rule` never treats them otherwise.
fn code_in_life(apgcode: &str, rule: &Rule) -> Attempt<String> {
    let cells: CellSet = apgcode.parse().map_err(|_| Halt::Unproven)?;
    let budget = Budget::default();
    let life = Core::from_cells(Rule::LIFE, &budget, [])?;
    let mut stepper = Stepper::new(&life, &budget);
    let orbit = Orbit::find(&mut stepper, sorted(cells), LONGEST_PERIOD)?;
    let mut agree = true;
    for phase in &orbit.phases {
        stepper
            .for_each_site(phase, |site| agree &= rule.lives(site.around) == Rule::LIFE.lives(site.around))?;
    }
    require(agree)?;
    Ok(canonical(&mut stepper, &orbit)?.code)
}

#[cfg(test)]
mod tests {
    use base64::prelude::*;

    use super::*;
    use crate::{Symmetry, Universe};

    #[test]
    fn every_name_belongs_to_the_canonical_code_of_one_object() {
        for &(code, name) in NAMES {
            let analysis = code.parse::<Universe>().unwrap().analyze().unwrap();
            assert_eq!(analysis.name(), Some(name));
            assert_eq!(analysis.census().unwrap().count(code), 1);
        }
    }

    #[test]
    fn every_name_is_found_in_every_orientation_of_a_rule_with_no_symmetry() {
        // Life, but for a birth from seven neighbours in one orientation.
        let lives = |cells: u16| Rule::LIFE.lives(cells) || cells == 0b111_101_110;
        let bytes: Vec<u8> = (0..64)
            .map(|byte| (0..8).fold(0, |bits, bit| 2 * bits + u8::from(lives(8 * byte + bit))))
            .collect();
        let rule: Rule = format!("MAP{}", BASE64_STANDARD_NO_PAD.encode(bytes)).parse().unwrap();
        assert!(!rule.is_isotropic());
        let mut named = 0;
        for &(code, name) in NAMES {
            for symmetry in Symmetry::ALL {
                let cells = code.parse::<CellSet>().unwrap().transformed(symmetry).unwrap();
                let universe = Universe::builder().rule(rule.clone()).build_from(&cells).unwrap();
                let (mut here, mut in_life) = (universe.clone(), cells);
                let is_as_in_life = (0..LONGEST_PERIOD).all(|_| {
                    here.step().unwrap();
                    in_life.step();
                    here.to_cell_set().unwrap() == in_life
                });
                if is_as_in_life {
                    assert_eq!(universe.analyze().unwrap().name(), Some(name), "{symmetry:?}");
                    named += 1;
                }
            }
        }
        assert!((7 * NAMES.len()..8 * NAMES.len()).contains(&named), "{named}");
    }
}
