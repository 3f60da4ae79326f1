//! Intervals hold the truth as often as they claim.

use rayon::prelude::*;

use crate::packs::{coin_with, json_of, number};

/// The share of 1,000 seeds in which each interval holds its truth.
fn coverage<const N: usize>(options: &str, truths: [(&str, f64); N]) -> [f64; N] {
    let folder = coin_with(|_| {});
    let reports: Vec<_> = (1..=1000)
        .into_par_iter()
        .map(|seed| json_of(&folder, &format!("battle -j 1 --seed {seed} {options}")))
        .collect();
    truths.map(|(pointer, truth)| {
        let intervals = reports.iter().map(|report| report.pointer(pointer).unwrap());
        let share = intervals.filter(|found| number(&found["low"]) <= truth && truth <= number(&found["high"])).count()
            as f64
            / 1000.0;
        println!("{options}: {pointer} is covered in {share}");
        share
    })
}

#[test]
#[ignore = "starts the program 3,000 times"]
fn intervals_cover_the_truth_95_times_in_100() {
    const RATE: (&str, f64) = ("/encounters/duel/win_rate", 0.6);
    const CHANGE: (&str, f64) = ("/variants/0/encounters/duel/difference/win_rate", 0.1);
    let shares = [
        &coverage("--runs 300 --vary units.hero.stats.aim=70", [RATE, CHANGE, ("/encounters/duel/turns", 1.4)])[..],
        &coverage("--precision 0.05", [RATE]),
        &coverage("--precision 0.03 --vary units.hero.stats.aim=70", [CHANGE]),
    ];
    assert!(shares.concat().iter().all(|share| (0.93..=0.97).contains(share)), "{shares:?}");
}
