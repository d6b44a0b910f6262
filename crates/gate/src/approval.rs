//! Which outcomes let a script go on.

use askback_core::asking::{Options, Status};
use askback_core::people::Language;
use askback_core::text::Text;

use crate::asked::Asked;
use crate::exit::{BadUsage, Exit};

/// The places of the options that approve.
pub struct Approval(Vec<usize>);

impl Approval {
    /// With no options of its own, a question has Yes first, whatever the language.
    pub fn yes() -> Self {
        Self(vec![0])
    }

    pub fn new(options: &[String], approving: &[String]) -> Result<Self, BadUsage> {
        if options.is_empty() {
            return Ok(Self::yes());
        }
        let options =
            Options::new(options).map_err(|error| BadUsage(format!("--option {error}")))?;
        let place = |label: &String| {
            let wanted = Text::line(label, Options::LABEL_LIMIT).map(|label| label.likeness());
            let place = options.labels().iter().position(|option| wanted == Ok(option.likeness()));
            place.ok_or_else(|| {
                let options = listed(&options);
                BadUsage(format!("--approve \"{label}\" is not one of the options: {options}"))
            })
        };
        approving.iter().map(place).collect::<Result<_, _>>().map(Self)
    }

    /// For a question that was asked elsewhere. Only Yes and No leave no doubt which approves.
    pub fn of(asked: &Asked, approving: &[String]) -> Result<Self, BadUsage> {
        let options = Options::new(&asked.options)
            .map_err(|error| BadUsage(format!("the question's `options` {error}")))?;
        let default_pairs = [Language::English, Language::French].map(Options::yes_or_no);
        match approving {
            [] if default_pairs.contains(&options) => Ok(Self::yes()),
            [] => Err(BadUsage(format!(
                "say with --approve which of the options approves: {}",
                listed(&options)
            ))),
            _ => Self::new(&asked.options, approving),
        }
    }

    /// A script cannot read "yes, but only staging", so a comment refuses. So does an edit: the
    /// script would go on with the values that it proposed.
    pub(crate) fn judge(&self, closed: &Asked) -> Exit {
        let approves = closed.choice_index.is_some_and(|index| self.0.contains(&index));
        let is_plain = closed.comment.is_none() && closed.edited.is_empty();
        match closed.status {
            Status::Answered if approves && is_plain => Exit::Success,
            Status::Answered => Exit::Refused,
            Status::Expired => Exit::Expired,
            Status::Cancelled => Exit::Cancelled,
            Status::Pending => Exit::Fault,
        }
    }
}

fn listed(options: &Options) -> String {
    Vec::from_iter(options.labels().iter().map(|label| format!("\"{label}\""))).join(", ")
}
