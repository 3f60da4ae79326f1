//! Joins the findings that one mistake causes.

use tiltyard_sim::fault::closest;

use super::{Finding, Problem};

/// Sorts findings by place, and leaves one for each mistake.
pub fn merge<'a>(mut found: Vec<Finding<'a>>, mut doubtful: Vec<Finding<'a>>) -> Vec<Finding<'a>> {
    let start = |finding: &Finding| finding.at.node.span().start;
    found.sort_by_key(start);
    doubtful.retain(|doubt| {
        let span = doubt.at.node.span();
        found.get(found.partition_point(|sure| start(sure) < span.start)).is_none_or(|sure| start(sure) >= span.end)
    });
    found.extend(doubtful);
    found.sort_by_key(start);

    let mut merged = Vec::with_capacity(found.len());
    let mut found = found.into_iter().peekable();
    while let Some(first) = found.next() {
        let place = start(&first);
        let mut group = vec![first];
        group.extend(std::iter::from_fn(|| found.next_if(|next| start(next) == place)));
        merged.extend(of_one_value(group));
    }
    merged
}

fn of_one_value(mut group: Vec<Finding<'_>>) -> Vec<Finding<'_>> {
    // A value of the wrong kind breaks other rules only by the way, and a list of choices says more than a type.
    let choices = |finding: &Finding| match &finding.problem {
        Problem::Expected { values, .. } => Some(!values.is_empty()),
        _ => None,
    };
    let best = (0..group.len()).rev().max_by_key(|&index| choices(&group[index])).unwrap_or(0);
    if choices(&group[best]).is_some() || !group[best].at.node.is_container() {
        return vec![group.swap_remove(best)];
    }
    let (missing, mut rest): (Vec<_>, Vec<_>) =
        group.into_iter().partition(|finding| matches!(finding.problem, Problem::Missing { .. }));
    rest.sort_by_key(|finding| finding.span().start);
    rest.dedup_by(|a, b| a.problem.is_like(&b.problem));

    let mut absent: Vec<Finding> = Vec::new();
    for finding in &missing {
        let Problem::Missing { condition, .. } = &finding.problem else { continue };
        // An `if` on a key that is absent holds vacuously, so each `then` would ask for its own keys.
        let is_vacuous = missing.iter().any(|other| {
            matches!(&other.problem, Problem::Missing { keys, condition: own, .. }
                if own.is_empty() && keys.iter().any(|key| condition.contains(key)))
        });
        if !is_vacuous && !absent.iter().any(|seen| seen.problem.is_like(&finding.problem)) {
            absent.push(finding.clone());
        }
    }
    let is_closed = rest.iter().any(|finding| matches!(finding.problem, Problem::Unknown { .. }));
    absent.retain(|finding| !blame_misspelling(finding, &mut rest, is_closed));
    absent.extend(rest);
    absent
}

/// If the object has a key that misspells the missing one, makes that the one finding.
fn blame_misspelling<'a>(missing: &Finding<'a>, others: &mut Vec<Finding<'a>>, is_closed: bool) -> bool {
    let Problem::Missing { keys, known, .. } = &missing.problem else { return false };
    let intended = |typed: &str| closest(typed, keys.iter().map(String::as_str)).map(str::to_owned);
    for other in others.iter_mut() {
        let Problem::Unknown { key, meant, .. } = &mut other.problem else { continue };
        match meant {
            Some(meant) if keys.contains(meant) => return true,
            Some(_) => {}
            None => {
                *meant = intended(key);
                if meant.is_some() {
                    return true;
                }
            }
        }
    }
    // The schema allows keys that it does not describe, so nothing has reported the misspelt one. Short keys such
    // as `x` and `y` are all close to one another.
    let stray = missing.at.node.members().find_map(|(key, value)| {
        let is_stray = !is_closed && !known.is_empty() && !known.iter().any(|known| known == key);
        let meant = is_stray.then(|| intended(key)).flatten()?;
        (key.len() > 2 || key.eq_ignore_ascii_case(&meant)).then(|| Problem::Unknown {
            key,
            value,
            known: known.clone(),
            meant: Some(meant),
        })
    });
    stray.map(|problem| others.push(missing.at.has(problem))).is_some()
}

impl Problem<'_> {
    /// Whether two problems of one value say the same.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Missing { keys: a, .. }, Self::Missing { keys: b, .. }) => a == b,
            (
                Self::Unknown { key: a, .. } | Self::BadKey { key: a, .. },
                Self::Unknown { key: b, .. } | Self::BadKey { key: b, .. },
            ) => a == b,
            (Self::Breaks { rule: a }, Self::Breaks { rule: b }) => a == b,
            _ => false,
        }
    }
}
