//! A figure as goals and expectations name it: `win_rate`, `rounds`, `rounds.p95`.

use tiltyard_sim::fault::did_you_mean;

use super::{Estimate, Figure, Kind, Tally};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Statistic {
    Mean,
    Percentile(u64),
    Least,
    Most,
}

/// A name's last word may be one of these.
const STATISTICS: [(&str, Statistic); 7] = [
    ("mean", Statistic::Mean),
    ("value", Statistic::Mean),
    ("median", Statistic::Percentile(50)),
    ("p5", Statistic::Percentile(5)),
    ("p95", Statistic::Percentile(95)),
    ("min", Statistic::Least),
    ("max", Statistic::Most),
];

/// The figure and the statistic that `name` stands for.
pub fn split_name(name: &str) -> (&str, Statistic) {
    let split =
        STATISTICS.iter().find_map(|&(word, statistic)| Some((name.strip_suffix(word)?.strip_suffix('.')?, statistic)));
    split.unwrap_or((name, Statistic::Mean))
}

impl<D> Tally<D> {
    /// The figure behind `name`: `None` if no run has given it yet, and an error if none ever could.
    pub fn find(&self, name: &str) -> Result<Option<(&Figure, Statistic)>, String> {
        let (stem, statistic) = split_name(name);
        match self.figures.get(stem) {
            Some(figure) if matches!(statistic, Statistic::Percentile(_)) && figure.kind != Kind::Spread => {
                Err(format!("`{stem}` has a mean but no percentiles"))
            }
            Some(figure) => Ok(Some((figure, statistic))),
            None if self.blanks.contains(stem) => Ok(None),
            None => {
                let known = self.figures.keys().chain(&self.blanks).map(String::as_str);
                let help = did_you_mean(stem, known.clone()).unwrap_or_else(|| {
                    let plain: std::collections::BTreeSet<_> = known.filter(|name| !name.contains('.')).collect();
                    format!("there are {}, among others", Vec::from_iter(plain).join(", "))
                });
                Err(format!("there is no figure `{stem}`; {help}"))
            }
        }
    }
}

impl Figure {
    /// One statistic over a tally of `runs`, within `z` standard errors. More runs can always move an extreme outward.
    pub fn read(&self, statistic: Statistic, runs: u64, z: f64) -> Estimate {
        let is_often_zero = self.kind == Kind::Sparse && self.moments.count < runs;
        let [least, most] = [self.least, self.most].map(|sample| sample.value as f64 / self.kind.unit());
        match statistic {
            Statistic::Mean => self.mean(runs, z),
            Statistic::Least => {
                let least = if is_often_zero { least.min(0.0) } else { least };
                Estimate { value: least, low: f64::NEG_INFINITY, high: least }
            }
            Statistic::Most => Estimate { value: most, low: most, high: f64::INFINITY },
            Statistic::Percentile(percent) => {
                // How many runs lie below the true percentile is binomial.
                let (count, share) = (self.moments.count as f64, percent as f64 / 100.0);
                let margin = z * (count * share * (1.0 - share)).sqrt();
                let at = |rank: f64| self.ranked(rank as u64).filter(|_| rank >= 1.0).map(|sample| sample.value as f64);
                Estimate {
                    value: self.percentile(percent).map_or(most, |sample| sample.value as f64),
                    low: at(count * share - margin).unwrap_or(f64::NEG_INFINITY),
                    high: at((count * share + margin).ceil() + 1.0).unwrap_or(f64::INFINITY),
                }
            }
        }
    }
}
