//! Numbers as agents send them, and as people type them.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::people::Language;

/// It is kept as its digits, and only if a JSON reader will get those same digits back.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Number(String);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NumberError {
    Unreadable,
    TooManyDigits,
    /// Such as `1,234`. It gives each meaning, written so that it has no other.
    Ambiguous {
        whole: String,
        fraction: String,
    },
}

/// These only ever stand between thousands.
const GAPS: [char; 6] = [' ', '\u{a0}', '\u{2009}', '\u{202f}', '\'', '’'];
const MARKS: [char; 2] = ['.', ','];
/// Past this, floating point has no room for every whole number's neighbours.
const LIMIT: f64 = 1e15;
const MOST_CHARACTERS: usize = 40;

impl Number {
    /// The digits that always fit.
    pub const DIGITS: usize = 15;

    pub(super) fn new(number: f64) -> Result<Self, NumberError> {
        // Adding zero turns -0 into 0.
        let digits = (number + 0.0).to_string();
        let fits = number.abs() < LIMIT && digits.len() <= MOST_CHARACTERS;
        fits.then_some(Self(digits)).ok_or(NumberError::TooManyDigits)
    }

    /// A phone's keypad may have only the other language's decimal mark, so either is taken where it
    /// cannot be a thousands mark.
    pub(super) fn read(typed: &str, language: Language) -> Result<Self, NumberError> {
        let typed = typed.trim();
        let (sign, unsigned) = match typed.strip_prefix(['-', '−']) {
            Some(unsigned) => ("-", unsigned),
            None => ("", typed.strip_prefix('+').unwrap_or(typed)),
        };
        let decimal_mark = unsigned.rmatches(MARKS).next();
        let decimal_mark = decimal_mark.filter(|mark| unsigned.matches(mark).count() == 1);
        let (whole, fraction) =
            decimal_mark.and_then(|mark| unsigned.split_once(mark)).unwrap_or((unsigned, ""));

        let groups = Vec::from_iter(whole.split(|c| GAPS.contains(&c) || MARKS.contains(&c)));
        let is_well_grouped = groups.len() == 1
            || (could_lead(groups[0]) && groups[1..].iter().all(|group| group.len() == 3));
        let mixes_marks = MARKS.iter().all(|&mark| whole.contains(mark));
        let whole = groups.concat();
        let digits = format!("{whole}{fraction}");
        if !is_well_grouped || mixes_marks || !is_digits(&digits) {
            return Err(NumberError::Unreadable);
        }

        let is_an_english_point = decimal_mark == Some(".") && language == Language::English;
        if groups.len() == 1 && could_lead(&whole) && fraction.len() == 3 && !is_an_english_point {
            let fraction = format!("{sign}{whole}{}{fraction}0", decimal_mark_of(language));
            return Err(NumberError::Ambiguous { whole: format!("{sign}{digits}"), fraction });
        }
        Self::exactly(&format!("{sign}0{whole}.{fraction}0"))
    }

    /// Refuses what floating point would round.
    fn exactly(written: &str) -> Result<Self, NumberError> {
        let number = Self::new(written.parse().map_err(|_| NumberError::Unreadable)?)?;
        let significant = |it: &str| it.replace(['-', '.'], "").trim_matches('0').to_owned();
        let is_exact = significant(written) == significant(&number.0);
        is_exact.then_some(number).ok_or(NumberError::TooManyDigits)
    }

    pub fn written_in(&self, language: Language) -> String {
        self.0.replace('.', decimal_mark_of(language))
    }

    pub(super) fn to_json(&self) -> Value {
        match self.0.parse::<i64>() {
            Ok(whole) => whole.into(),
            Err(_) => self.0.parse::<f64>().ok().into(),
        }
    }
}

fn decimal_mark_of(language: Language) -> &'static str {
    match language {
        Language::English => ".",
        Language::French => ",",
    }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether a group of thousands could follow these digits.
fn could_lead(digits: &str) -> bool {
    (1..=3).contains(&digits.len()) && !digits.starts_with('0')
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;
    use crate::people::Language::{English, French};

    #[test]
    fn what_has_one_meaning_is_read_in_either_language() {
        for (typed, number) in [
            (" 42 ", json!(42)),
            ("42.90", json!(42.9)),
            ("42,90", json!(42.9)),
            ("100.00", json!(100)),
            ("1,234.5", json!(1234.5)),
            ("1.234,5", json!(1234.5)),
            ("1\u{202f}234,567", json!(1234.567)),
            ("1,234,567", json!(1_234_567)),
            ("1 234", json!(1234)),
            ("0,125", json!(0.125)),
            ("1234,567", json!(1234.567)),
            ("1,2340", json!(1.234)),
            ("−.5", json!(-0.5)),
            ("-0", json!(0)),
            ("+7.", json!(7)),
            ("999999999999999", json!(999_999_999_999_999_i64)),
        ] {
            for language in [English, French] {
                assert_eq!(Number::read(typed, language).unwrap().to_json(), number, "{typed}");
            }
        }
    }

    #[test]
    fn thousands_or_thousandths_are_asked_about() {
        let asked = |whole: &str, fraction: &str| {
            Err(NumberError::Ambiguous { whole: whole.into(), fraction: fraction.into() })
        };
        assert_eq!(Number::read("1,234", English), asked("1234", "1.2340"));
        assert_eq!(Number::read("-1,234", French), asked("-1234", "-1,2340"));
        assert_eq!(Number::read("12.500", French), asked("12500", "12,5000"));
        assert_eq!(Number::read("12.500", English).unwrap().to_json(), json!(12.5));
    }

    #[test]
    fn anything_else_is_refused() {
        for typed in [
            "",
            "-",
            ".",
            "ten",
            "€5",
            "1e3",
            "inf",
            "10²",
            "1 2",
            "1,23,4",
            "1.2.3",
            "1,234.567.890",
        ] {
            assert_eq!(Number::read(typed, English), Err(NumberError::Unreadable), "{typed}");
        }
        for typed in ["12345678901234567890", "0.12345678901234567890123"] {
            assert_eq!(Number::read(typed, English), Err(NumberError::TooManyDigits), "{typed}");
        }
    }

    proptest! {
        #[test]
        fn an_amount_is_read_as_it_is_shown(cents in -99_999_999_999_999_i64..99_999_999_999_999) {
            let amount = Number::new(cents as f64 / 100.0).unwrap();
            for language in [English, French] {
                prop_assert_eq!(Number::read(&amount.written_in(language), language), Ok(amount.clone()));
            }
        }
    }
}
