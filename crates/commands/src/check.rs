//! `mantic check`: tries to break oracles.

use crate::{Error, Origin, Session, accepted};
use explore::Purpose;
use model::Report;
use project::Version;

pub fn check(session: &Session, origin: &Origin, since: Option<&Version>) -> Result<Report, Error> {
    let entries = session.keep_reached(origin.entries(&session.api.new)?, since)?;
    let memory = origin.saved().is_none().then(|| accepted::memory(session.request)).transpose()?;
    let checked = session.verify(&entries, Purpose::Report(memory.as_ref()))?;
    Ok(session.report("check", session.single_version(since), checked))
}
