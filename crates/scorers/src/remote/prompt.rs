//! What a language model is asked.

use docs::{Kind, Partial, Question, TagName};
use serde_json::{Value, json};

pub(super) const NONE: &str = "none";

const TASK: &str = "You turn one Javadoc tag into one Java boolean expression over the parameters, `this` and `result`. \
    Use only public methods that change nothing. `a ==> b` means that a implies b. Say what the tag says, even if the \
    code differs. If the tag states nothing that can be tested, answer `none`. Answer with the expression alone.";

/// Each with its answer. They are the same in every request, so a server can reuse its work on them.
const EXAMPLES: [(&str, &str); 5] = [
    ("void seek(long offset)\n@param offset where to go, not negative\nWhat must hold before the call?", "offset >= 0"),
    ("void greet(String title)\n@param title the title, may be null\nWhat must hold before the call?", NONE),
    (
        "void add(String key)\n@throws IllegalArgumentException if the key is null or empty\nWhen is it thrown?",
        "key == null || key.isEmpty()",
    ),
    ("void flush()\n@throws IOException if the disk fails\nWhen is it thrown?", NONE),
    (
        "String trim(String s)\n@return the trimmed text, null for null input\nWhat holds after the call?",
        "s == null ==> result == null",
    ),
];

/// In characters. Contracts are checked at the start of a body.
const LONGEST_BODY: usize = 1200;

pub(super) fn description(question: &Question, reads_code: bool) -> String {
    let Question { member, tag, .. } = question;
    let simple = |name: &str| name.rsplit('.').next().unwrap_or(name).to_owned();
    let params = member.param_types().into_iter().zip(member.param_names());
    let params: Vec<String> = params.map(|(ty, name)| format!("{} {name}", simple(&ty))).collect();
    let name = match member.method.is_constructor() {
        true => simple(&member.class.source_name),
        false => format!("{} {}", simple(&member.result_type().unwrap_or("void".into())), member.method.name),
    };
    let body = member.declaration.body().filter(|_| reads_code).map_or(String::new(), |body| {
        let words = body.split_whitespace().collect::<Vec<_>>().join(" ");
        format!(" {{ {} }}", String::from_iter(words.chars().take(LONGEST_BODY)))
    });
    let subject = tag.subject.as_deref().unwrap_or_default();
    let start = match tag.name {
        TagName::Param => format!("@param {subject} "),
        TagName::Throws => format!("@throws {subject} "),
        TagName::Return => "@return ".into(),
        TagName::Text => String::new(),
    };
    let asked = match question.kind {
        Kind::Pre => "What must hold before the call?",
        Kind::Post | Kind::Invariant | Kind::Example => "What holds after the call?",
        Kind::Throws => "When is it thrown?",
    };
    format!("{name}({}){body}\n{start}{}\n{asked}", params.join(", "), tag.text)
}

pub(super) fn for_oracle(description: &str) -> Vec<Value> {
    let examples = EXAMPLES.iter().flat_map(|(asked, answer)| [message("user", asked), message("assistant", answer)]);
    [message("system", TASK)].into_iter().chain(examples).chain([message("user", description)]).collect()
}

pub(super) fn for_token(description: &str, written: &str, partial: &Partial, legal: &[String]) -> Vec<Value> {
    let so_far: Vec<_> = partial.tokens.iter().map(|token| token.text()).collect();
    let request = format!(
        "That is not allowed here. We write it token by token: `!` follows its operand, and `;` ends it.\n\
         So far: {}\nChoose the next token from {}.\nAnswer as {{\"token\": \"...\"}}.",
        so_far.join(" "),
        json!(legal)
    );
    [for_oracle(description), vec![message("assistant", written), message("user", &request)]].concat()
}

/// It is empty if the thoughts have no end.
pub(super) fn without_thoughts(reply: &str) -> &str {
    let answer = reply.rsplit("</think>").next().unwrap_or(reply).trim();
    if answer.starts_with("<think>") { "" } else { answer }
}

/// Without the thoughts, the fences and the full stop that models add.
pub(super) fn oracle_in(reply: &str) -> &str {
    let lines = without_thoughts(reply).lines().map(str::trim);
    let line = lines.into_iter().find(|line| !line.is_empty() && !line.starts_with("```"));
    line.unwrap_or_default().trim_end_matches([';', '.']).trim_matches('`')
}

fn message(role: &str, content: &str) -> Value {
    json!({"role": role, "content": content})
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_answer_gives_a_part_of_one_line() {
        let replies = ["<think>size?\n</think>\n```java\nsize > 0;\n```", "`size > 0`."];
        assert_eq!(replies.map(oracle_in), ["size > 0"; 2]);
        fuzz::each_variation(&replies, |reply| {
            let oracle = oracle_in(reply);
            assert!(reply.contains(oracle) && !oracle.contains('\n') && !oracle.contains("</think>"));
        });
    }
}
