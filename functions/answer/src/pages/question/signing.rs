//! The step at which a passkey signs an answer: its question, choice, values and comment.

use askama::Template;
use askback_core::asking::{Edit, Reply, Said};
use askback_core::people::Passkeys;
use askback_views::script_may_run;
use axum::response::{IntoResponse, Response};
use serde_json::json;

use super::{Submission, Visit};
use crate::http::{PageError, Prompt, RelyingParty};

/// For a visitor whose answer would need a passkey.
pub(super) struct Signer {
    pub(super) party: RelyingParty,
    pub(super) passkeys: Passkeys,
}

#[derive(Template)]
#[template(path = "question/signing.html")]
struct SigningPage<'a> {
    visit: &'a Visit,
    sent: &'a Submission,
    reply: &'a Reply,
    /// Absent if they have no passkey that works here.
    prompt: Option<Prompt>,
    problem: Option<String>,
}

impl Visit {
    /// The page that asks for a passkey, unless none is needed or one has just signed.
    pub(super) async fn ask_for_a_passkey(
        &mut self,
        said: &Said,
        sent: &Submission,
    ) -> Result<Option<Response>, PageError> {
        let (Some(reply), Some(Signer { party, passkeys })) =
            (self.to_sign(said.clone()), &self.signer)
        else {
            return Ok(None);
        };
        let purpose = format!("answer {} {} {}", self.question.id, passkeys.person, json!(reply));
        let mut used = passkeys.clone();
        if let Some(ceremony) = party.verify(&purpose, &sent.signed, &mut used)
            && self.answering.count_signature(&used, ceremony).await?
        {
            return Ok(None);
        }

        let words = self.reader.words;
        let prompt =
            party.ask_to_sign(&purpose, Some(passkeys)).filter(|_| passkeys.any_at(&party.origin));
        let problem = (!sent.signed.ceremony.is_empty()).then(|| sent.signed.why_refused(words));
        let (policy, has_problem) = (prompt.as_ref().map(|_| script_may_run()), problem.is_some());
        let main = SigningPage { visit: self, sent, reply: &reply, prompt, problem };
        let page = self.page(words.confirm_your_answer(), main).refusing(has_problem);
        Ok(Some((policy, page).into_response()))
    }
}

impl SigningPage<'_> {
    fn edits(&self) -> &[Edit] {
        self.reply.choice().map_or(&[], |choice| &choice.edits)
    }
}
