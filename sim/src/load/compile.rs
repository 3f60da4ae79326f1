//! Checks a document's shape, then its meaning, and keeps one mistake from causing ten messages.

use super::document::{CONTENT, Document};
use super::echoes::Echoes;
use crate::Pack;
use crate::content::Content;
use crate::fault::{ContentPath, Fault};

/// What came of a document.
pub struct Compiled {
    /// `None` if any value is missing or has the wrong shape.
    pub content: Option<Content>,
    /// `None` if there is any error.
    pub pack: Option<Pack>,
    pub faults: Vec<Fault>,
}

impl Document {
    /// Compiles the pack, with every fault of shape and of meaning. Those of [`merge`](Self::merge) are not repeated.
    pub fn compile(&self) -> Compiled {
        let (content, mut mending) = CONTENT.read(self.root(), &ContentPath::default());
        if self.origins.lacks_manifest {
            mending.faults.retain(|fault| !fault.path.0.is_empty());
        }
        let (pack, meaning) = content.as_ref().map_or_else(Default::default, Pack::compile);
        let is_sound = mending.faults.is_empty() && !self.origins.has_faults;
        let echoes = Echoes::new(&mending, self.is_incomplete());
        let meaning: Vec<_> =
            meaning.into_iter().filter(|fault| !echoes.include(fault)).map(|fault| mending.respell(fault)).collect();
        mending.faults.extend(meaning);
        Compiled { content: content.filter(|_| is_sound), pack: pack.filter(|_| is_sound), faults: mending.faults }
    }
}
