//! Each channel's delay, quiet hours and the reminder.

use std::collections::HashMap;

use askback_core::people::{Channel, Delays, LONGEST_DELAY_MINUTES, QuietHours, Settings};
use askback_views::Wording;
use axum::response::Response;
use jiff::civil::Time;
use serde::Deserialize;

use super::{Forms, Member, page, saved};
use crate::http::{Fields, PageError, Problem, WithWeb};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Form {
    pub(super) quiet_from: String,
    pub(super) quiet_to: String,
    pub(super) reminders: Option<String>,
    /// Each channel's box, if it is ticked, under the channel's name, and its delay.
    #[serde(flatten)]
    channels: HashMap<String, String>,
}

pub(super) async fn save(
    web: WithWeb,
    Member(me): Member,
    Fields(form): Fields<Form>,
) -> Result<Response, PageError> {
    let (person, words) = (me.person(), me.words());
    let read = || {
        let mut delays = person.settings.delays;
        // A channel that this server lacks is not on the form, and keeps its setting.
        for channel in Channel::ALL.into_iter().filter(|channel| web.offers(channel)) {
            delays.set(channel, form.delay(channel, words)?);
        }
        if !Channel::ALL
            .into_iter()
            .any(|channel| delays.of(channel).is_some() && web.reaches(person, channel))
        {
            return Err(Problem::at("channels", words.one_channel_needed()));
        }
        let apps_confirmed = person.is_protected() && !person.apps.is_empty();
        Ok(Settings {
            delays,
            apps_confirmed,
            reminders: form.reminders.as_ref().is_some_and(|it| !it.is_empty()),
            quiet_hours: form.quiet_hours(words)?,
            ..person.settings.clone()
        })
    };
    match read() {
        Ok(settings) => {
            web.save_settings(&me, settings).await?;
            Ok(saved())
        }
        Err(problem) => {
            page(&web, &me, Forms { order: Some(form), problem: Some(problem), ..Forms::default() })
                .await
        }
    }
}

impl Form {
    /// Whether the channel is on, and its delay as typed.
    pub(super) fn row(&self, channel: &Channel) -> (bool, &str) {
        let field = |name: &str| self.channels.get(name).map_or("", String::as_str);
        (!field(channel.name()).is_empty(), field(&minutes_field(*channel)).trim())
    }

    fn delay(&self, channel: Channel, words: Wording) -> Result<Option<u16>, Problem> {
        match self.row(&channel) {
            (false, _) => Ok(None),
            (true, "") => Ok(Some(0)),
            (true, minutes) => match minutes.parse() {
                Ok(minutes @ ..=LONGEST_DELAY_MINUTES) => Ok(Some(minutes)),
                _ => Err(Problem::at(channel.name(), words.bad_delay(LONGEST_DELAY_MINUTES))),
            },
        }
    }

    fn quiet_hours(&self, words: Wording) -> Result<Option<QuietHours>, Problem> {
        let (from, to) = (self.quiet_from.trim(), self.quiet_to.trim());
        match [from, to].map(|typed| Time::strptime("%H:%M", typed)) {
            [Ok(from), Ok(to)] if from != to => Ok(Some(QuietHours { from, to })),
            _ if from.is_empty() && to.is_empty() => Ok(None),
            [Err(_), _] => Err(Problem::at("quiet_from", words.bad_quiet_hours())),
            _ => Err(Problem::at("quiet_to", words.bad_quiet_hours())),
        }
    }
}

impl From<&Settings> for Form {
    fn from(settings: &Settings) -> Self {
        let mut channels = HashMap::new();
        for channel in Channel::ALL {
            let delay = settings.delays.of(channel);
            let shown = delay.or(Delays::default().of(channel)).unwrap_or_default();
            channels.insert(minutes_field(channel), shown.to_string());
            channels.extend(delay.map(|_| (channel.name().into(), "on".into())));
        }
        let times = settings
            .quiet_hours
            .map(|it| [it.from, it.to].map(|time| time.strftime("%H:%M").to_string()));
        let [quiet_from, quiet_to] = times.unwrap_or_default();
        Self { quiet_from, quiet_to, reminders: settings.reminders.then(|| "on".into()), channels }
    }
}

fn minutes_field(channel: Channel) -> String {
    format!("{}_minutes", channel.name())
}
