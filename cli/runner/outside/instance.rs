//! One running copy of the game: a line in, a line out, within a time.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, ExitStatus};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

use super::family::Family;
use super::limits::MAX_REPLY_BYTES;
use crate::experiment::is_interrupted;

/// How often a wait looks up, for Ctrl-C or a game that has died while something else holds its output open.
const GLANCE: Duration = Duration::from_millis(50);
/// How long a game gets to end by itself, once its input or its output has closed.
const GRACE: Duration = Duration::from_millis(500);

pub struct Instance {
    child: Child,
    family: Option<Family>,
    requests: Option<Sender<String>>,
    replies: Receiver<Vec<u8>>,
    /// Whether it has answered the last request.
    pub is_idle: bool,
    pub has_answered: bool,
}

/// Why no reply came.
pub enum Silence {
    /// Without a status, it has closed its output but runs on.
    Ended(Option<ExitStatus>),
    TimedOut,
    Interrupted,
}

impl Instance {
    pub fn start(command: &str) -> io::Result<Self> {
        let (family, mut child) = Family::start(command)?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let ((requests, asked), (answered, replies)) = (channel(), channel());
        // Pipes have no timeouts, so another thread is the one to block on them.
        std::thread::Builder::new().spawn(move || relay(asked, input, output, answered))?;
        Ok(Self { child, family: Some(family), requests: Some(requests), replies, is_idle: true, has_answered: false })
    }

    pub fn ask(&mut self, request: &str, timeout: Duration) -> Result<Vec<u8>, Silence> {
        let (deadline, mut ending) = (Instant::now() + timeout, None);
        self.is_idle = false;
        // A failure to send shows below, as an end.
        self.requests.iter().for_each(|requests| _ = requests.send(format!("{request}\n")));
        loop {
            match self.replies.recv_timeout(GLANCE.min(deadline.saturating_duration_since(Instant::now()))) {
                Ok(reply) => {
                    (self.is_idle, self.has_answered) = (true, true);
                    return Ok(reply);
                }
                Err(_) if is_interrupted() => return Err(Silence::Interrupted),
                Err(RecvTimeoutError::Disconnected) => return Err(Silence::Ended(self.await_end())),
                // A last reply has had a whole glance in which to arrive.
                Err(_) if ending.is_some() => return Err(Silence::Ended(ending)),
                Err(_) if Instant::now() >= deadline => return Err(Silence::TimedOut),
                Err(_) => ending = self.child.try_wait().ok().flatten(),
            }
        }
    }

    fn await_end(&mut self) -> Option<ExitStatus> {
        let deadline = Instant::now() + GRACE;
        loop {
            match self.child.try_wait() {
                Ok(None) if Instant::now() < deadline => std::thread::sleep(Duration::from_millis(1)),
                ended => return ended.ok().flatten(),
            }
        }
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // This closes its input.
        self.requests = None;
        if self.is_idle {
            self.await_end();
        }
        self.family = None;
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// Writes each request, and passes on the next line that is not blank, until either side closes.
fn relay(asked: Receiver<String>, mut input: ChildStdin, output: ChildStdout, answered: Sender<Vec<u8>>) -> Option<()> {
    let mut output = BufReader::new(output);
    for request in asked {
        // A game that has stopped reading may still have said why.
        _ = input.write_all(request.as_bytes());
        let mut line = Vec::new();
        while line.trim_ascii().is_empty() {
            line.clear();
            output.by_ref().take(MAX_REPLY_BYTES).read_until(b'\n', &mut line).ok().filter(|&bytes| bytes > 0)?;
        }
        answered.send(line).ok()?;
    }
    drop(input);
    // Its parting words must not meet a closed pipe.
    io::copy(&mut output, &mut io::sink()).ok().map(drop)
}
