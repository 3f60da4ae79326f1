//! From the text of a pack's files to its content.
