//! Labels: references to the tags of a library, each with its oracle or with none.

use serde::Deserialize;
use spec::{Expr, simple_name};

use super::{Corpus, Example, Origin};
use crate::question::Kind;
use crate::read::{Member, TagName};
use crate::tokens::plain;

const FORMAT: u32 = 1;

/// One line of a file of labels. Other keys are ignored.
#[derive(Debug, Deserialize)]
pub struct Label {
    /// A label without one names no tag that could be found.
    pub artifact: Option<String>,
    class: String,
    method: String,
    params: Vec<String>,
    tag: TagName,
    subject: Option<String>,
    #[serde(default)]
    nth: usize,
    kind: Option<Kind>,
    #[serde(deserialize_with = "Option::deserialize")]
    oracle: Option<String>,
    #[serde(default)]
    also: Vec<String>,
    #[serde(default)]
    pub origin: Origin,
}

#[derive(Deserialize)]
struct Header {
    format: Option<u32>,
}

impl Label {
    pub fn parse(line: &str) -> Result<Label, String> {
        let refusal =
            |cause: serde_json::Error| format!("this is not a label: {}", cause.to_string().replace("line 1 ", ""));
        let header: Header = serde_json::from_str(line).map_err(refusal)?;
        if let Some(newer) = header.format.filter(|format| *format > FORMAT) {
            return Err(format!(
                "the label has format {newer}, and this mantic reads format {FORMAT}.\nUpdate mantic."
            ));
        }
        let label: Label = serde_json::from_str(line).map_err(refusal)?;
        if label.tag == TagName::Text && label.oracle.is_some() && label.kind.is_none() {
            return Err("the oracle of a sentence needs a `kind`: pre, post or throws".into());
        }
        Ok(label)
    }

    pub fn has_oracle(&self) -> bool {
        self.oracle.is_some()
    }
}

impl<'s> Corpus<'s> {
    pub(super) fn member(&self, class: &str, method: &str, params: &[String]) -> Option<&Member<'s>> {
        let has_params = |member: &Member| {
            member.param_types().iter().map(|it| simple_name(it)).eq(params.iter().map(|it| simple_name(it)))
        };
        self.members.iter().find(|it| *it.method.name == *method && *it.class.source_name == *class && has_params(it))
    }

    /// An example for each question about the label's tag. The error says why there is none.
    pub fn labelled<'e>(&'e self, label: &Label) -> Result<Vec<Example<'e, 's>>, String> {
        let member = self.member(&label.class, &label.method, &label.params);
        let member = member.ok_or_else(|| {
            format!("{} has no public member {}({})", label.class, label.method, label.params.join(", "))
        })?;
        let tag =
            member.tags.iter().find(|it| (it.name, &it.subject, it.nth) == (label.tag, &label.subject, label.nth));
        let tag = tag.ok_or("the member has no such tag")?;
        let parsed =
            |text: &String| text.parse::<Expr>().map(|it| plain(&it)).map_err(|cause| format!("in `{text}`, {cause}"));
        let oracle = label.oracle.as_ref().map(parsed).transpose()?;
        let also: Vec<Expr> = label.also.iter().map(parsed).collect::<Result<_, _>>()?;
        self.examples(member, tag, label.origin, label.kind, oracle.as_ref(), &also)
    }
}
