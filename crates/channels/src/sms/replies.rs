//! Replies to texts, which reach the answer function from an SNS topic.

use askback_core::asking::Missing;
use std::time::Duration;

use askback_core::access::Trusted;
use askback_core::delivery::sms_reply::{Inbound, Numbered, Unclear};
use askback_core::people::{Contact, Person, Phone, PhoneNumber};
use askback_store::{Allowance, Result};
use askback_views::Wording;
use serde::Deserialize;
use serde_json::Value;

use crate::Services;
use crate::answering::{Answered, until_current};
use crate::email::notice;

/// Enough of an outcome to recognise it, in one or two parts.
const OUTCOME_CHARACTERS: usize = 100;
const TRY_PAUSE: Duration = Duration::from_millis(250);
const TRY_PAUSES: usize = 4;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct IncomingText {
    origination_number: String,
    message_body: String,
    inbound_message_id: String,
}

/// What became of a reply.
enum Verdict {
    Chosen,
    /// With a comment, which the person may not have meant as one.
    Understood(String),
    Unclear(Unclear),
    UnknownCode,
    TooLate(String),
    /// A team's question needs other votes.
    StillOpen(String),
}

impl Services<'_> {
    /// An error makes Lambda try the event again, which repeats nothing that was done.
    pub async fn receive_texts(self, event: Value) -> Result<()> {
        let mut first_fault = Ok(());
        for record in event["Records"].as_array().into_iter().flatten() {
            match record["Sns"]["Message"].as_str().and_then(|json| serde_json::from_str(json).ok())
            {
                Some(sms) => {
                    first_fault = first_fault.and(until_current(|| self.handle_sms(&sms)).await)
                }
                None => tracing::warn!(event = "sms_unreadable"),
            }
        }
        first_fault
    }

    async fn handle_sms(&self, sms: &IncomingText) -> Result<()> {
        let store = self.store;
        let Ok(number) = sms.origination_number.parse::<PhoneNumber>() else { return Ok(()) };
        let Some(who) = self.sender(Contact::Phone(number.clone())).await? else {
            return Ok(());
        };
        let person = who.person();
        let (words, message) =
            (Wording(person.settings.language), format!("sms {}", sms.inbound_message_id));

        let response = match Inbound::read(&sms.message_body) {
            Inbound::OptOut => return self.set_opted_out(&who, true).await,
            Inbound::OptIn => return self.set_opted_out(&who, false).await,
            Inbound::Reaction => return Ok(()),
            Inbound::Other if store.is_locked_out(&number).await? => return Ok(()),
            Inbound::Other => store.is_first_sight(message).await?.then(|| words.sms_help()),
            Inbound::Numbered(reply) => self.try_reply(person, &number, &reply, message).await?,
        };
        match response {
            Some(text) => self.text_back(person, &text).await,
            None => Ok(()),
        }
    }

    /// Takes one of the phone's tries, and gives it back unless this was a new wrong guess.
    async fn try_reply(
        &self,
        person: &Person,
        number: &PhoneNumber,
        reply: &Numbered<'_>,
        message: String,
    ) -> Result<Option<String>> {
        let (store, words) = (self.store, Wording(person.settings.language));
        let Some(tries_left) = self.take_try(number).await? else { return Ok(None) };
        // Closing a question twice is harmless. Counting a miss or texting twice is not.
        let news = async {
            match self.choose(person, number, reply).await? {
                Verdict::Chosen => Ok(None),
                verdict => Ok(store.is_first_sight(message).await?.then_some(verdict)),
            }
        };
        let news: Result<_> = news.await;
        if !matches!(news, Ok(Some(Verdict::UnknownCode))) {
            store.return_try(number).await?;
        }
        Ok(Some(match news? {
            None | Some(Verdict::Chosen) => return Ok(None),
            Some(Verdict::UnknownCode) if tries_left == 0 => {
                store.lock_out(number).await?;
                words.sms_locked_out()
            }
            Some(Verdict::UnknownCode | Verdict::Unclear(Unclear::NotOneOption)) => {
                words.sms_help()
            }
            Some(Verdict::Unclear(Unclear::NeedsComment)) => words.sms_needs_comment(),
            Some(Verdict::Understood(result)) => words.sms_understood(shortened(&result)),
            Some(Verdict::StillOpen(news)) => shortened(&news),
            Some(Verdict::TooLate(outcome)) => words.sms_too_late(shortened(&outcome)),
        }))
    }

    /// The last try may only be lent to another reply, which is about to give it back.
    async fn take_try(&self, number: &PhoneNumber) -> Result<Option<i64>> {
        for _ in 0..TRY_PAUSES {
            if let Some(left) = self.store.take_try(number).await? {
                return Ok(Some(left));
            }
            tokio::time::sleep(TRY_PAUSE).await;
        }
        Ok(None)
    }

    async fn choose(
        &self,
        person: &Person,
        number: &PhoneNumber,
        reply: &Numbered<'_>,
    ) -> Result<Verdict> {
        let (store, unknown) = (self.store, Ok(Verdict::UnknownCode));
        let Some(texted) = store.texted(self.secret, number, reply.code).await? else {
            return unknown;
        };
        let Some(question) = store.stored_question(texted.question).await? else { return unknown };
        // The number may have been someone else's when the code was made, or the text never sent.
        let delivery = question
            .deliveries
            .get(usize::from(texted.number))
            .filter(|it| it.to.person == person.id && !it.has_failed());
        let Some(delivery) = delivery else { return unknown };
        let from = Contact::Phone(number.clone());
        let Some(who) = self.recipient(delivery, Some(from)).await? else { return unknown };
        let Some(mut answering) = self.open(question, &who).await? else { return unknown };
        let said = match reply.said(&answering.question.options) {
            Ok(said) => said,
            Err(unclear) => return Ok(Verdict::Unclear(unclear)),
        };

        let answered = answering.answer(said).await?;
        let (reader, context) = (&answering.reader, answering.context.as_ref());
        Ok(match answered {
            Answered::Counted(outcome) if outcome.remark().is_none() => Verdict::Chosen,
            Answered::Counted(outcome) => Verdict::Understood(reader.result(&outcome, context)),
            Answered::TooLate(outcome) => {
                let chosen = |answer| format!("{} {answer}", reader.chosen());
                Verdict::TooLate(reader.answer(&outcome).map_or(reader.ending(&outcome), chosen))
            }
            Answered::Voted => Verdict::StillOpen(answering.vote_receipt()),
            Answered::NotAwaited => Verdict::StillOpen(answering.why_not_awaited()),
            Answered::Lacks(Missing::Passkey) => {
                Verdict::StillOpen(answering.reader.words.answer_on_its_page())
            }
            Answered::Lacks(_) => Verdict::Unclear(Unclear::NotOneOption),
        })
    }

    /// "Cancel" may have been meant as an answer, and no text can say that it was not taken as one.
    async fn set_opted_out(&self, who: &Trusted, opted_out: bool) -> Result<()> {
        let person = who.person();
        if person.has_opted_out() == opted_out {
            return Ok(());
        }
        let phone = person.phone.clone().map(|phone| Phone { opted_out, ..phone });
        self.store.trusting(who).set_phone(person, phone).await?;
        let words = Wording(person.settings.language);
        let mail = notice(
            words,
            words.sms_is_off(),
            format!("{} {}", words.opted_out(), words.sms_answered_nothing()),
        );
        if opted_out && let Err(error) = self.channels.mailer.send(&person.email, mail).await {
            tracing::warn!(event = "notice_not_sent", %error);
        }
        Ok(())
    }

    async fn text_back(&self, person: &Person, text: &str) -> Result<()> {
        if let Some((texter, number)) = self.channels.texter.as_ref().zip(person.number())
            && self
                .store
                .spend(&Allowance::daily_sms(person, self.limits, self.store.now()))
                .await?
            && let Err(error) = texter.send(number, text).await
        {
            tracing::warn!(event = "help_not_sent", %error);
        }
        Ok(())
    }
}

/// In the SMS alphabet where it can be, since any other character halves what a part holds.
fn shortened(text: &str) -> String {
    let text = text.replace(['“', '”', '«', '»'], "\"").replace('\u{a0}', " ").replace('·', "-");
    let kept: String = text.chars().take(OUTCOME_CHARACTERS).collect();
    if kept.len() < text.len() { format!("{kept} [...]") } else { kept }
}
