//! The look-up of translated lines.
