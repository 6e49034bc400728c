//! Internal to mantic: the neural scorers of Javadoc's oracles, and their training.
//!
//! [`Neural`] runs the transformer here, and [`Remote`] asks a larger model over HTTP. Both are a [`docs::Scorer`], so
//! they only rank the tokens that the filter offers.

mod base;
mod calibration;
mod choice;
mod error;
mod hub;
mod neural;
mod reader;
mod remote;
mod training;
mod weights;

pub use base::{Base, Identity};
pub use choice::Model;
pub use error::Error;
pub use hub::Progress;
pub use neural::Neural;
pub use remote::{Remote, Server};
pub use training::{Accuracy, Start, Trained, Trainer};
pub use weights::{Transformer, Weights};
