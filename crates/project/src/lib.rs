//! Internal to mantic: from a version to class paths and sources.
