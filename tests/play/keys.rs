use std::fs::File;
use std::io::{Read, Write};
use std::process::Child;
use std::time::{Duration, Instant};

use insta::assert_snapshot;
use nix::pty::{Winsize, openpty};
use nix::sys::termios::{LocalFlags, tcgetattr};

use crate::support::{self, Folder};

const END_OF_FRAME: &str = "\x1b[J";
const RIGHT: &str = "\x1b[C";
const DOWN: &str = "\x1b[B";
const ENTER: &str = "\r";
const ESCAPE: &str = "\x1b";

/// `play` in a pseudo-terminal.
struct Terminal {
    child: Child,
    line: File,
    screen: String,
    _folder: Folder,
}

impl Terminal {
    fn new(columns: u16, rows: u16) -> Self {
        let pair = openpty(&Winsize { ws_row: rows, ws_col: columns, ws_xpixel: 0, ws_ypixel: 0 }, None).unwrap();
        let (folder, end) = (crate::cellar(), || pair.slave.try_clone().unwrap());
        let mut command = support::command(folder.path());
        let child = command.arg("play").env("TERM", "xterm").stdin(end()).stdout(end()).stderr(end()).spawn().unwrap();
        let mut terminal = Self { child, line: pair.master.into(), screen: String::new(), _folder: folder };
        terminal.screen = terminal.frame();
        terminal
    }

    fn read_until(&mut self, end: &str) -> String {
        let mut bytes = Vec::new();
        while !bytes.ends_with(end.as_bytes()) {
            bytes.push(0);
            self.line.read_exact(bytes.last_chunk_mut::<1>().unwrap()).unwrap();
        }
        String::from_utf8(bytes).unwrap()
    }

    fn frame(&mut self) -> String {
        let text = anstream::adapter::strip_str(&self.read_until(END_OF_FRAME)).to_string();
        Vec::from_iter(text.lines().map(str::trim_end)).join("\n")
    }

    fn is_raw(&self) -> bool {
        !tcgetattr(&self.line).unwrap().local_flags.contains(LocalFlags::ICANON)
    }

    fn send(&mut self, key: &str) {
        let deadline = Instant::now() + Duration::from_secs(60);
        while !self.is_raw() {
            assert!(Instant::now() < deadline, "it never read a key");
            std::thread::sleep(Duration::from_millis(1));
        }
        self.line.write_all(key.as_bytes()).unwrap();
    }

    fn press(&mut self, keys: &[&str]) -> &str {
        for key in keys {
            self.send(key);
            self.screen = self.frame();
        }
        &self.screen
    }

    /// Returns what is left on the first screen.
    fn leave(mut self, key: &str) -> String {
        self.send(key);
        self.read_until("\x1b[?25h\x1b[?1049l");
        let last_words = self.read_until("\n");
        assert!(self.child.wait().unwrap().success() && !self.is_raw());
        last_words.trim().to_owned()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        _ = self.child.kill();
    }
}

#[test]
fn keys_play_to_a_win() {
    let mut terminal = Terminal::new(80, 14);
    assert_snapshot!("ranges", terminal.press(&[ENTER, RIGHT, RIGHT]));
    assert_snapshot!("menu", terminal.press(&[ENTER]));
    assert_snapshot!("odds", terminal.press(&[ENTER]));
    assert!(terminal.press(&[ENTER]).contains("bo's turn"));
    assert!(terminal.press(&[RIGHT, ENTER, DOWN, ENTER]).contains("rat uses strike on ada"));
    // Enter on an enemy goes straight to the odds.
    assert!(terminal.press(&[ENTER, "\t", ENTER]).contains("rat dies for certain"));
    assert!(terminal.press(&[ENTER]).contains("you win"));
    assert_eq!(terminal.leave("q"), "cellar, round 2: you win");
}

#[test]
fn escape_and_undo_lead_back_to_the_start() {
    let mut terminal = Terminal::new(80, 24);
    let start = terminal.screen.clone();
    assert_eq!(terminal.press(&[ENTER, "l", "l", ENTER, ENTER, ESCAPE, ESCAPE, ESCAPE]), start);
    assert_ne!(terminal.press(&["a", "a"]), start);
    assert_eq!(terminal.press(&["u", "u"]), start);
    assert_eq!(terminal.leave("\x03"), "cellar, round 1: choose a unit");
}

#[test]
fn every_key_is_safe_in_a_tiny_terminal_and_after_the_end() {
    let mut terminal = Terminal::new(9, 3);
    let keys = ["k", "h", "r", "\t", ENTER, "m", "m", ENTER, "j", ENTER, ESCAPE, "w", "é", "a"];
    (0..8).for_each(|_| assert!(terminal.press(&keys).lines().count() <= 3));
    assert!(terminal.leave("q").ends_with("you win"));
}
