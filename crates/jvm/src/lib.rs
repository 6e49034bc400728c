//! Internal to mantic: the worker JVM, its protocol and its sandbox.
