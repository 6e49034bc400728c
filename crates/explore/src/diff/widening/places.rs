//! The literals of a witness that a condition can speak of.

use crate::input::{Catalog, Node, Scenario};
use model::Varied;
use spec::Literal;

/// One argument or one null, or else all the literals that are equal, since a reader could not tell those apart.
#[derive(Clone)]
pub struct Place {
    pub nodes: Vec<usize>,
    pub literal: Literal,
    pub varied: Varied,
    pub is_param: bool,
}

impl Place {
    /// The arguments first. `short` is the witness as a reader sees it.
    pub fn all(catalog: &Catalog, witness: &Scenario, short: &str, param_names: &[String]) -> Vec<Place> {
        let params = &witness.args[witness.args.len().saturating_sub(param_names.len())..];
        // Such as the limit up to which a stream is read.
        let calls = witness.follow_ups.iter().flat_map(|it| &it.links).map(|link| &link.call);
        let of_jdk = calls.filter(|call| catalog.api.new.is_jdk(catalog.op(call.op).callable.owner()));
        let for_looking = Vec::from_iter(of_jdk.flat_map(|call| &call.args));
        // Stubs expect the very values that the witness passes, so those vary together.
        let are_params_alone = !witness.has_double();

        let mut places: Vec<Place> = Vec::new();
        for (at, node) in witness.nodes().into_iter().enumerate() {
            let is_node = |other: &Node| std::ptr::eq(other, node);
            let literal = node.literal().filter(|it| !matches!(it, Literal::Bool(_)));
            let Some(literal) = literal.filter(|_| !for_looking.iter().any(|it| is_node(it))) else { continue };
            let param = params.iter().position(is_node).map(|at| param_names[at].clone());
            let is_alone = |is_param: bool| node.is_null() || (is_param && are_params_alone);
            let is_twin = |it: &&mut Place| it.literal == *literal && !is_alone(it.is_param || param.is_some());
            let taken = Vec::from_iter(param_names.iter().chain(places.iter().map(|it| &it.varied.name)).cloned());
            match places.iter_mut().find(is_twin) {
                Some(twin) => twin.take_in(&[at]),
                None => places.push(Place {
                    nodes: vec![at],
                    literal: literal.clone(),
                    is_param: param.is_some(),
                    varied: Varied {
                        name: param.unwrap_or_else(|| unused_name(literal, &taken)),
                        literal: literal.to_string(),
                        is_repeated: false,
                    },
                }),
            }
        }
        places.retain(|it| it.is_param || short.contains(&it.varied.literal));
        places.sort_by_key(|it| (!it.is_param, it.is_plainest()));
        places
    }

    /// With each argument joined to the literals that equal it.
    pub fn joined(places: &[Place]) -> Vec<Place> {
        let mut joined: Vec<Place> = Vec::new();
        for place in places {
            match joined.iter_mut().find(|it| it.literal == place.literal && !it.is_null()) {
                Some(twin) => twin.take_in(&place.nodes),
                None => joined.push(place.clone()),
            }
        }
        joined
    }

    fn take_in(&mut self, nodes: &[usize]) {
        self.nodes.extend(nodes);
        self.varied.is_repeated = true;
    }

    pub fn is_null(&self) -> bool {
        self.literal == Literal::Null
    }

    pub fn is_text(&self) -> bool {
        matches!(self.literal, Literal::String(_))
    }

    /// What shrinking leaves where nearly anything will do.
    pub fn is_plainest(&self) -> bool {
        ["null", "0", "0L", "0.0", "0.0f", "1", "1L", "1.0", "\"\"", "\"a\"", "'a'"].contains(&&*self.varied.literal)
    }

    /// The literals of its type in other inputs.
    pub fn alike_in<'s>(&self, inputs: impl Iterator<Item = &'s Scenario>, most: usize) -> Vec<Literal> {
        let is_alike = |it: &&Literal| std::mem::discriminant(*it) == std::mem::discriminant(&self.literal);
        inputs.flat_map(Scenario::nodes).filter_map(Node::literal).filter(is_alike).take(most).cloned().collect()
    }
}

fn unused_name(literal: &Literal, taken: &[String]) -> String {
    let name = match literal {
        Literal::String(_) => "text",
        Literal::Char(_) => "c",
        _ => "x",
    };
    let names = [name.to_owned()].into_iter().chain((2..).map(|nth| format!("{name}{nth}")));
    names.into_iter().find(|it| !taken.contains(it)).unwrap_or_default()
}
