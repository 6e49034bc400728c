//! Internal to mantic: generates, guides and shrinks call sequences.
