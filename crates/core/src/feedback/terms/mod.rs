//! What a report says, reduced to what can be compared.
//!
//! Agents tell of one fault in very different words, so words alone match few reports. Most faults
//! are of a few kinds, though, and each line of `topics.txt` lists the ways to name one kind.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use unicode_segmentation::UnicodeSegmentation;

use super::Report;
use super::action::words;

/// A topic's name is stored, so it must stay. Its phrases may change. Each matches from the start of
/// a word, and to the end of one if it ends in a full stop: `quote.` does not match "quotes".
const TOPICS: &str = include_str!("topics.txt");
const COMMON_WORDS: &str = include_str!("common-words.txt");
/// A word's start stands for its longer forms, in any language.
const STEM_CHARACTERS: usize = 5;
const MOST_PROBLEM_STEMS: usize = 50;
const MOST_SOLUTION_STEMS: usize = 20;
const MOST_MENTIONS: usize = 3;
/// Where a word of the problem weighs 1. Agents meet one fault in many ways, but ask for one remedy.
const SOLUTION_WEIGHT: f64 = 1.5;
/// Of a topic that is mentioned once.
const TOPIC_WEIGHT: f64 = 1.8;
/// From this likeness on, a report says nothing that the other does not.
const THE_SAME: f64 = 0.8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Terms {
    /// The stems that `solution` does not have.
    problem: BTreeSet<String>,
    solution: BTreeSet<String>,
    /// With how many of its phrases each is named.
    topics: BTreeMap<String, usize>,
}

/// The weight of each term, and whether it is a topic. Its length is 1.
struct Direction<'a>(BTreeMap<(&'a str, bool), f64>);

impl Terms {
    /// From this likeness on, a report tells of a known problem.
    pub(super) const ALIKE: f64 = 0.14;

    /// The situation is left out: it tells of the agent's task, and not of the fault.
    pub(super) fn of(report: &Report) -> Self {
        let (problem, solution) = (&report.observed_problem, &report.expected_solution);
        let tool = report.related_action.as_ref().map_or("", |it| it.as_written());
        Self::new(problem.as_written(), solution.as_written(), tool)
    }

    /// What the tool's name says is left out too, since any report on the tool may say it.
    fn new(problem: &str, solution: &str, tool: &str) -> Self {
        let [problem, solution, tool] = [problem, solution, tool].map(spaced);
        let topics = TOPICS.lines().filter_map(|topic| {
            let (name, phrases) = topic.split_once(':')?;
            // Each phrase comes with the space before it.
            let phrases = phrases.replace('.', " ");
            let mentions = phrases.split(',').filter(|phrase| {
                (problem.contains(phrase) || solution.contains(phrase)) && !tool.contains(phrase)
            });
            let mentions = mentions.take(MOST_MENTIONS).count();
            (mentions > 0).then(|| (name.to_owned(), mentions))
        });
        let topics = topics.collect();

        let of_the_tool = BTreeSet::from_iter(tool.unicode_words().map(stem));
        let common = BTreeSet::from_iter(COMMON_WORDS.split_whitespace());
        let is_telling = |word: &&str| {
            word.len() > 1 && !word.contains(char::is_numeric) && !common.contains(word)
        };
        let stems = |text: &str, most| {
            let stems = text.unicode_words().filter(is_telling).map(stem);
            BTreeSet::from_iter(stems.filter(|stem| !of_the_tool.contains(stem)).take(most))
        };
        let solution = stems(&solution, MOST_SOLUTION_STEMS);
        Self { problem: &stems(&problem, MOST_PROBLEM_STEMS) - &solution, solution, topics }
    }

    pub(super) fn repeats(&self, other: &Self) -> bool {
        self == other || self.direction().cosine(&other.direction()) >= THE_SAME
    }

    /// From 0 to 1: how near it is to the middle of a problem's examples, unless it repeats one.
    pub(super) fn likeness_to(&self, examples: &[Self]) -> f64 {
        if examples.iter().any(|example| example.repeats(self)) {
            return 1.0;
        }
        let middle = Direction::of(examples.iter().flat_map(|example| example.direction().0));
        self.direction().cosine(&middle)
    }

    fn direction(&self) -> Direction<'_> {
        let problem = self.problem.iter().map(|stem| ((stem.as_str(), false), 1.0));
        let solution = self.solution.iter().map(|stem| ((stem.as_str(), false), SOLUTION_WEIGHT));
        let topics = self.topics.iter().map(|(name, &mentions)| {
            ((name.as_str(), true), TOPIC_WEIGHT * (mentions as f64).sqrt())
        });
        Direction::of(problem.chain(solution).chain(topics))
    }
}

