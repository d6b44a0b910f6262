//! How a notice reaches its person.

use serde_json::json;

use super::{DAY, done};
use crate::support::{App, Fault, OWNER, Slack, Telegram, assert_says};

#[tokio::test]
async fn it_follows_the_order_and_quiet_hours() {
    let (app, telegram, channels) = App::with_every_channel().await;
    let texts = app.texts().await.len();
    app.agent.notify(done()).await;
    app.after(599).await;
    assert_says(&telegram.last()["text"], "lets you know\\n> The backup is done.");
    assert_eq!(Telegram::buttons(&telegram.last()).len(), 0);
    assert_eq!(app.texts().await.len(), texts);
    app.after(1).await;
    assert!(app.last_text().await.ends_with(": \"The backup is done.\"\nNo reply needed."));

    channels.submit("Save", &[("quiet_from", "08:00"), ("quiet_to", "12:00")]).await;
    app.agent.notify(json!({"message": "Quietly"})).await;
    app.after(3600).await;
    assert_eq!(telegram.last()["silent"], true);
    assert_eq!(app.texts().await.len(), texts + 1);
    app.after(2 * 3600).await;
    assert_says(app.last_text().await, "Quietly");

    app.wire.take();
    app.after(3 * DAY).await;
    assert_eq!(app.wire.count("* QUESTION#"), 0, "nothing is left to do");
}

#[tokio::test]
async fn a_long_one_arrives_whole_or_with_a_link_to_the_whole() {
    let (app, telegram, _) = App::with_every_channel().await;
    let before = telegram.messages().len();
    let told =
        app.agent.notify(json!({"message": "🦀".repeat(300), "context": "é".repeat(10_000)})).await;
    app.after(600).await;
    let parts = telegram.messages().split_off(before);
    assert_eq!(json!(parts).to_string().matches('é').count(), 10_000);
    assert_says(app.last_text().await, " [...]\nNo reply needed. Read it all: ");
    assert!(app.last_text().await.ends_with(told["id"].as_str().unwrap()));
}

#[tokio::test]
async fn slack_shows_it_as_plain_text_and_never_edits_it() {
    let (app, slack) = App::with_slack().await;
    app.agent.notify(json!({"message": "<!channel> done", "context": "4 files"})).await;
    app.after(1).await;
    let message = slack.message_in(OWNER);
    assert_says(&message["text"], "lets you know &lt;!channel&gt; done");
    assert_says(&message["blocks"], "4 files");
    assert_eq!(Slack::buttons(&message).len(), 0);

    app.agent.notify(json!({"message": "Long", "context": "x".repeat(10_000)})).await;
    app.after(3 * DAY).await;
    assert_says(slack.message_in(OWNER), "|Read it all in the inbox>");
    assert_eq!(slack.calls("chat.update").len(), 0);
}

#[tokio::test]
async fn it_falls_back_is_retried_and_gives_up_after_two_days() {
    let (app, telegram, channels) = App::with_every_channel().await;
    let channels = channels.submit("Save", &[("email", ""), ("sms", "")]).await;
    telegram.refuse(9, "sendMessage", 403, "Forbidden: bot was blocked by the user");
    app.wire.fail_times(3, "SendEmail", Fault::DOWN);
    app.agent.notify(done()).await;
    for _ in 0..3 {
        app.after(120).await;
    }
    assert_eq!(app.last_mail().await.subject, "The backup is done.");

    app.wire.fail("SendEmail", Fault::DOWN);
    app.agent.notify(json!({"message": "Lost"})).await;
    app.after(2 * DAY).await;
    app.wire.mend();
    let latest = channels.follow("Inbox").await.attributes(".told", "href").remove(0);
    let page = app.owner().await.open(&app.web(&latest)).await;
    assert_says(page.text(), "Email: failed (the notice could not be sent in time");
}
