//! Tables as a spreadsheet dresses them up, converted without a layout.

use serde_json::json;

use crate::support::{Folder, Output};

fn convert(table: &str) -> Output {
    Folder::with(&[("table.txt", table)]).run(&["convert", "table.txt", "--format", "json"])
}

#[test]
fn dressed_figures_are_named_and_not_misread() {
    for (table, cause) in [
        ("name,price\nAxe,80\nSword,\"1,200\"\n", "a thousands separator"),
        ("name;price\nAxe;80,5\nSword;1\u{a0}200,5\n", "a thousands separator"),
        ("name\tweight\nAxe\t2\nSword\t1,5\n", "a decimal comma"),
        ("name,price\nAxe,80\nSword,１２\n", "full-width digits"),
        ("name,price\nAxe,$80\nSword,$12\n", "a currency sign"),
        ("name,price\nAxe,80\nSword,12\nTotal,92\n,\n", "totals"),
        ("name,price\n,gold\nAxe,80\nSword,12\n", "a second header"),
    ] {
        let said = convert(table).expect(1).transcript();
        assert!(said.contains("unclear-shape") && said.contains(cause), "{said}");
    }
}

#[test]
fn what_is_plainly_text_stays_text() {
    let rows = convert("key\tids\nfirst\t1,2\ntotal\t1,2,3\n").expect(0).json();
    assert_eq!(rows, json!([{"key": "first", "ids": "1,2"}, {"key": "total", "ids": "1,2,3"}]));
}
