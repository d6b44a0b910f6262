//! A press on a button, or a dialog that was sent.

use askback_core::access::{Digest, Proof};
use askback_core::asking::{Button, Comment, Missing, Said};
use askback_core::id::QuestionId;
use askback_core::people::{Channel, Language};
use askback_store::{Error, Result, repeat_while_outdated};
use askback_views::Wording;
use serde_json::{Value, json};

use super::api::{SlackApp, User};
use super::blocks::section;
use super::dialog::{self, Refusal};
use super::message::{MORE, arguments, escaped, fits};
use crate::length::cut;
use crate::{Answered, Answering, Services};

/// For someone whom we do not know.
const ENGLISH: Wording = Wording(Language::English);
const REPLY_LIMIT: usize = 3_000;

pub(super) struct Press {
    user: String,
    channel: String,
    question: QuestionId,
    kind: Kind,
    /// The same for a request that Slack repeats.
    digest: Digest,
}

enum Kind {
    Button(Button),
    OpenDialog { trigger: String },
    Dialog(dialog::Sent),
}

/// What the person alone is told.
pub(super) enum Reply {
    /// The message itself will show that it counted.
    Nothing,
    Receipt(String),
    Refusal(Refusal),
}

fn refuse(text: String) -> Reply {
    Reply::Refusal(text.into())
}

impl Press {
    /// `None` for anything that askback did not put in Slack.
    pub(super) fn parse(body: &[u8]) -> Option<Self> {
        let (_, payload) = url::form_urlencoded::parse(body).find(|(name, _)| name == "payload")?;
        let payload: Value = serde_json::from_str(&payload).ok()?;
        let text = |pointer| payload.pointer(pointer)?.as_str();
        let (question, channel, kind) = match text("/type")? {
            "block_actions" => {
                let kind = match text("/actions/0/action_id")? {
                    MORE => Kind::OpenDialog { trigger: text("/trigger_id")?.into() },
                    option => Kind::Button(Button::Option(option.parse().ok()?)),
                };
                (
                    text("/actions/0/value")?,
                    text("/channel/id").or(text("/container/channel_id")).unwrap_or_default(),
                    kind,
                )
            }
            "view_submission" => {
                let mut kept = text("/view/private_metadata")?.split(' ');
                let (question, channel) = kept.next().zip(kept.next())?;
                let values = payload["view"]["state"]["values"].clone();
                let began_with = kept.next().map(String::from);
                (question, channel, Kind::Dialog(dialog::Sent { values, began_with }))
            }
            _ => return None,
        };
        let (user, channel) = (text("/user/id")?.into(), channel.into());
        Some(Self {
            user,
            channel,
            question: question.parse().ok()?,
            kind,
            digest: Digest::of(body),
        })
    }

    pub(super) fn is_from_a_dialog(&self) -> bool {
        matches!(self.kind, Kind::Dialog(_))
    }

    /// A fault is told too, since Slack does not send a press again.
    pub(super) async fn handle(&self, services: Services<'_>, app: &SlackApp) -> Reply {
        let user = match app.user_called(&self.user).await {
            Ok(Some(user)) => user,
            Ok(None) => return refuse(ENGLISH.not_of_this_workspace()),
            Err(error) => {
                tracing::warn!(event = "presser_unknown", question = %self.question, %error);
                return refuse(ENGLISH.not_saved());
            }
        };
        let attempt = || Box::pin(self.decide(services, app, &user));
        let decided =
            repeat_while_outdated(attempt, |it| it.as_ref().is_err_and(Error::is_outdated)).await;
        decided.unwrap_or_else(|error| {
            tracing::error!(event = "answer_fault", question = %self.question, %error);
            refuse(ENGLISH.not_saved())
        })
    }

