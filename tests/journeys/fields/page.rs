//! The form on a question's page.

use askback_core::people::Language;
use serde_json::{Value, json};

use super::{DRAFT, payment, proposed, with};
use crate::support::{App, Browser, OWNER, Page, assert_fields, assert_says};

async fn open(app: &App, arguments: Value) -> (Value, Page) {
    let asked = app.agent.try_ask(arguments).await.unwrap();
    let page = app.page_of(OWNER, &asked).await;
    (asked, page)
}

#[tokio::test]
async fn corrections_reach_the_agent_and_the_record_keeps_the_proposal() {
    let app = App::start().await;
    let (asked, page) = open(&app, payment()).await;
    assert_says(app.last_mail().await.text, "> Amount in euros: 42.9");
    let typed = [
        ("field.amount", "1 040,50"),
        ("field.draft", "\r\n <b>Paid</b>\u{200b} \r\n"),
        ("field.receipt", "false"),
        ("field.copies", "Sales"),
        ("field.copies", "Books"),
    ];
    let closed = page.double_click("Pay", &typed).await;
    assert_eq!((closed.alert(), closed.texts(".value mark").len()), (String::new(), 4));
    assert_says(&closed.texts(".value")[0], "The agent proposed: 42.9");

    let draft = "\n <b>Paid</b>\u{200b} \n";
    let values = json!({"amount": 1040.5, "draft": draft, "receipt": false, "account": "Business", "copies": ["Books", "Sales"]});
    let result = app.agent.look(&asked).await;
    let edited = ["amount", "draft", "receipt", "copies"];
    assert_fields!(result, {"choice": "Pay", "values": values, "edited": edited, "comment": null});
    assert_says(&result["message"], "use `values`, and not what you proposed");

    let owner = app.owner().await;
    assert_says(
        owner.open(&app.web("/inbox")).await.text(),
        "Pay (changed: Amount in euros: 1040.5;",
    );
    let export = owner.open(&app.web("/settings/export")).await.html;
    let kept = &serde_json::from_str::<Value>(&export).unwrap()["questions"][0];
    assert_fields!(kept, {"values": values, "edited": edited});
    assert_eq!(kept["fields"][0], payment()["fields"][0]);
}

#[tokio::test]
async fn an_untouched_field_is_never_edited() {
    let app = App::with(|options| options.owner.language = Some(Language::French)).await;
    let text = "\n a\r\nb\rc\0\u{202e} ";
    let fields = json!([{"name": "rate", "type": "number", "value": 1.234}, {"name": "text", "value": text}]);
    let (asked, page) = open(&app, with(fields)).await;
    assert_eq!(page.attributes("#field-0", "value"), ["1,234"]);
    assert_says(page.text(), "c<U+0000><U+202E>");
    let as_a_browser_sends = page.texts("#field-1").concat().replace('\n', "\r\n");
    page.submit("Oui", &[("field.text", &as_a_browser_sends)]).await;
    assert_fields!(app.agent.look(&asked).await, {"values": {"rate": 1.234, "text": text}, "edited": []});

    let (asked, page) = open(&app, payment()).await;
    page.submit("Pay", &[("field.amount", "42.900000")]).await;
    assert_fields!(app.agent.look(&asked).await, {"values": proposed(), "edited": []});
}

#[tokio::test]
async fn a_wrong_entry_is_marked_and_all_that_was_typed_is_kept() {
    let app = App::start().await;
    let (asked, page) = open(&app, payment()).await;
    let long = "x".repeat(10_001);
    for (name, entry, id, problem) in [
        ("field.amount", "1,234", "field-0", "Write 1234 or 1.2340."),
        ("field.amount", "", "field-0", "Write a number"),
        ("field.draft", &long, "field-1", "10001 characters"),
        ("field.account", "Offshore", "field-3", "Pick from the choices"),
    ] {
        let typed = [(name, entry), ("field.copies", "Legal"), ("comment", "Today")];
        let again = page.submit("Pay", &typed).await;
        assert_eq!((again.status, again.marked()), (422, vec![id.into()]));
        assert_says(again.alert(), problem);
        assert_eq!(again.attributes("[name='field.copies'][checked]", "value"), ["Legal"]);
        assert_eq!(again.texts("#comment"), ["Today"]);
        let held = [again.attributes("#field-0", "value"), again.texts("#field-1")].concat();
        let entry_or = |field, usual| if name == field { entry } else { usual };
        assert_eq!(held, [entry_or("field.amount", "42.9"), entry_or("field.draft", DRAFT)]);
    }
    let again = page.submit("Something else", &[("field.amount", "40")]).await;
    assert_eq!(again.attributes("#field-0", "value"), ["40"]);
    assert_fields!(app.agent.look(&asked).await, {"status": "pending"});
}

#[tokio::test]
async fn what_has_no_proposal_must_be_filled_in_but_not_to_refuse() {
    let app = App::start().await;
    let blank =
        || with(json!([{"name": "day", "type": "select", "choices": ["Monday", "Friday"]}]));
    for (button, typed, result) in [
        ("Yes", "Friday", json!({"values": {"day": "Friday"}, "edited": ["day"]})),
        ("No", "", json!({"choice": "No", "edited": []})),
        ("Dismiss", "", json!({"status": "cancelled", "values": null})),
    ] {
        let (asked, page) = open(&app, blank()).await;
        assert_eq!(page.submit("Yes", &[("field.day", "")]).await.marked(), ["field-0"]);
        page.submit(button, &[("field.day", typed)]).await;
        assert_fields!(app.agent.look(&asked).await, result);
    }
}

#[tokio::test]
async fn a_bare_button_approves_no_values() {
    let app = App::start().await;
    let (asked, page) = open(&app, payment()).await;
    let inbox = app.owner().await.open(&app.web("/inbox")).await;
    assert_eq!(inbox.texts(".waiting button").len(), 0);
    let again = Browser::new().post(page.url.as_str(), &[("choice", "0")]).await;
    assert_says(again.alert(), "Check the values first");
    assert_fields!(app.agent.look(&asked).await, {"status": "pending"});
}

#[tokio::test]
async fn an_edit_is_given_back_when_the_question_or_the_sign_in_has_ended() {
    let app = App::start().await;
    let (asked, by_link) = open(&app, payment()).await;
    let owner = app.owner().await;
    let in_the_inbox = owner.open(&app.web("/inbox")).await.follow("Read it all and answer").await;
    owner.open(&app.web("/settings")).await.press("Sign out").await;
    let signed_out = in_the_inbox.submit("Pay", &[("field.draft", "An hour of work")]).await;
    assert_says(signed_out.text(), "An hour of work");

    app.agent.cancel(&asked).await;
    let late = by_link.submit("Pay", &[("field.draft", "An hour of work")]).await;
    assert_eq!(late.texts("#unsent-values .well"), ["An hour of work"]);
}

#[tokio::test]
async fn an_edit_that_something_else_leaves_behind_is_shown() {
    let app = App::start().await;
    app.agent.try_ask(payment()).await.unwrap();
    let page = app.last_mail().await.open("Pay").await;
    let closed =
        page.submit("Something else", &[("field.amount", "40"), ("comment", "Mine")]).await;
    assert_eq!(closed.texts("#unsent-values .well"), ["40"]);
}
