//! Asks the type checker what a token makes of operands of given types, and remembers each answer.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use spec::{BinaryOp, Classes, Expr, JavaType, Moment, Primitive, Site};

use super::{Token, members};

pub(crate) struct Types<'c> {
    pub classes: &'c dyn Classes,
    known: RefCell<FxHashMap<JavaType, Type>>,
    answers: RefCell<FxHashMap<Application, Option<Type>>>,
}

/// A token, and the numbers of its operands' types.
type Application = (Token, Vec<usize>);

pub(crate) type Type = Rc<KnownType>;

#[derive(Debug)]
pub(crate) struct KnownType {
    number: usize,
    pub java: JavaType,
    pub sort: Sort,
    members: OnceCell<Vec<Token>>,
    statics: OnceCell<Vec<Token>>,
}

/// The types about which comments say the same things.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sort {
    Boolean,
    Integer,
    Decimal,
    Character,
    Boxed,
    Text,
    Array,
    Collection,
    Map,
    Object,
}

impl Sort {
    pub fn is_primitive(self) -> bool {
        matches!(self, Sort::Boolean | Sort::Integer | Sort::Decimal | Sort::Character)
    }
}

impl<'c> Types<'c> {
    pub fn new(classes: &'c dyn Classes) -> Types<'c> {
        Types { classes, known: RefCell::default(), answers: RefCell::default() }
    }

    pub fn of(&self, java: &JavaType) -> Type {
        let mut known = self.known.borrow_mut();
        if let Some(ty) = known.get(java) {
            return ty.clone();
        }
        let (number, sort) = (known.len(), self.sort(java));
        let ty =
            Rc::new(KnownType { number, java: java.clone(), sort, members: OnceCell::new(), statics: OnceCell::new() });
        known.insert(java.clone(), ty.clone());
        ty
    }

    fn sort(&self, java: &JavaType) -> Sort {
        let is_a = |class| self.classes.as_supertype(java, class).is_some();
        match java {
            JavaType::Prim(Primitive::Boolean) => Sort::Boolean,
            JavaType::Prim(Primitive::Char) => Sort::Character,
            JavaType::Prim(Primitive::Float | Primitive::Double) => Sort::Decimal,
            JavaType::Prim(_) => Sort::Integer,
            JavaType::Array(_) => Sort::Array,
            _ if java.unboxed().is_some() => Sort::Boxed,
            _ if is_a("java.lang.CharSequence") => Sort::Text,
            _ if is_a("java.util.Collection") => Sort::Collection,
            _ if is_a("java.util.Map") => Sort::Map,
            _ => Sort::Object,
        }
    }

    /// The members and the functions that may follow a value of the type.
    pub fn members<'t>(&self, ty: &'t Type) -> &'t [Token] {
        ty.members.get_or_init(|| members::members(self.classes, &ty.java, ty.sort))
    }

    pub fn statics<'t>(&self, ty: &'t Type) -> &'t [Token] {
        ty.statics.get_or_init(|| members::statics(self.classes, &ty.java))
    }

    /// The type of the elements of an array or a collection.
    pub fn element(&self, ty: &Type) -> Option<Type> {
        match &ty.java {
            JavaType::Array(element) => Some(self.of(element)),
            java => Some(self.of(&self.classes.as_supertype(java, "java.util.Collection")?.argument(0))),
        }
    }

    /// `None` if the token does not apply to them.
    pub fn result(&self, token: &Token, operands: &[&Type]) -> Option<Type> {
        let application = (token.clone(), operands.iter().map(|ty| ty.number).collect());
        if let Some(answer) = self.answers.borrow().get(&application) {
            return answer.clone();
        }
        let answer = self.checked(token, operands).map(|java| self.of(&java));
        self.answers.borrow_mut().insert(application, answer.clone());
        answer
    }

    /// The operands stand as the parameters of a method that exists for this question alone.
    fn checked(&self, token: &Token, operands: &[&Type]) -> Option<JavaType> {
        // The language lets a number equal an `Object`, but Java does not, and no comment means it.
        let has = |test: fn(Sort) -> bool| operands.iter().any(|ty| test(ty.sort));
        let is_equality = matches!(token, Token::Binary(BinaryOp::Eq | BinaryOp::Ne) | Token::Iff);
        if is_equality && has(Sort::is_primitive) && has(|sort| sort == Sort::Object) {
            return None;
        }
        let named = |(place, ty): (usize, &&Type)| (Arc::from(format!("p{place}")), ty.java.clone());
        let params: Vec<(Arc<str>, JavaType)> = operands.iter().enumerate().map(named).collect();
        let expr = token.applied(params.iter().map(|(name, _)| Expr::Var(name.clone())).collect(), &"v".into());
        let (class, moment) = (JavaType::object(), Moment::After);
        let site = Site { class, moment, is_static: true, is_constructor: false, params, result: None };
        spec::check(&expr, &site, self.classes).ok().map(|typed| typed.ty)
    }
}
