//! What a report says, reduced to what can be compared.
//!
//! Agents tell of one fault in very different words, so words alone match few reports. Most faults
//! are of a few kinds, though, and each line of `topics.txt` lists the ways to name one kind.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use unicode_segmentation::UnicodeSegmentation;

use super::Report;
use super::action::words;

/// A topic's name is stored, so it must stay. Its phrases match the start of a word, and may change.
const TOPICS: &str = include_str!("topics.txt");
const COMMON_WORDS: &str = include_str!("common-words.txt");
/// A word's start stands for all its forms, in any language.
const STEM_CHARACTERS: usize = 5;
const MOST_STEMS: usize = 60;
const MOST_MENTIONS: usize = 3;
/// Of a topic that is mentioned once, where a word weighs 1.
const TOPIC_WEIGHT: f64 = 2.2;
/// From this likeness on, a report says nothing that the other does not.
const THE_SAME: f64 = 0.8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Terms {
    stems: BTreeSet<String>,
    /// With how many of its phrases each is named.
    topics: BTreeMap<String, usize>,
}

/// The weight of each term, and whether it is a topic. Its length is 1.
struct Direction<'a>(BTreeMap<(&'a str, bool), f64>);

impl Terms {
    /// From this likeness on, a report tells of a known problem.
    pub(super) const ALIKE: f64 = 0.12;

    /// The situation is left out: it tells of the agent's task, and not of the fault.
    pub(super) fn of(report: &Report) -> Self {
        let (problem, solution) = (&report.observed_problem, &report.expected_solution);
        let tool = report.related_action.as_ref().map_or("", |it| it.as_written());
        Self::new(&format!("{} {}", problem.as_written(), solution.as_written()), tool)
    }

    fn new(text: &str, tool: &str) -> Self {
        let line = format!(" {}", words(text).join(" "));
        let stem = |word: &str| String::from_iter(word.chars().take(STEM_CHARACTERS));
        let of_the_tool = BTreeSet::from_iter(words(tool).iter().map(|word| stem(word)));
        let common = BTreeSet::from_iter(COMMON_WORDS.split_whitespace());
        let is_telling = |word: &&str| {
            word.len() > 1 && !word.contains(char::is_numeric) && !common.contains(word)
        };
        let stems = line.unicode_words().filter(is_telling).map(stem);
        let stems = stems.filter(|stem| !of_the_tool.contains(stem)).take(MOST_STEMS).collect();

        let topics = TOPICS.lines().filter_map(|topic| {
            let (name, phrases) = topic.split_once(':')?;
            // Each phrase comes with the space before it.
            let mentions = phrases.split(',').filter(|phrase| line.contains(phrase)).count();
            (mentions > 0).then(|| (name.to_owned(), mentions.min(MOST_MENTIONS)))
        });
        Self { stems, topics: topics.collect() }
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
        let stems = self.stems.iter().map(|stem| ((stem.as_str(), false), 1.0));
        let topics = self.topics.iter().map(|(name, &mentions)| {
            ((name.as_str(), true), TOPIC_WEIGHT * (mentions as f64).sqrt())
        });
        Direction::of(stems.chain(topics))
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

#[cfg(test)]
mod tests {
    use super::*;

    fn are_alike(one: &str, other: &str) -> bool {
        let terms = |text| Terms::new(text, "export_rows");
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
    fn every_phrase_of_a_topic_can_match() {
        for topic in TOPICS.lines() {
            for phrase in topic.split_once(':').unwrap().1.split(',') {
                assert_eq!(phrase, format!(" {}", words(phrase).join(" ")));
            }
        }
    }
}
