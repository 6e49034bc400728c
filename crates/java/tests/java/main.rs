//! Tests that need javac. They share one binary, and so one copy of the JDK's classes.

mod api;
mod inputs;
mod pairs;
mod reading;
mod support;
