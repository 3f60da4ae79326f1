//! Advice for what newcomers type.

use std::path::Path;

use anyhow::{Result, bail};

use crate::pack::{Project, folder};
use crate::table::printable;

/// Refuses `tiltyard battle crypt`, where `crypt` is no folder but an encounter or level of the pack around.
pub fn ensure_is_no_id(pack: Option<&Path>) -> Result<()> {
    let Some(typed) = pack.filter(|path| !path.exists()).and_then(Path::to_str) else { return Ok(()) };
    let Some(Ok((project, _))) = folder::around(Path::new("")).map(|root| Project::open(&root, false)) else {
        return Ok(());
    };
    for (collection, noun, command) in [("encounters", "encounter", "battle"), ("levels", "level", "waves")] {
        if project.document.definitions(collection).any(|(id, _)| id == typed) {
            let id = printable(typed);
            bail!(
                "`{id}` is one of this pack's {collection}, not a pack; choose it as in `tiltyard {command} --{noun} {id}`"
            );
        }
    }
    Ok(())
}
