//! SARIF and JUnit output, read by tools that others wrote for those formats.

use std::path::Path;
use std::process::Command;

use crate::formats::awkward_pack;

const READER: &str = r#"
import json, urllib.parse
import junitparser, sarif.loader
records = sarif.loader.load_sarif_file("out.sarif").get_records()
cases = [case for suite in junitparser.JUnitXml.fromfile("out.junit") for case in suite]
print(json.dumps([
    sorted([urllib.parse.unquote(r["Location"]), r["Line"], r["Severity"], r["Code"]] for r in records),
    [[case.classname, type(case.result[0]).__name__, case.result[0].type] for case in cases],
]))
"#;

#[test]
#[ignore = "installs Python packages"]
fn sarif_tools_and_junitparser_read_what_was_meant() {
    let packages = Path::new(env!("CARGO_TARGET_TMPDIR")).join("report-readers");
    if !packages.join("junitparser").exists() {
        let mut pip = Command::new("python3");
        pip.args(["-m", "pip", "install", "-q", "--no-deps", "--target"]).arg(&packages);
        assert!(
            pip.args(["junitparser==5.0.3", "sarif-tools==3.0.5", "jsonpath-ng", "ply", "pyyaml"])
                .status()
                .unwrap()
                .success()
        );
    }
    let pack = awkward_pack();
    for format in ["sarif", "junit"] {
        pack.write(&format!("out.{format}"), pack.run(&["check", "--format", format]).expect(1).stdout);
    }
    let mut python = Command::new("python3");
    let output = python.args(["-c", READER]).env("PYTHONPATH", packages).current_dir(pack.path()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let file = "content/é, #1.json";
    let meant = serde_json::json!([
        [[file, 1, "error", "duplicate-id"], [file, 1, "error", "unknown-key"]],
        [[file, "Failure", "duplicate-id"], [file, "Failure", "unknown-key"]],
    ]);
    assert_eq!(serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap(), meant);
}
