//! Translations that scorers are sure of, and that are wrong.

use java::Name;
use spec::{BinaryOp, Expr};

use crate::question::Question;
use crate::read::{CONDITIONS, TagName, nullness::not_null};
use crate::words::{Lexeme, lexemes};

impl Question<'_, '_> {
    /// Whether it is one of the misreadings that scorers are sure of, since they fit the text word for word.
    pub(crate) fn is_misread_as(&self, translation: &Expr) -> bool {
        self.takes_type_for_param(translation)
            || self.takes_elements_for_their_container(translation)
            || self.takes_any_object_for_this(translation)
            || self.takes_member_for_this(translation)
            || self.denies_promised_null(translation)
            || self.takes_case_for_result(translation)
    }

    /// "A dash if null" has one null, which is the argument's.
    fn takes_case_for_result(&self, translation: &Expr) -> bool {
        let words = self.tag.words();
        let nulls = Vec::from_iter((0..words.len()).filter(|at| words[*at] == "null"));
        let is_case = |at: &usize| *at > 0 && ["if", "when", "is"].contains(&&*words[at - 1]);
        // As in "the result is null if the input is".
        let has_case_after = |at: &usize| words[*at..].iter().any(|word| CONDITIONS.contains(&&**word));
        let gives_null = |part: &Expr| matches!(part, Expr::Binary(BinaryOp::Implies, _, claim) if **claim == not_null(Expr::Result).negated());
        translation.contains(&gives_null) && matches!(&nulls[..], [only] if is_case(only) && !has_case_after(only))
    }

    /// In "`this.slice(0)`", the result is no more `this` than it is 0.
    fn takes_member_for_this(&self, translation: &Expr) -> bool {
        let words = lexemes(&self.tag.text);
        let is_selection = |three: &[Lexeme]| three[0].text == "this" && three[1].text == "." && three[2].is_code;
        translation.has(&Expr::binary(BinaryOp::Eq, Expr::Result, Expr::This))
            && words.get(..3).is_some_and(is_selection)
    }

    /// "Null where it is not found" has the words of "not null".
    fn denies_promised_null(&self, translation: &Expr) -> bool {
        translation.operands(BinaryOp::And).contains(&&not_null(Expr::Result)) && self.tag.promises_null()
    }

    /// "A `Box` instance" is some box, where "this instance" is the very one.
    fn takes_any_object_for_this(&self, translation: &Expr) -> bool {
        let words = self.tag.words();
        let has = |wanted: &[&str]| words.iter().any(|word| wanted.iter().any(|it| word.starts_with(it)));
        translation.has(&Expr::binary(BinaryOp::Eq, Expr::Result, Expr::This))
            && words.iter().take(2).any(|word| matches!(&**word, "a" | "an"))
            && !has(&["this", "itself", "self", "same", "chain", "fluent"])
    }

    /// "True if any of the names is empty" does not say that the result is `names.length == 0`.
    fn takes_elements_for_their_container(&self, translation: &Expr) -> bool {
        let words = self.tag.words();
        let speaks_of_elements = words.windows(3).any(|words| {
            matches!([&*words[0], &words[1], &words[2]], ["if" | "when" | "whether", "any" | "all" | "none", "of"])
        });
        let reads_elements = |part: &Expr| match part {
            Expr::Call(_, _, args) => !args.is_empty(),
            _ => matches!(part, Expr::Stream { .. } | Expr::Range { .. } | Expr::Index(..)),
        };
        let method = &self.member.method;
        let is_container = |(name, ty): (&Name, &java::Type)| {
            let is_collection = |class: &Name| self.library.sources.classes.is_subclass(class, "java.util.Collection");
            translation.mentions(name)
                && (matches!(ty, java::Type::Array(_)) || ty.class_name().is_some_and(is_collection))
        };
        speaks_of_elements
            && matches!(translation, Expr::Binary(BinaryOp::Eq, left, _) if **left == Expr::Result)
            && !translation.contains(&reads_elements)
            && crate::read::param_names(method).iter().zip(&method.params).any(is_container)
    }

    /// Some authors start each `@return` with the result's type, as in "`Box` this box". That names no parameter `box`.
    fn takes_type_for_param(&self, translation: &Expr) -> bool {
        let words = lexemes(&self.tag.text);
        let returned = self.member.method.returns.as_ref().and_then(java::Type::class_name);
        let Some((first, class)) = words.first().zip(returned).filter(|_| self.tag.name == TagName::Return) else {
            return false;
        };
        let is_mistaken = |name: &Name| {
            let is_quoted = words.iter().any(|word| word.is_code && word.text == &**name);
            name.eq_ignore_ascii_case(first.text) && !is_quoted && translation.mentions(name)
        };
        class.rsplit(['.', '$']).next() == Some(first.text)
            && crate::read::param_names(&self.member.method).iter().any(is_mistaken)
    }
}
