//! Internal to mantic: the result model and its formats.
