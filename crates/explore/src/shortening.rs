//! Shrinks a call that a person will read, where each try is costly and the shortest is not needed.

use crate::input::{Generator, Scenario, Shrinking, shrink};

/// `test` tells what each candidate showed, or `None` if it no longer shows it. It gets at most `most_tries`.
pub fn shortened<T>(
    generator: &mut Generator,
    start: (Scenario, T),
    most_tries: usize,
    mut test: impl FnMut(&mut Generator, &[Scenario]) -> Result<Vec<Option<T>>, jvm::Error>,
) -> Result<(Scenario, T), jvm::Error> {
    let mut tries = 0;
    shrink(generator, start, Shrinking::Everything, |generator, inputs| {
        tries += inputs.len();
        if tries > most_tries { Ok(Vec::new()) } else { test(generator, inputs) }
    })
}
