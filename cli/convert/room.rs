//! Memory for JSON that cannot be written as it is made.

use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering};

/// The JSON that one [`Room`] may hold.
pub const MAX_JSON_BYTES: usize = 256 << 20;

/// Counts the bytes that threads have asked it to hold.
pub struct Room {
    asked: AtomicUsize,
    size: usize,
}

impl Room {
    pub fn new(size: usize) -> Self {
        Self { asked: AtomicUsize::new(0), size }
    }

    /// What `fill` writes, if it fits.
    pub fn hold(&self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Option<Vec<u8>> {
        let mut held = Held { room: self, bytes: Vec::new() };
        fill(&mut held).ok()?;
        held.bytes.shrink_to_fit();
        Some(held.bytes)
    }
}

struct Held<'a> {
    room: &'a Room,
    bytes: Vec<u8>,
}

impl Write for Held<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.room.asked.fetch_add(bytes.len(), Ordering::Relaxed) + bytes.len() > self.room.size {
            return Err(io::ErrorKind::OutOfMemory.into());
        }
        self.bytes.try_reserve(bytes.len())?;
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
