//! A path that costs no allocation, for walks over a whole pack that seldom have anything to report.

use crate::fault::{ContentPath, Step};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Turn<'a> {
    Key(&'a str),
    Index(usize),
}

/// Where `trail` leads from `base`.
pub(crate) fn path_of(base: &ContentPath, trail: &[Turn<'_>]) -> ContentPath {
    let steps = trail.iter().map(|turn| match *turn {
        Turn::Key(key) => Step::Key(key.to_owned()),
        Turn::Index(index) => Step::Index(index),
    });
    ContentPath(base.0.iter().cloned().chain(steps).collect())
}
