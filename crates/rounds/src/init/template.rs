//! A template with made-up requests, and with the inputs, events and actions that a log has.

use bots::{toml_key, toml_text};
use logs::Starter;

const OWN_START: &str = r#"# How bots act on the service, and how they observe it. Replace the paths and fields with your service's.
format = 1
url = "{{ env.SERVICE_URL }}"
inputs = INPUTS

[actors]
bot.credentials.Authorization = "Bearer {{ env.BOT_TOKEN }}"

# At the start of each run.
[before]
as = "bot"
post = "/cases"
capture.case = "body.id"
"#;

pub fn for_log(log: &Starter) -> String {
    let is_review = log.events.is_empty() && log.inputs == [flows::CONTENT, flows::TAGS, flows::DECISION];
    let (mut template, observer) = if is_review {
        let (steps, _) = bots::STARTER_TEMPLATE.split_once("[[observe]]").expect("the starter observes");
        (steps.to_owned(), "as = \"reviewer\"\nget = \"/posts/{{ post }}/history\"")
    } else {
        let comment = "\n# Each action of the log, with the condition under which it has happened.\n";
        (own_steps(log) + comment, "as = \"bot\"\nget = \"/cases/{{ case }}/history\"")
    };
    template += &format!("[[observe]]\n{observer}\nstatus = [200]\nshows = \"history\"\n");
    if log.actions.is_empty() {
        template += "actions.error = \"body.error\"  # the log has no actions, so a step passes if this stays false\n";
    }
    for action in &log.actions {
        let condition = format!("{} in body.actions", serde_json::Value::from(action.as_str()));
        template += &format!("actions.{} = {}\n", toml_key(action), toml_text(&condition));
    }
    template
}

fn own_steps(log: &Starter) -> String {
    // The names are of letters, digits and underscores.
    let field = |input: &String| format!("json.{} = \"{{{{ inputs['{input}'] }}}}\"\n", toml_key(input));
    let call = |inputs: &[String]| {
        "as = \"bot\"\npost = \"/cases/{{ case }}/steps\"\n".to_owned() + &String::from_iter(inputs.iter().map(field))
    };
    let typed = |input: &String| format!("{} = \"{}\"", toml_key(input), log.types.get(input).unwrap_or(&"text"));
    let start =
        OWN_START.replace("INPUTS", &format!("{{ {} }}", Vec::from_iter(log.inputs.iter().map(typed)).join(", ")));
    if log.events.is_empty() {
        return format!("{start}\n[step]\n{}", call(&log.inputs));
    }
    let variant =
        |(event, inputs): (&String, &Vec<String>)| format!("\n[variants.event.{}]\n{}", toml_key(event), call(inputs));
    let variants: String = log.events.iter().map(variant).collect();
    format!("{start}\n# Each kind of event has calls of its own.\n[step]\nchoose = \"event\"\n{variants}")
}
