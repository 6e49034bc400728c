//! The token filter offers all of the language, and nothing that does not compile.

use crate::common::Workspace;
use crate::{expected, fixtures, sources};
use docs::{Answer, Corpus, Draft, Kind, Label, Library, Partial, Question, Reading, Scorer, Token};
use serde_json::json;
use std::cell::RefCell;
use std::collections::BTreeSet;

/// Few of them end, and the fewer the more tokens the fixture offers.
const RANDOM_WALKS: usize = 3000;
const LEAST_ORACLES: usize = 75;

#[test]
fn it_offers_the_legal_tokens_only() {
    let (name, source) = fixtures("tokens").remove(0);
    let sources = sources(&name, &source);
    let corpus = Corpus::new("stock", &sources);
    let fault = |oracle: &str| {
        let params = ["int", "double", "Object", "int[]", "List", "Map"];
        let label = json!({"class": "Stock", "method": "take", "params": params, "tag": "return", "oracle": oracle});
        corpus.labelled(&Label::parse(&label.to_string()).unwrap()).err()
    };
    for line in expected(&source) {
        match line.strip_prefix("illegal ").and_then(|rest| rest.split_once(' ')) {
            Some((token, oracle)) => {
                let fault = fault(oracle);
                assert!(fault.as_ref().is_some_and(|it| it.contains(&format!("`{token}`"))), "{line}: {fault:?}");
            }
            None => assert_eq!(fault(line.strip_prefix("legal ").unwrap()), None, "{line}"),
        }
    }
}

/// Takes any legal token, and after a few prefers one that brings the end nearer.
struct Wanderer(RefCell<fastrand::Rng>);

impl Scorer for Wanderer {
    fn read<'r>(&'r self, questions: &'r [Question<'r, '_>]) -> Answer<Vec<Box<dyn Reading + 'r>>> {
        Ok(questions.iter().map(|_| Box::new(Wanderer(RefCell::new(self.0.borrow_mut().fork()))) as _).collect())
    }
}

impl Reading for Wanderer {
    fn has_oracle(&self) -> f32 {
        1.0
    }

    fn next(&self, partial: &Partial, legal: &[Token]) -> Answer<Vec<f32>> {
        let mut random = self.0.borrow_mut();
        let closer =
            legal.iter().position(|token| matches!(token, Token::End | Token::Close | Token::Comma | Token::Else));
        let chosen =
            closer.filter(|_| partial.tokens.len() > random.usize(..6)).or_else(|| random.choice(0..legal.len()));
        Ok((0..legal.len()).map(|at| f32::from(Some(at) == chosen)).collect())
    }

    fn confidence(&self, _: &Draft) -> f32 {
        1.0
    }
}

#[test]
fn whatever_a_scorer_chooses_compiles() {
    let (name, source) = fixtures("tokens").remove(0);
    let sources = sources(&name, &source);
    let (library, path) = (Library::new(&sources), &sources.classes);
    let member = docs::members(&sources, &path.class("Stock").unwrap()).pop().unwrap();
    let scorer = Wanderer(RefCell::new(fastrand::Rng::with_seed(1)));
    let walks =
        (0..RANDOM_WALKS).flat_map(|_| library.oracles(std::slice::from_ref(&member), &scorer, 0.0).unwrap().remove(0));
    let oracles: BTreeSet<String> = walks.map(|oracle| oracle.expr.to_string()).collect();
    assert!(oracles.len() > LEAST_ORACLES, "only {} walks ended", oracles.len());

    let site = library.site(&member, Kind::Post);
    let [this, result, thrown, old] = ["self", "result", "thrown", "old"].map(String::from);
    let variables = spec::Variables { this, result, thrown, old, params: member.param_names() };
    let statement = |oracle: &String| {
        let typed = spec::check_condition(&oracle.parse().unwrap(), &site, path).unwrap();
        format!("is = {};\n", spec::Java::new(path, &variables).expression(&typed))
    };
    let params = "Stock self, boolean result, Formulas.OldValues old, int n, double d, Object o, int[] xs, \
                  java.util.List names, java.util.Map byName";
    let body: String = oracles.iter().map(statement).collect();
    let workspace = Workspace::new();
    workspace.write(&name, &source);
    workspace.write("Formulas.java", spec::JAVA_SUPPORT);
    workspace.write(
        "All.java",
        format!("class All extends Formulas {{ boolean is; void all({params}) throws Throwable {{\n{body}}} }}"),
    );
    workspace.tool("javac", &["All.java"]);
}