impl<'a> Direction<'a> {
    fn of(weights: impl Iterator<Item = ((&'a str, bool), f64)>) -> Self {
        let mut sums = BTreeMap::new();
        weights.for_each(|(term, weight)| *sums.entry(term).or_default() += weight);
        let length = sums.values().map(|sum: &f64| sum * sum).sum::<f64>().sqrt();
        sums.values_mut().for_each(|sum| *sum /= length);
        Self(sums)
    }

    fn cosine(&self, other: &Self) -> f64 {
        self.0.iter().filter_map(|(term, weight)| Some(weight * other.0.get(term)?)).sum()
    }
}

/// Its words, with a space on each side of each.
fn spaced(text: &str) -> String {
    format!(" {} ", words(text).join(" "))
}

/// Drops English endings, which a short word would otherwise keep: "name", "names" and "naming".
fn stem(word: &str) -> String {
    let is_vowel = |c| "aeiou".contains(c);
    // Not "str" from "string", nor "us" from "using".
    let is_stem = |rest: &&str| rest.len() > 2 && rest.contains(is_vowel);
    let without =
        |endings: &[&str]| endings.iter().find_map(|it| word.strip_suffix(it).filter(is_stem));

    let mut stem = word;
    if let Some(rest) = without(&["ies", "ied", "ing", "ed"]) {
        let is_doubled = ["bb", "gg", "mm", "nn", "pp", "tt"].iter().any(|it| rest.ends_with(it));
        stem = &rest[..rest.len() - usize::from(is_doubled)];
    } else if !word.ends_with("ss") {
        stem = without(&["s"]).unwrap_or(word);
    }
    let shorter = stem.strip_suffix(['e', 'y']).filter(|it| is_stem(it) && !it.ends_with(is_vowel));
    shorter.unwrap_or(stem).chars().take(STEM_CHARACTERS).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn are_alike(one: &str, other: &str) -> bool {
        let terms = |text| Terms::new(text, "", "export_rows");
        terms(one).likeness_to(&[terms(other)]) >= Terms::ALIKE
    }

    #[test]
    fn one_fault_in_other_words_is_alike_and_another_fault_is_not() {
        assert!(are_alike("It timed out on a large table.", "ETIMEDOUT after 30 s"));
        assert!(are_alike("导出的文件是空的", "文件是空的，没有内容"));
        assert!(!are_alike("export_rows timed out.", "export_rows garbles accents."));
    }

    #[test]
    fn reports_that_say_nothing_are_alike_only_to_each_other() {
        assert!(are_alike("It fails.", "Error 7"));
        assert!(!are_alike("It fails.", "It timed out."));
        assert!(!are_alike("It timed out.", "It fails."));
    }

    #[test]
    fn a_shared_word_counts_for_more_in_the_solution() {
        let likeness = |one: [&str; 2], other: [&str; 2]| {
            let terms = |[problem, solution]: [&str; 2]| Terms::new(problem, solution, "");
            terms(one).likeness_to(&[terms(other)])
        };
        assert!(
            likeness(["apple", "header"], ["pear", "header"])
                > likeness(["header", "apple"], ["header", "pear"])
        );
    }

    #[test]
    fn the_forms_of_a_word_have_one_stem() {
        for forms in [
            ["name", "names", "naming"],
            ["retry", "retries", "retried"],
            ["drop", "dropped", "dropping"],
            ["pass", "passes", "passed"],
            ["key", "keys", "keyed"],
            ["résultat", "résultats", "résulte"],
        ] {
            assert_eq!(BTreeSet::from(forms.map(stem)).len(), 1, "{forms:?}");
        }
        assert_eq!(["string", "https", "red"].map(stem), ["strin", "https", "red"]);
    }

    #[test]
    fn a_topic_is_named_neither_by_a_longer_word_nor_by_the_tool() {
        let topics = |text, tool| Vec::from_iter(Terms::new(text, "", tool).topics.into_keys());
        assert_eq!(topics("Which unit", "weigh"), ["unit"]);
        assert!(topics("United Kingdom", "weigh").is_empty());
        assert_eq!(topics("send_notification hangs", "send_notification"), ["timeout"]);
    }

    #[test]
    fn every_phrase_of_a_topic_can_match() {
        for topic in TOPICS.lines() {
            for phrase in topic.split_once(':').unwrap().1.split(',') {
                assert_eq!(phrase.trim_end_matches('.'), spaced(phrase).trim_end());
            }
        }
    }
}
