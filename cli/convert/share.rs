//! Converting small files side by side, within the memory that one large file may take.
//!
//! With constants or compression, even a small file may need all of that. So each first tries with a share, and one
//! that does not come through is converted again, alone.

use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;

use super::Outcome;

/// The memory for what the threads have read, between them. A schema's check takes several times as much again.
const SHARED_BYTES: usize = 64 << 20;

/// The bytes that a conversion may hold while others run beside it. `None` if it runs alone.
pub type Share = Option<usize>;

/// The outcome of a conversion that has a share, and is left to run alone.
pub fn not_now<T>() -> Outcome<T> {
    Ok(Err(Vec::new()))
}

/// Whether a file can be read within a part of a share, and read again. One that is not there takes no memory.
pub fn fits(path: &Path, share: Share, part: u64) -> bool {
    let about = share.and_then(|_| path.metadata().ok());
    share.zip(about).is_none_or(|(bytes, about)| about.is_file() && about.len() <= bytes as u64 / part)
}

/// Hands each item's outcome to `take`, in order. With a share, `convert` may fail without saying why.
pub fn convert_each<I: Sync, T: Send>(
    items: &[I],
    convert: impl Fn(&I, Share) -> Outcome<T> + Sync,
    mut take: impl FnMut(&I, Outcome<T>) -> Result<()>,
) -> Result<()> {
    let threads = rayon::current_num_threads().min(items.len());
    let share = (threads > 1).then(|| SHARED_BYTES / rayon::current_num_threads());
    let try_shared = |item| convert(item, Some(share?)).ok()?.ok();
    for (item, done) in items.iter().zip(items.par_iter().map(try_shared).collect::<Vec<_>>()) {
        take(item, done.map_or_else(|| convert(item, None), |done| Ok(Ok(done))))?;
    }
    Ok(())
}
