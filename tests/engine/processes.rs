//! However Tiltyard ends, neither the game nor anything that the game started is left running.

use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::support::{self, Folder};
use crate::{arguments, project};

/// Each copy of the game has a child that holds its output open, and does not end with its input.
fn start(folder: &Folder, line: &str, misdeeds: &str) -> Child {
    let mut command = support::command(folder.path());
    command.args(arguments(line, &format!("with-helper linger {misdeeds}")));
    command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap()
}

#[track_caller]
fn wait_until(what: &str, holds: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !holds() {
        assert!(Instant::now() < deadline, "{what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[track_caller]
fn assert_none_is_left(folder: &Folder) {
    let is_gone = |pid: &str| {
        let is_zombie = || std::fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| stat.contains(") Z "));
        kill(Pid::from_raw(pid.parse().unwrap()), None).is_err() || is_zombie()
    };
    assert!(folder.read("pids").lines().count() >= 2);
    wait_until("a process is left", || folder.read("pids").lines().all(is_gone));
}

#[test]
fn after_success_failures_and_an_error() {
    for (misdeeds, status) in [("", 0), ("1=crash 2=hang 3=chatter", 0), ("2=file", 2)] {
        let folder = project();
        folder.write("reply", r#"{"error": "no"}"#);
        let output = start(&folder, "battle -n 5 -j 2 --engine-timeout 3", misdeeds).wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(status));
        assert_eq!(String::from_utf8(output.stdout).unwrap().contains("1 crashed, 1 hung"), misdeeds.contains("crash"));
        assert_none_is_left(&folder);
    }
}

#[test]
fn after_a_closed_pipe() {
    let folder = project();
    let mut child = start(&folder, "battle", "");
    child.stdout = None;
    assert_eq!(child.wait().unwrap().code(), Some(2));
    assert_none_is_left(&folder);
}

/// Signals Tiltyard while its game hangs in run 5, and returns what it printed.
fn signalled(line: &str, signal: Signal) -> String {
    let folder = project();
    folder.write("requests", "");
    let child = start(&folder, line, "5=hang");
    wait_until("run 5 never began", || folder.read("requests").contains("\"run\":5,"));
    kill(Pid::from_raw(child.id() as i32), signal).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(!output.status.success());
    assert_none_is_left(&folder);
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn after_ctrl_c_which_prints_what_has_finished() {
    let report: serde_json::Value = signalled("battle -j 1 --format json", Signal::SIGINT).parse().unwrap();
    let bridge = &report["encounters"]["bridge"];
    assert!(report["partial"] == true && bridge["runs"] == 5 && bridge["failures"]["hung"] == 0, "{report}");
}

#[test]
fn after_any_other_signal() {
    for (line, signal) in [("check", Signal::SIGTERM), ("battle", Signal::SIGKILL)] {
        assert_eq!(signalled(line, signal), "");
    }
}
