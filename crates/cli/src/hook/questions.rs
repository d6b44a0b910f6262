//! Claude Code's `AskUserQuestion` as one question of askback's, and the answer in its own format.
//!
//! A lone question with one choice becomes options, which have buttons on every channel. Anything
//! else becomes a form, with two fields to a question: what is picked, and the person's own words.

use anyhow::{Context, Result, ensure};
use askback_core::asking::{Draft, Options};
use askback_core::text::Text;
use askback_gate::{Asked, quoted, whereabouts};
use askback_views::Wording;
use serde::Deserialize;
use serde_json::{Map, Value, json};

/// A form has up to ten fields.
const MOST_QUESTIONS: usize = 5;
/// A form keeps the default options, since their No needs nothing to be filled in.
const YES: usize = 0;
/// For the model, when the person picked nothing and wrote nothing.
const NOTHING: &str = "None of these";

#[derive(Deserialize)]
pub(super) struct Questions {
    questions: Vec<Question>,
}

#[derive(Deserialize)]
struct Question {
    #[serde(rename = "question")]
    text: String,
    options: Vec<Offer>,
    #[serde(default, rename = "multiSelect")]
    takes_several: bool,
}

#[derive(Deserialize)]
struct Offer {
    label: String,
    description: Option<String>,
    preview: Option<String>,
}

impl Questions {
    pub(super) fn read(input: &Map<String, Value>) -> Result<Self> {
        let read = Self::deserialize(input).context("the questions cannot be read")?;
        let count = read.questions.len();
        ensure!(
            (1..=MOST_QUESTIONS).contains(&count),
            "a form takes 1 to {MOST_QUESTIONS} questions, not {count}"
        );
        Ok(read)
    }

    fn lone(&self) -> Option<&Question> {
        self.questions.first().filter(|it| self.questions.len() == 1 && !it.takes_several)
    }

    /// The arguments of `ask_human`.
    pub(super) fn arguments(&self, agent: &str, folder: Option<String>, words: Wording) -> Value {
        let facts = whereabouts(folder, words).into_iter();
        let facts = facts.map(|(label, value)| words.labelled(&label, quoted(&value)));
        let mut context = Vec::from_iter(self.questions.iter().map(|it| it.in_full(words)));
        context.push(Vec::from_iter(facts).join("\n"));
        context.extend(self.lone().is_none().then(|| words.yes_sends_the_form()));

        let first = &self.questions[0].text;
        let heading = match self.questions.len() {
            _ if self.lone().is_some() => first.clone(),
            1 => words.answer_one_question(first),
            count => words.answer_several_questions(count, first),
        };
        let mut arguments = json!({
            "question": shortened(&heading, Draft::QUESTION_LIMIT),
            "context": context.join("\n\n"),
            "agent_name": agent,
        });
        if let Some(question) = self.lone() {
            arguments["options"] = question.labels().into();
        } else {
            let numbered = self.questions.iter().zip(1..);
            arguments["fields"] = numbered.flat_map(|(it, n)| it.fields(n, words)).collect();
        }
        arguments
    }

    /// By the text of each question. `None` if the person would rather use the keyboard.
    pub(super) fn answers(&self, closed: &Asked) -> Option<Value> {
        let comment = closed.comment.as_ref().map(Text::as_written);
        if self.lone().is_none() && closed.choice_index != Some(YES) {
            return None;
        }
        let values = &closed.json["values"];
        let answers = self.questions.iter().zip(1..).map(|(question, number)| {
            let [choice, own_words] = field_names(number).map(|name| &values[name]);
            let places = match self.lone() {
                Some(_) => Vec::from_iter(closed.choice_index),
                None => question.places_of(choice),
            };
            let written = own_words.as_str().map(str::trim).filter(|it| !it.is_empty());
            (&question.text, question.answer(&places, written.into_iter().chain(comment)))
        });
        Some(answers.collect())
    }
}

impl Question {
    /// With what the labels have no room for.
    fn in_full(&self, words: Wording) -> String {
        let offers = self.options.iter().map(|Offer { label, description, preview }| {
            let mut line = match description.as_deref().filter(|it| !it.trim().is_empty()) {
                Some(description) => words.labelled(label, quoted(description)),
                None => label.clone(),
            };
            for previewed in preview.iter().flat_map(|it| it.lines()) {
                line += &format!("\n| {previewed}");
            }
            format!("\n- {line}")
        });
        self.text.clone() + &offers.collect::<String>()
    }

    /// As the server will give them back. Numbers tell apart those that would look the same.
    fn labels(&self) -> Vec<String> {
        let fitted = |label: &str| shortened(label, Options::LABEL_LIMIT);
        let labels = Vec::from_iter(self.options.iter().map(|it| fitted(&it.label)));
        if Options::new(&labels).is_ok() {
            return labels;
        }
        labels.iter().zip(1..).map(|(label, n)| fitted(&format!("{n}. {label}"))).collect()
    }

    fn fields(&self, number: usize, words: Wording) -> [Value; 2] {
        let mut choices = self.labels();
        if !self.takes_several {
            // One must be picked, so there has to be a way to pick none, unless the model gave it.
            choices.push(words.none_of_these());
            if Options::new(&choices).is_err() {
                choices.pop();
            }
        }
        let [choice, own_words] = field_names(number);
        [
            json!({
                "name": choice,
                "label": shortened(&format!("{number}. {}", self.text), Draft::QUESTION_LIMIT),
                "type": if self.takes_several { "multi_select" } else { "select" },
                "choices": choices,
            }),
            json!({"name": own_words, "label": words.in_your_own_words(number), "type": "text"}),
        ]
    }

    fn places_of(&self, value: &Value) -> Vec<usize> {
        let picked = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let labels = self.labels().into_iter().enumerate();
        labels.filter(|(_, label)| picked.iter().any(|it| it == label)).map(|(at, _)| at).collect()
    }

    /// The client joins several choices and the person's own words with commas, too.
    fn answer<'a>(&'a self, places: &[usize], written: impl Iterator<Item = &'a str>) -> String {
        let picked = places.iter().filter_map(|&place| self.options.get(place));
        let parts = Vec::from_iter(picked.map(|it| it.label.as_str()).chain(written));
        if parts.is_empty() { NOTHING.into() } else { parts.join(", ") }
    }
}

fn field_names(number: usize) -> [String; 2] {
    [format!("choice_{number}"), format!("words_{number}")]
}

/// On one line, within the limit. The context has it whole.
fn shortened(written: &str, limit: usize) -> String {
    let text = Text::line(written, limit)
        .or_else(|_| Text::line(written, usize::MAX).map(|long| long.excerpt(limit - 1)));
    text.map(|text| text.as_written().into()).unwrap_or_default()
}
