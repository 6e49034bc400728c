//! Where new values come from. One search draws on all of them, by their weights for the type that is wanted.

use super::forms::{bean, class, declared, double, file, filled, repeated, stream, subclass};
use super::generator::DEPTH;
use super::makers::Maker;
use super::{Catalog, Clues, Generator, Node, OpId, TypeId, makers, recipes, records};

/// Gives `None` to leave the value to another source.
pub(super) type Make = fn(&mut Generator, TypeId, u8) -> Option<Node>;

pub(super) struct Source {
    /// Constructors, factories and literals weigh 100 together. 0 if it has nothing for that type.
    pub weight: fn(&mut Catalog, &Clues, TypeId) -> u32,
    pub make: Make,
}

const SOURCES: &[Source] = &[
    makers::ORDINARY,
    makers::TESTED,
    SUSPECTS,
    LEADS,
    recipes::SAMPLES,
    recipes::NEAR_NOW,
    recipes::EQUAL_COPIES,
    records::KEYED,
    bean::SOURCE,
    class::SOURCE,
    declared::SOURCE,
    double::SOURCE,
    file::SOURCE,
    filled::SOURCE,
    repeated::SOURCE,
    stream::SOURCE,
    subclass::SOURCE,
];

pub(super) fn of(catalog: &mut Catalog, clues: &Clues, slot: TypeId) -> Vec<(u32, Make)> {
    let weighed = SOURCES.iter().map(|source| ((source.weight)(catalog, clues, slot), source.make));
    weighed.filter(|(weight, _)| *weight > 0).collect()
}

/// Objects of a type that the code names, where a supertype is accepted.
const SUSPECTS: Source = Source {
    weight: |catalog, clues, slot| 35 * u32::from(!suspects(catalog, clues, slot).is_empty()),
    make: |generator, slot, depth| {
        let suspect = generator.random.choice(&generator.clues.suspects).copied().filter(|_| depth >= DEPTH - 1)?;
        suspects(generator.catalog, &generator.clues, slot)
            .contains(&suspect)
            .then(|| generator.object(suspect, depth - 1))
    },
};

fn suspects(catalog: &mut Catalog, clues: &Clues, slot: TypeId) -> Vec<TypeId> {
    let fits = |suspect: &TypeId| catalog.ty(*suspect) != catalog.ty(slot) && catalog.conforms(*suspect, slot);
    clues.suspects.iter().copied().filter(fits).collect()
}

const LEADS: Source = Source {
    weight: |catalog, clues, slot| 35 * u32::from(!leads(catalog, clues, slot).is_empty()),
    make: |generator, slot, depth| {
        let lead = generator.random.choice(leads(generator.catalog, &generator.clues, slot))?;
        (depth >= DEPTH - 1).then(|| generator.make(slot, &Maker::Op(lead), depth))
    },
};

fn leads(catalog: &mut Catalog, clues: &Clues, slot: TypeId) -> Vec<OpId> {
    // Anything fits `Object`, where a lead would only crowd out the plain values.
    let is_specific = !catalog.ty(slot).is_class("java.lang.Object");
    let fits = |op: &OpId| catalog.op(*op).result.is_some_and(|given| is_specific && catalog.conforms(given, slot));
    clues.leads.iter().copied().filter(fits).collect()
}
