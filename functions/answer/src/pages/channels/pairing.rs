//! Pairing Telegram, by a link or its QR code.

use askama::Template;
use askback_channels::Channels;
use askback_channels::telegram::{Bot, BotError};
use askback_core::origin::Origin;
use askback_core::people::Channel;
use askback_core::people::Person;
use askback_views::Wording;
use axum::http::HeaderMap;
use axum::response::{IntoResponse, Response};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use qrcode::QrCode;
use qrcode::render::svg;

use super::{Member, refuse, saved};
use crate::Web;
use crate::http::{PageError, WithWeb};

#[derive(Template)]
#[template(path = "channels/pairing.html")]
struct Pairing {
    words: Wording,
    url: String,
}

pub(super) async fn start(
    web: WithWeb,
    Member(me): Member,
    headers: HeaderMap,
) -> Result<Response, PageError> {
    let words = me.words();
    let Some(bot) = &web.channels.bot else {
        return refuse(&web, &me, words.not_on_this_server()).await;
    };
    me.must_be_confirmed(&web.store).await?;
    let token = web.store.start_pairing(me.person()).await?;
    // Local mode polls, and must have no webhook.
    let public = askback_lambda::function_origin(&headers);
    let url = async {
        match public {
            Some(origin) if !register_webhook(&web, bot, &origin).await? => Ok(None),
            _ => bot.pairing_url(&token).await.map(Some),
        }
    };
    match url.await {
        Ok(Some(url)) => Ok(me.page(words.pair_telegram(), Pairing { words, url }).into_response()),
        Ok(None) => refuse(&web, &me, words.bot_is_taken()).await,
        Err(error) => {
            refuse(&web, &me, words.channel_fault(words.reason(&error.to_string()))).await
        }
    }
}

/// False when the bot has another server's webhook, which is left alone.
async fn register_webhook(web: &Web, bot: &Bot, origin: &Origin) -> Result<bool, BotError> {
    let url = format!("{origin}{}", Channels::path_of(Channel::Telegram));
    if bot.webhook().await?.is_some_and(|present| present != url) {
        return Ok(false);
    }
    bot.set_webhook(&url, &web.services().telegram_webhook_secret()).await.map(|()| true)
}

pub(super) async fn remove(web: WithWeb, Member(me): Member) -> Result<Response, PageError> {
    let (person, after) = (me.person(), Person { telegram: None, ..me.person().clone() });
    me.must_be_confirmed(&web.store).await?;
    if person.is_protected() && !web.finds_a_factor(&me, &after).await? {
        return refuse(&web, &me, me.words().protection_holds_phone()).await;
    }
    if person.telegram.is_some() {
        let store = web.services().announcing(person, &after, me.words().telegram_was_removed());
        store.set_telegram(person, None).await?;
        web.services().tell_the_removed(person, &after).await;
    }
    Ok(saved())
}

impl Pairing {
    fn qr_code(&self) -> Option<String> {
        let svg =
            QrCode::new(&self.url).ok()?.render::<svg::Color<'_>>().module_dimensions(1, 1).build();
        Some(format!("data:image/svg+xml;base64,{}", BASE64_STANDARD.encode(svg)))
    }
}
