//! Memory for JSON that cannot be written as it is made.

use std::io::{self, Write};

/// The JSON that one [`Room`] holds.
pub const MAX_JSON_BYTES: usize = 256 << 20;

/// Counts the bytes that it has been asked to hold.
#[derive(Default)]
pub struct Room(usize);

impl Room {
    /// What `fill` writes, if it fits.
    pub fn hold(&mut self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Option<Vec<u8>> {
        let mut held = Held { room: self, bytes: Vec::new() };
        fill(&mut held).ok()?;
        held.bytes.shrink_to_fit();
        Some(held.bytes)
    }
}

struct Held<'a> {
    room: &'a mut Room,
    bytes: Vec<u8>,
}

impl Write for Held<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.room.0 += bytes.len();
        if self.room.0 > MAX_JSON_BYTES {
            return Err(io::ErrorKind::OutOfMemory.into());
        }
        self.bytes.try_reserve(bytes.len())?;
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
