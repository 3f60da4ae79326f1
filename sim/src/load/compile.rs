//! Checks a document's shape, then its meaning, and keeps one mistake from causing ten messages.

use super::document::{CONTENT, Document};
use super::echoes::Echoes;
use crate::Pack;
use crate::content::Content;
use crate::fault::{ContentPath, Fault};

/// What came of a document. There is content, and a pack, only if there is no error.
pub struct Compiled {
    pub content: Option<Content>,
    pub pack: Option<Pack>,
    pub faults: Vec<Fault>,
}

impl Document {
    /// Compiles the pack, with every fault of shape and of meaning. Those of [`merge`](Self::merge) are not repeated.
    pub fn compile(&self) -> Compiled {
        let (content, mut mending) = CONTENT.read(&self.value, &ContentPath::default());
        if self.origins.lacks_manifest {
            mending.faults.retain(|fault| !fault.path.0.is_empty());
        }
        let (pack, meaning) = content.as_ref().map_or_else(Default::default, Pack::compile);
        let is_sound = mending.faults.is_empty() && !self.origins.has_faults;
        let echoes = Echoes::new(&mending, self.is_incomplete());
        let meaning: Vec<_> =
            meaning.into_iter().filter(|fault| !echoes.include(fault)).map(|fault| mending.respell(fault)).collect();
        let (content, pack) = content.zip(pack).filter(|_| is_sound).unzip();
        Compiled { content, pack, faults: [mending.faults, meaning].concat() }
    }
}
