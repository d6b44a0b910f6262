//! Emailed codes and signed-in browsers.

use askback_core::access::sign_in::{
    CODE_LIFETIME, CODE_TRIES, Challenge, INVITATION_LIFETIME, SIGN_IN_LIFETIME, SignIn,
};
use askback_core::access::{Purpose, Token};
use askback_core::id::PersonId;
use askback_core::people::Person;

use crate::table::{Key, Record, Write, change};
use crate::{Result, Store};

impl Store {
    pub async fn add_challenge(&self, challenge: &Challenge) -> Result<()> {
        self.keep_for(CODE_LIFETIME, challenge).await
    }

    pub async fn challenge(&self, browser: &Token) -> Result<Option<Challenge>> {
        self.get(Key::code(&browser.digest())).await
    }

    /// Counts a try before it is judged, so that parallel guesses get no more. `None` when there
    /// is none left.
    pub async fn try_challenge(&self, browser: &Token) -> Result<Option<Challenge>> {
        let write = Write::update(Key::code(&browser.digest()), "ADD #tries :one")
            .only_if("#tries < :most AND #ttl > :second")
            .bind(":one", 1)
            .bind(":most", CODE_TRIES)
            .at(self.now());
        let written = self.write(write).await?;
        written.item.filter(|_| written.applied).map(Challenge::from_item).transpose()
    }

    /// Trades a challenge that was met for a sign-in. `None` if it has been traded already.
    pub async fn pass_challenge(
        &self,
        challenge: &Challenge,
        person: &Person,
    ) -> Result<Option<Token>> {
        self.trade(challenge.key(), person, challenge.contacts.is_some()).await
    }

    /// The token of a link that signs this person in, once.
    pub async fn invite(&self, person: &Person) -> Result<Token> {
        let invitation = Token::generate(Purpose::Invitation);
        self.keep_for(INVITATION_LIFETIME, &SignIn::new(&invitation, person)).await?;
        Ok(invitation)
    }

    pub async fn accept_invitation(
        &self,
        invitation: &Token,
        person: &Person,
    ) -> Result<Option<Token>> {
        self.trade(Key::sign_in(&invitation.digest()), person, true).await
    }

    /// The person behind a sign-in, an invitation or a pairing.
    pub async fn signed_in(&self, token: &Token) -> Result<Option<Person>> {
        let Some(sign_in) = self.get::<SignIn>(Key::sign_in(&token.digest())).await? else {
            return Ok(None);
        };
        Ok(self.person(sign_in.person).await?.filter(|person| sign_in.still_stands_for(person)))
    }

    /// For a request that will write. The sign-in is read again after the person, or a sign-out
    /// between the two reads would go unseen by both the reads and the write.
    pub async fn still_signed_in(&self, token: &Token) -> Result<Option<Person>> {
        let Some(person) = self.signed_in(token).await? else { return Ok(None) };
        Ok(self.get_item(Key::sign_in(&token.digest())).await?.map(|_| person))
    }

    /// Whether that browser has just shown more than the mailbox.
    pub async fn is_confirmed(&self, token: &Token) -> Result<bool> {
        let sign_in = self.get::<SignIn>(Key::sign_in(&token.digest())).await?;
        Ok(sign_in.is_some_and(|it| it.is_confirmed(self.now())))
    }

    /// It counts as a change to the person, which stops that browser's writes in flight.
    pub async fn sign_out(&self, token: &Token) -> Result<()> {
        let Some(sign_in) = self.get::<SignIn>(Key::sign_in(&token.digest())).await? else {
            return Ok(());
        };
        let counted = change(sign_in.person, "sign_in_epoch = sign_in_epoch");
        self.transact(&[Write::delete(sign_in.key()), counted]).await.map(drop)
    }

    pub async fn sign_out_everywhere(&self, person: PersonId) -> Result<()> {
        let write = change(person, "sign_in_epoch = sign_in_epoch + :step");
        self.write(write).await.map(drop)
    }

    pub async fn drop_challenge(&self, challenge: &Challenge) -> Result<()> {
        self.write(Write::delete(challenge.key())).await.map(drop)
    }

    async fn trade(&self, proof: Key, person: &Person, is_a_factor: bool) -> Result<Option<Token>> {
        self.sign_in_with(vec![Write::delete(proof).if_present()], person, is_a_factor).await
    }

    /// Makes a sign-in, if the conditions of those writes hold.
    pub(crate) async fn sign_in_with(
        &self,
        mut writes: Vec<Write>,
        person: &Person,
        is_confirmed: bool,
    ) -> Result<Option<Token>> {
        let (token, now) = (Token::generate(Purpose::SignIn), self.now());
        let sign_in =
            SignIn { confirmed_at: is_confirmed.then_some(now), ..SignIn::new(&token, person) };
        writes.push(Write::put(sign_in.to_item().kept_until(now + SIGN_IN_LIFETIME)));
        Ok(self.transact(&writes).await?.then_some(token))
    }
}
