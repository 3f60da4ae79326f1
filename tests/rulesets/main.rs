//! The starter rulesets against figures from three real games. Each module only restates a case as units and terrain:
//! the rules are the starter's.

mod battles;
mod fire_emblem;
mod shining_force;
mod starter;
mod starters;
#[path = "../support/mod.rs"]
mod support;
mod wesnoth;

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::path::PathBuf;

use serde_json::Value;

const TOLERANCE: f64 = 1e-9;

/// Checks every case in one list of a table, and names all that fail.
fn for_each_case(file: &str, list: &str, check: impl Fn(&Value) -> Result<(), String>) {
    let chosen = std::env::var_os("TILTYARD_RULESET_CASES").map(PathBuf::from);
    let folder = chosen.clone().unwrap_or_else(|| support::repository().join("tests/rulesets/cases"));
    assert!(folder.is_dir(), "{} is not a folder", folder.display());
    let table = |file: &str| Some(serde_json::from_slice::<Value>(&std::fs::read(folder.join(file)).ok()?).unwrap());
    let Some(cases) = table(file).map(|table| table[list].clone()).filter(Value::is_array) else {
        // Another folder may hold only some of the tables.
        let has_any =
            ["exchanges.json", "wesnoth-fights.json", "wesnoth-reach.json"].map(table).iter().any(Option::is_some);
        return assert!(chosen.is_some() && has_any, "{} has no {file} with `{list}`", folder.display());
    };
    let failures =
        Vec::from_iter(items(&cases).iter().filter_map(|case| Some(format!("{}: {}", case["id"], check(case).err()?))));
    assert!(failures.is_empty(), "{} of {} cases fail:\n{}", failures.len(), items(&cases).len(), failures.join("\n"));
    eprintln!("{} cases of `{list}` in {file} agree", items(&cases).len());
}

/// A list, or none for an absent key.
fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn words(list: &Value) -> Vec<&str> {
    items(list).iter().map(text).collect()
}

#[track_caller]
fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not a string"))
}

#[track_caller]
fn whole(value: &Value) -> i64 {
    value.as_i64().unwrap_or_else(|| panic!("{value} is not a whole number"))
}

/// Rows that start with `keys` whole numbers and end with a chance.
fn distribution(rows: &Value, keys: usize) -> BTreeMap<Vec<i64>, f64> {
    let row = |row: &[Value]| (row[..keys].iter().map(whole).collect(), row.last().unwrap().as_f64().unwrap());
    items(rows).iter().map(items).map(row).collect()
}

/// An absent key has no chance.
fn agree<K: Ord + Debug>(ours: &BTreeMap<K, f64>, theirs: &BTreeMap<K, f64>, tolerance: f64) -> Result<(), String> {
    ours.keys().chain(theirs.keys()).try_for_each(|key| {
        let [ours, theirs] = [ours, theirs].map(|chances| chances.get(key).copied().unwrap_or(0.0));
        if (ours - theirs).abs() <= tolerance { Ok(()) } else { Err(format!("{key:?} has {ours}, not {theirs}")) }
    })
}

/// Compares a report from `odds` with a case of `exchanges.json`.
fn same_outcomes(odds: &Value, case: &Value) -> Result<(), String> {
    agree(&distribution(&odds["outcomes"], 2), &distribution(&case["outcomes"], 2), TOLERANCE)
}
