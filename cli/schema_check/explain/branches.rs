//! Works out which branch of a `oneOf` or `anyOf` was meant.

use std::sync::Arc;

use indexmap::IndexSet;
use jsonschema::JsonTypeSet;
use serde_json::Value;
use tiltyard_sim::fault::closest;

use super::{Choices, Finding, Place, Problem};

/// What is wrong with a value, were this the branch that it was meant for.
type Branch<'a> = Vec<Finding<'a>>;

/// The findings of the likeliest branch, or one that offers the choice when the value favours none.
pub fn choose<'a>(at: &Place<'a>, branches: Vec<Branch<'a>>) -> Vec<Finding<'a>> {
    let depth = at.path.0.len();
    let (other_kinds, mut fitting): (Vec<_>, Vec<_>) =
        branches.into_iter().partition(|branch| branch.iter().any(|finding| is_expected_at(finding, depth)));
    if fitting.is_empty() {
        return vec![at.has(any_of(other_kinds.iter().flatten()))];
    }
    if let Some(tag) = tag(&fitting, depth) {
        let (refusing, accepting): (Vec<_>, Vec<_>) =
            fitting.into_iter().partition(|branch| refusal(branch, &tag).is_some());
        let meant = misspelt(&refusing, &tag);
        // A branch that has no such tag accepts any, so it wins only if it fits better than the misspelling does.
        let least = accepting.iter().map(|branch| misfit(branch, depth)).min();
        if least.is_none_or(|least| meant.is_some_and(|branch| misfit(branch, depth) < least)) {
            let choice = tag.has(any_of(refusing.iter().filter_map(|branch| refusal(branch, &tag))));
            let rest = meant.into_iter().flatten().filter(|finding| finding.at.path != tag.path);
            return [choice].into_iter().chain(rest.cloned()).collect();
        }
        fitting = accepting;
    }
    let rank = |branch: &Branch| (misfit(branch, depth), branch.len());
    let best = fitting.iter().map(rank).min();
    fitting.retain(|branch| Some(rank(branch)) == best);
    of_equals(fitting, depth)
}

fn is_expected_at(finding: &Finding<'_>, depth: usize) -> bool {
    finding.at.path.0.len() == depth && matches!(finding.problem, Problem::Expected { .. })
}

/// Everything that any of these findings would accept.
fn any_of<'f, 'a: 'f>(findings: impl Iterator<Item = &'f Finding<'a>>) -> Problem<'a> {
    let (mut all_types, mut lists) = (JsonTypeSet::empty(), Vec::new());
    for finding in findings {
        if let Problem::Expected { types, values } = &finding.problem {
            all_types = types.iter().fold(all_types, JsonTypeSet::insert);
            lists.extend(Some(values).filter(|values| !values.is_empty()));
        }
    }
    let values = match lists[..] {
        [only] => only.clone(),
        _ => {
            let distinct: IndexSet<_> = lists.iter().flat_map(|list| list.iter()).collect();
            Choices(Arc::new(distinct.into_iter().cloned().collect()))
        }
    };
    Problem::Expected { types: all_types, values }
}

/// The choices that a finding offers for a direct child of the value at `depth`.
fn choices<'f>(finding: &'f Finding<'_>, depth: usize) -> Option<&'f [Value]> {
    match &finding.problem {
        Problem::Expected { values, .. } if finding.at.path.0.len() == depth + 1 && !values.is_empty() => Some(values),
        _ => None,
    }
}

/// The member, such as `kind`, whose value says which branch is meant.
fn tag<'a>(branches: &[Branch<'a>], depth: usize) -> Option<Place<'a>> {
    let votes = |candidate: &Finding<'a>| {
        let own = choices(candidate, depth)?;
        let all: Vec<_> =
            branches.iter().filter_map(|branch| choices(refusal(branch, &candidate.at)?, depth)).collect();
        // A list of choices that every branch shares is an ordinary field.
        (own.len() == 1 || all.iter().any(|other| *other != own) || all.len() < branches.len()).then_some(all.len())
    };
    let firsts = branches.iter().flat_map(|branch| branch.iter().filter(|f| choices(f, depth).is_some()).take(4));
    let mut candidates: Vec<_> = firsts.collect();
    candidates.sort_by_key(|finding| finding.at.node.span().start);
    candidates.dedup_by_key(|finding| finding.at.node.span().start);
    let (_, best) =
        candidates.into_iter().rev().filter_map(|f| Some((votes(f)?, f))).max_by_key(|&(votes, _)| votes)?;
    // One branch's choices mark a tag only if another branch is not simply ignorant of the key.
    let is_foreign = |branch: &Branch| {
        branch
            .iter()
            .any(|f| matches!(f.problem, Problem::Unknown { value, .. } if value.span() == best.at.node.span()))
    };
    let rivals = branches.iter().filter(|branch| !is_foreign(branch)).count();
    (rivals > 1).then(|| best.at.clone())
}

fn refusal<'f, 'a>(branch: &'f Branch<'a>, tag: &Place<'a>) -> Option<&'f Finding<'a>> {
    let depth = tag.path.0.len() - 1;
    branch.iter().find(|finding| finding.at.node.span() == tag.node.span() && choices(finding, depth).is_some())
}

/// The branch whose tag this value misspells.
fn misspelt<'f, 'a>(refusing: &'f [Branch<'a>], tag: &Place<'a>) -> Option<&'f Branch<'a>> {
    let names = |branch: &'f Branch<'a>| {
        let values = refusal(branch, tag).and_then(|finding| choices(finding, tag.path.0.len() - 1));
        values.into_iter().flatten().filter_map(Value::as_str)
    };
    let meant = closest(tag.node.as_str()?, refusing.iter().flat_map(names))?;
    refusing.iter().find(|branch| names(branch).any(|name| name == meant))
}

/// How unlike the branch the value's own shape is. A fault deeper inside shows that the branch knew the way there.
fn misfit(branch: &Branch<'_>, depth: usize) -> usize {
    let weight = |finding: &Finding| match finding.problem {
        Problem::Unknown { meant: Some(_), .. } => 1,
        Problem::Unknown { .. } | Problem::Missing { .. } => 3,
        _ => 2,
    };
    branch.iter().filter(|finding| finding.at.path.0.len() == depth).map(weight).sum()
}

/// The first branch's findings. Where each branch lacks one key, any of those keys would do.
fn of_equals(mut branches: Vec<Branch<'_>>, depth: usize) -> Vec<Finding<'_>> {
    let sole_missing = |branch: &Branch| {
        let mut missing = branch.iter().enumerate().filter_map(|(index, finding)| match &finding.problem {
            Problem::Missing { keys, .. } if finding.at.path.0.len() == depth => Some((index, keys.clone())),
            _ => None,
        });
        missing.next().filter(|_| missing.next().is_none())
    };
    let alternatives: Option<Vec<_>> = branches.iter().map(sole_missing).collect();
    let mut first = branches.swap_remove(0);
    if let Some(alternatives) = alternatives
        && let Problem::Missing { keys, .. } = &mut first[alternatives[0].0].problem
    {
        let all: IndexSet<_> = alternatives.into_iter().flat_map(|(_, keys)| keys).collect();
        *keys = all.into_iter().collect();
    }
    first
}
