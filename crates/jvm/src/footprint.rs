//! The code that a worker's calls have used.

use crate::Error;
use crate::wire::Reader;

const METHOD_HASHES: usize = 1 << 16;

pub struct Footprint {
    /// Those that were looked for, perhaps in vain.
    pub classes: Vec<String>,
    /// The classes whose files were read as resources.
    pub files: Vec<String>,
    entered: Vec<bool>,
}

impl Footprint {
    pub(crate) fn read(reader: &mut Reader) -> Result<Footprint, Error> {
        Ok(Footprint {
            classes: reader.texts()?,
            files: reader.texts()?,
            entered: reader.repeat(METHOD_HASHES, Reader::flag)?,
        })
    }

    /// For a method of one of its classes, named as `java.lang.String.charAt(I)C`. Initialisers have no probes.
    pub fn may_have_run(&self, method: &str) -> bool {
        // As `Instrumenter.hashOf`.
        let hash = method.encode_utf16().fold(0_u32, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into()));
        method.ends_with(".<clinit>()V") || self.entered[(hash.wrapping_mul(0x9E37_79B9) >> 16) as usize]
    }
}
