//! `tiltyard serve`, driven as another program would.

#[path = "../support/mod.rs"]
mod support;

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use insta::assert_snapshot;
use serde_json::{Value, json};
use support::{Folder, repository};

struct Server {
    child: Child,
    replies: BufReader<ChildStdout>,
}

impl Server {
    fn new(args: &[&str]) -> Self {
        let mut command = support::command(repository());
        let mut child = command.arg("serve").args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { replies: BufReader::new(child.stdout.take().unwrap()), child }
    }

    fn at_the_ford(args: &[&str]) -> Self {
        let mut server = Self::new(&[&["fixtures/ford"], args].concat());
        server.ask(json!({"op": "start", "encounter": "ford", "seed": 7, "run": 3}));
        server
    }

    fn send(&mut self, line: &[u8]) -> Value {
        self.child.stdin.as_mut().unwrap().write_all(&[line, b"\n"].concat()).unwrap();
        let mut reply = String::new();
        self.replies.read_line(&mut reply).unwrap();
        reply.parse().unwrap()
    }

    #[track_caller]
    fn ask(&mut self, request: Value) -> Value {
        let reply = self.send(request.to_string().as_bytes());
        assert_eq!(reply["ok"], true, "{request} gave {reply}");
        reply
    }

    /// Lets the AI play to the end, and returns every reply.
    fn finish(&mut self) -> Vec<Value> {
        let mut replies = vec![self.ask(json!({"op": "advance"}))];
        while let Some(status @ ("turn" | "choose" | "running")) = replies.last().unwrap()["status"].as_str() {
            replies.push(self.ask(json!({"op": if status == "running" { "advance" } else { "act" }})));
        }
        replies
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let status = self.child.wait().unwrap();
        assert!(status.success() || std::thread::panicking(), "{status}");
    }
}

#[test]
fn each_question_has_its_answer() {
    let mut server = Server::new(&["tests/play/cellar"]);
    let attack = json!({"do": "attack", "to": [2, 0], "target": "rat"});
    let requests = [
        json!({"op": "start", "encounter": "cellar", "id": 1}),
        json!({"op": "board"}),
        json!({"op": "commands", "id": "two"}),
        json!({"op": "apply", "command": {"do": "choose", "unit": "ada"}}),
        json!({"op": "commands", "to": [2, 0]}),
        json!({"op": "ranges", "unit": "rat"}),
        json!({"op": "path", "unit": "ada", "to": [2, 0]}),
        json!({"op": "odds", "command": attack}),
        json!({"op": "apply", "command": attack}),
        json!({"op": "state"}),
    ];
    assert_snapshot!(requests.map(|request| format!("> {request}\n{}", server.ask(request.clone()))).join("\n"));
    assert_eq!(server.ask(json!({"op": "list"}))["encounters"], json!(["cellar"]));
}

#[test]
fn a_bad_request_gets_an_error_and_the_battle_goes_on() {
    let mut server = Server::at_the_ford(&[]);
    let (before, deep, long) = (server.ask(json!({"op": "save"})), "[".repeat(100_000), "x".repeat(17 << 20));
    let requests: [&[u8]; _] = [
        b"hello",
        b"{\"op\": \"\xff\"}",
        br#"{"op": "act""#,
        br#"{"op": "atc", "id": 4}"#,
        br#"{"op": "act", "unit": "knight"}"#,
        br#"{"op": "apply", "command": {"do": "wait", "to": [15, 15]}}"#,
        br#"{"op": "apply", "command": {"do": "wait", "to": [1e9, 0]}}"#,
        br#"{"op": "apply", "command": {"do": "attack", "target": 3}}"#,
        br#"{"op": "advance", "ticks": -1}"#,
        br#"{"op": "start"}"#,
        br#"{"op": "start", "encounter": "fjord"}"#,
        br#"{"op": "restore", "save": "{\"tiltyard_save\": 1}"}"#,
        deep.as_bytes(),
        long.as_bytes(),
    ];
    assert_snapshot!(requests.map(|request| server.send(request).to_string()).join("\n"));
    assert_eq!(server.ask(json!({"op": "save"})), before);
    assert_eq!(server.finish().pop().unwrap()["status"], "over");
}

#[test]
fn requests_may_come_as_game_engines_write_them() {
    let mut server = Server::new(&["fixtures/ford"]);
    assert_eq!(server.send(br#"{"op": "act"}"#)["error"]["message"], "no battle has started");
    let start = server.send("\u{FEFF}{\"op\": \"start\", \"encounter\": \"ford\", \"seed\": 7.0}\r".as_bytes());
    let at = &server.ask(json!({"op": "commands"}))["commands"][0]["to"];
    let wait =
        format!("\n\r\n{{\"op\": \"apply\", \"command\": {{\"do\": \"wait\", \"to\": [{}.0, {}.0]}}}}", at[0], at[1]);
    assert_eq!([&start["ok"], &server.send(wait.as_bytes())["ok"]], [true, true]);
}

#[test]
fn a_save_goes_on_identically_in_another_process_with_the_same_content() {
    let mut server = Server::at_the_ford(&[]);
    (0..8).for_each(|_| drop(server.ask(json!({"op": "act"}))));
    let restore = json!({"op": "restore", "save": server.ask(json!({"op": "save"}))["save"]});
    let mut other = Server::new(&["fixtures/ford"]);
    other.ask(restore.clone());
    assert_eq!(other.finish(), server.finish());
    let refusal = Server::at_the_ford(&["--set", "units.goblin.stats.atk=12"]).send(restore.to_string().as_bytes());
    assert_eq!(refusal["error"], json!({"code": "bad-save", "message": "the save was made with other content"}));
}

#[test]
fn a_battle_left_to_the_ai_is_the_run_of_a_batch() {
    let mut server = Server::new(&["fixtures/ford"]);
    let rounds = (0..4).map(|run| {
        server.ask(json!({"op": "start", "encounter": "ford", "run": run}));
        server.finish().pop().unwrap()["round"].as_f64().unwrap()
    });
    let batch = support::run(&["battle", "fixtures/ford", "--runs", "4", "--format", "json"]).expect(0).json();
    assert_eq!(batch["encounters"]["ford"]["rounds"]["mean"], rounds.sum::<f64>() / 4.0);
}

#[test]
fn a_faulty_pack_gives_its_diagnostics_as_json() {
    let output = Folder::with(&[("tiltyard.json", r#"{"format": 1, "rules": 3}"#)]).run(&["serve"]).expect(1);
    assert_eq!(output.json()["diagnostics"][0]["line"], 1);
}

fn assert_plays_to_the_end(example: &mut Command) {
    let output = example.current_dir(repository()).stderr(Stdio::inherit()).output().unwrap();
    let story = String::from_utf8(output.stdout).unwrap();
    assert!(
        output.status.success() && ["wins", "loses"].iter().any(|end| story.contains(&format!("the player {end}")))
    );
}

#[test]
#[ignore = "needs Python"]
fn the_python_client_plays_a_battle() {
    let mut client = Command::new("python3");
    assert_plays_to_the_end(
        client.args(["examples/python/client.py", "fixtures/ford"]).env("TILTYARD", env!("CARGO_BIN_EXE_tiltyard")),
    );
}

#[test]
#[ignore = "builds the example"]
fn the_rust_example_plays_a_battle() {
    let arguments = ["run", "--quiet", "--example", "host", "--", "fixtures/ford/tiltyard.json"];
    assert_plays_to_the_end(Command::new(env!("CARGO")).args(arguments));
}
