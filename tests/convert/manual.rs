//! The manual's layouts give the results that it shows.

use serde_json::Value;

use crate::convert_with;

#[test]
fn the_examples_hold() {
    let manual = include_str!("../../docs/convert.md");
    let examples: Vec<_> = manual.split("```json layout").skip(1).collect();
    assert_eq!(examples.len(), 4);
    for example in examples {
        let blocks: Vec<_> = example.split("```").step_by(2).map(|block| block.split_once('\n').unwrap().1).collect();
        let [layout, result] = [blocks[0], blocks[2]].map(|json| serde_json::from_str::<Value>(json).unwrap());
        assert_eq!(convert_with(&layout, blocks[1]).expect(0).json(), result);
    }
}
