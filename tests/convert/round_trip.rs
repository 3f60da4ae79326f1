//! Random records, written as text in several formats, come back as they were.

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::convert;

#[derive(Clone, Debug)]
struct Record {
    name: String,
    seed: i64,
    rate: f64,
    boss: bool,
}

impl Record {
    fn cells(&self) -> [String; 4] {
        [self.name.clone(), self.seed.to_string(), format!("{:?}", self.rate), self.boss.to_string()]
    }
}

/// Names start with a letter that no number or boolean does, and then hold what trips converters.
fn records(name: &'static str) -> impl Strategy<Value = Vec<Record>> {
    let record = (name, any::<i64>(), -99_999..99_999, any::<bool>());
    let record = record.prop_map(|(name, seed, rate, boss)| Record { name, seed, rate: f64::from(rate) / 64.0, boss });
    prop::collection::vec(record, 1..12)
}

fn expected(records: &[Record]) -> Value {
    records.iter().map(|r| json!({"name": r.name, "seed": r.seed, "rate": r.rate, "boss": r.boss})).collect()
}

const KEYS: [&str; 4] = ["name", "seed", "rate", "boss"];
const ONE_LINE: &str = r#"[A-Dé竜]([a-z0-9 ,;:=|#"\\\[\]{}]{0,12}[a-z"\]])?"#;

proptest! {
    #![proptest_config(crate::support::seeded(40, 7))]

    #[test]
    fn tables(records in records(r#"[A-Dé竜][a-z0-9 ,;|#"\\\t\n]{0,12}"#), separator in "[,;\t]", ending in "\r?\n") {
        let row = |record: &Record| {
            let [name, seed, rate, boss] = record.cells();
            let rate = if separator == ";" { rate.replace('.', ",") } else { rate };
            [format!("\"{}\"", name.replace('"', "\"\"")), seed, rate, boss].join(&separator)
        };
        let text = [KEYS.join(&separator)].into_iter().chain(records.iter().map(row)).collect::<Vec<_>>().join(&ending);
        prop_assert_eq!(convert(None, text).expect(0).json(), expected(&records));
    }

    #[test]
    fn keyed_records(records in records(ONE_LINE), separator in ": ?| ?= ?", between in "\n?(# note\n)?") {
        let line = |(key, cell)| format!("{key}{separator}{cell}\n");
        let lines = |record: &Record| KEYS.into_iter().zip(record.cells()).map(line).collect();
        let text = records.iter().map(lines).collect::<Vec<String>>().join(&between);
        prop_assert_eq!(convert(None, text).expect(0).json(), expected(&records));
    }

    #[test]
    fn one_value_a_line(records in records(ONE_LINE), ending in "\r?\n") {
        let read = json!({"repeat": {"sequence": {"name": "text", "seed": "int", "rate": "number", "boss": "bool"}}});
        let text = records.iter().flat_map(Record::cells).collect::<Vec<_>>().join(&ending);
        prop_assert_eq!(convert(Some(read), text).expect(0).json(), expected(&records));
    }
}