    /// Once, however often the request comes. A refused dialog has closed by now, so what was typed is given back.
    pub(super) async fn tell_privately(
        &self,
        services: Services<'_>,
        app: &SlackApp,
        reply: Reply,
    ) {
        let typed = match (&self.kind, &reply) {
            (Kind::Dialog(sent), Reply::Refusal(_)) => sent.typed(),
            _ => String::new(),
        };
        let (Reply::Receipt(text) | Reply::Refusal(Refusal { text, .. })) = reply else { return };
        if let Ok(false) = services.store.is_first_sight(format!("slack {}", self.digest)).await {
            return;
        }
        let text = cut(format!("{text}\n{typed}").trim_end(), REPLY_LIMIT);
        let mut message = arguments(&escaped(&text), Some(vec![section(&text)]));
        (message["channel"], message["user"]) = (json!(self.channel), json!(self.user));
        if let Err(error) = app.call("chat.postEphemeral", &message).await {
            tracing::warn!(event = "reply_not_sent", %error);
        }
    }

    async fn decide(&self, services: Services<'_>, app: &SlackApp, user: &User) -> Result<Reply> {
        let mut answering = match self.open(services, user).await? {
            Ok(answering) => answering,
            Err(words) => return Ok(refuse(words.not_yours_in_slack())),
        };
        let words = answering.reader.words;
        let said = match &self.kind {
            Kind::Button(button) => Said::new(*button, Comment::Drafted),
            Kind::Dialog(sent) => match sent.said(&answering) {
                Ok(said) => said,
                Err(problem) => return Ok(Reply::Refusal(problem)),
            },
            Kind::OpenDialog { trigger } if answering.is_awaited() => {
                let view =
                    json!({"trigger_id": trigger, "view": dialog::view(&answering, &self.channel)});
                return Ok(app.call("views.open", &view).await.map_or_else(
                    |error| {
                        tracing::warn!(event = "dialog_not_opened", %error);
                        refuse(words.dialog_not_opened())
                    },
                    |_| Reply::Nothing,
                ));
            }
            // It changes nothing, and gets the reason why they are not awaited.
            Kind::OpenDialog { .. } => Said::new(Button::Unknown, Comment::Drafted),
        };
        let answered = answering.answer(said).await?;
        let (reader, context) = (&answering.reader, answering.context.as_ref());
        Ok(match answered {
            Answered::Counted(outcome) if reader.stops_a_gate(&outcome, context) => {
                Reply::Receipt(reader.result(&outcome, context))
            }
            Answered::Counted(_) => Reply::Nothing,
            Answered::Voted => Reply::Receipt(answering.vote_receipt()),
            Answered::TooLate(outcome) => {
                refuse(words.already_closed(reader.result(&outcome, context)))
            }
            Answered::Lacks(missing) if answering.is_awaited() => refuse(match missing {
                Missing::Choice => words.choice_needed(),
                Missing::Comment => words.comment_needed(),
                Missing::Values => words.values_needed(),
                Missing::Passkey => words.answer_on_its_page(),
            }),
            Answered::Lacks(_) | Answered::NotAwaited => refuse(answering.why_not_awaited()),
        })
    }

    /// The question, if Slack has shown it whole and this user may see it. If not, their language.
    async fn open(
        &self,
        services: Services<'_>,
        user: &User,
    ) -> Result<Result<Answering, Wording>> {
        let store = services.store;
        let (person, question) = tokio::try_join!(
            store.person_by_email(&user.email),
            store.stored_question(self.question)
        )?;
        let words = person.as_ref().map_or(ENGLISH, |person| Wording(person.settings.language));
        let proof = Proof::Message { channel: Channel::Slack, sent_at: store.now(), from: None };
        let who = person.and_then(|person| services.members.trust(person, proof));
        let question = question
            .filter(|it| it.quorum.is_some() || it.deliveries_on(Channel::Slack).next().is_some());
        let Some((who, question)) = who.zip(question) else { return Ok(Err(words)) };
        Ok(services
            .open(question, &who)
            .await?
            .filter(|answering| fits(answering.shown()))
            .ok_or(words))
    }
}
