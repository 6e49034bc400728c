//! Internal to mantic: the one way to reach PostgreSQL.

mod certificate;
mod error;
#[cfg(feature = "test-server")]
mod test_server;
mod tls;
mod url;

pub use error::{Error, explain, is_transient};
pub use postgres;
#[cfg(feature = "test-server")]
pub use test_server::TestServer;
pub use url::{Url, is_url};
