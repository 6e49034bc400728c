//! Internal to mantic: infers flows, oracles and a template from recorded HTTP traffic. It does no I/O.
//!
//! Each request is one case. Its flow is the request itself, after those earlier ones that it depends on.

mod config;
mod har;
mod left_out;
mod lines;
mod openapi;
mod recording;
mod request;
mod routes;
mod template;
mod words;

pub use config::Config;
pub use har::{LARGEST_HAR_MB, is_har, read_har};
pub use left_out::LeftOut;
pub use lines::{Chains, Line, Traces};
pub use openapi::OpenApi;
pub use recording::{Case, Learned, learn};
pub use request::Request;
pub use template::Draft;
