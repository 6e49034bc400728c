//! What the network reads. Each row is the sum of a bag of features, names, and rows that were worked out earlier.

/// How many projections a row of the context has, so that what refers to it can say why it does.
pub const ROLES: usize = 5;

/// Each list pairs the number of a bag with something in it.
#[derive(Clone, Default, Hash)]
pub struct Bags {
    /// Where in the text each bag stands, if anywhere.
    pub(crate) places: Vec<Option<u8>>,
    pub(crate) features: Vec<(u32, u32)>,
    pub(crate) names: Vec<(u32, u32)>,
    pub(crate) rows: Vec<(u32, u32)>,
}

/// What stays the same through all steps.
#[derive(Clone, Default)]
pub struct Passage {
    /// The vectors from [`crate::Bert::encode`].
    pub words: std::rc::Rc<[f32]>,
    /// Their rows are those of `words`.
    pub context: Bags,
}

/// The rows of its bags are those of the context: `ROLES` times the row's number, plus a role.
#[derive(Clone, Default, Hash)]
pub struct Choices {
    /// Each sees the context and the steps before it.
    pub steps: Bags,
    pub candidates: Bags,
    /// For each choice, its step and how many of the candidates are its own.
    pub counts: Vec<(usize, usize)>,
}

impl Bags {
    pub fn count(&self) -> usize {
        self.places.len()
    }

    /// `features` are any numbers. `name` is one from [`crate::Names`].
    pub fn push(&mut self, place: Option<usize>, features: &[u32], name: Option<u32>, rows: &[usize]) {
        let bag = self.count() as u32;
        self.places.push(place.map(|place| place.min(u8::MAX.into()) as u8));
        self.features.extend(features.iter().map(|feature| (bag, *feature)));
        self.names.extend(name.map(|name| (bag, name)));
        self.rows.extend(rows.iter().map(|row| (bag, *row as u32)));
    }

    /// All as one. Each comes with the number that its row 0 has from now on.
    pub(crate) fn joined<'b>(all: impl Iterator<Item = (&'b Bags, usize)>) -> Bags {
        let mut joined = Bags::default();
        for (bags, first_row) in all {
            let first = joined.count() as u32;
            joined.places.extend(&bags.places);
            joined.features.extend(bags.features.iter().map(|(bag, feature)| (first + bag, *feature)));
            joined.names.extend(bags.names.iter().map(|(bag, name)| (first + bag, *name)));
            joined.rows.extend(bags.rows.iter().map(|(bag, row)| (first + bag, first_row as u32 + row)));
        }
        joined
    }
}
