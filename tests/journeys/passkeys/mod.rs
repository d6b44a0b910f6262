//! Passkeys: adding, naming and removing them, and signing in with one.

mod decisions;
mod factors;

use serde_json::Value;

use crate::support::{A, App, Authenticator, Browser, assert_fields, assert_says};

#[tokio::test]
async fn someone_with_no_passkey_meets_no_script_and_no_new_button() {
    let app = App::start().await;
    let (sign_in, owner) = (Browser::new().open(&app.web("/sign-in")).await, app.owner().await);
    for page in [sign_in, owner.open(&app.web("/settings/channels")).await] {
        assert!(!page.text().contains("asskey"), "{}", page.text());
    }
    let at_an_address = app.passkeys_page(&owner).await;
    assert_says(at_an_address.text(), "--host localhost");
    assert!(at_an_address.texts("script").is_empty());
    assert!(!at_an_address.headers["content-security-policy"].to_str().unwrap().contains("script"));
}

#[tokio::test]
async fn passkeys_are_added_named_used_exported_and_removed() {
    let app = App::for_passkeys().await;
    let owner = app.owner().await;
    let (laptop, phone) =
        (app.add_passkey(&owner, "<b>Laptop").await, app.add_passkey(&owner, "Phone").await);
    app.pass(60);
    let by_phone = phone.sign(&app.sign_in_page().await).await;
    assert_eq!(by_phone.url.path(), "/inbox");

    let page = app.passkeys_page(&owner).await;
    assert_eq!(page.texts(".passkey h2"), ["<b>Laptop", "Phone"]);
    assert_says(page.texts(".passkey")[0].as_str(), "Not used yet.");
    assert_says(page.texts(".passkey")[1].as_str(), "Last used on 4 Mar 2030 at 09:01");
    assert_eq!(page.submit("Rename", &[("name", " ")]).await.marked().len(), 1);
    let page = page.submit("Rename", &[("name", " Work ")]).await;
    assert_eq!(page.texts(".passkey h2"), ["Work", "Phone"]);
    let export: Value =
        serde_json::from_str(&owner.open(&app.web("/settings/export")).await.html).unwrap();
    assert_fields!(export["passkeys"][1], {"name": "Phone", "last_used_at": "2030-03-04T09:01:00Z", "credential": null});

    let remove = app.web(&page.attributes("[formaction]", "formaction")[1]);
    assert_eq!(owner.post(&remove, &[]).await.texts(".passkey h2"), ["Work"]);
    assert!(by_phone.reload().await.asks_to_sign_in());
    assert_says(phone.sign(&app.sign_in_page().await).await.alert(), "not accepted");
    assert_eq!(laptop.sign(&app.sign_in_page().await).await.url.path(), "/inbox");
}

#[tokio::test]
async fn a_sign_in_takes_no_replayed_late_foreign_or_unverified_response() {
    let app = App::for_passkeys().await;
    let mut own = app.add_passkey(&app.owner().await, "Phone").await;
    let mut other = app.add_passkey(&app.signed_in(A).await, "Phone").await;
    let refused = |page: crate::support::Page| assert_says(page.alert(), "not accepted");

    let page = app.sign_in_page().await;
    let assertion = [("credential", &*own.assertion(&page))];
    refused(app.sign_in_page().await.submit("Use my passkey", &assertion).await);
    assert_eq!(page.double_click("Use my passkey", &assertion).await.url.path(), "/inbox");
    refused(page.submit("Use my passkey", &assertion).await);

    let page = app.sign_in_page().await;
    assert_says(page.press("Use my passkey").await.alert(), "cannot use passkeys");
    other.user = own.user.clone();
    refused(other.sign(&page).await);
    own.verifies_its_user = false;
    refused(own.sign(&page).await);
    own.verifies_its_user = true;
    app.pass(600);
    refused(own.sign(&page).await);
}

#[tokio::test]
async fn an_enrolment_counts_once_for_its_own_person_and_a_refusal_keeps_the_name() {
    let app = App::for_passkeys().await;
    let (owner, other) = (app.owner().await, app.signed_in(A).await);
    let page = app.passkeys_page(&owner).await;
    let credential = Authenticator::new(&page).registration(&page);
    let ceremony = page.attributes("[name=ceremony]", "value").concat();
    let fields = [("name", "Phone"), ("credential", &credential), ("ceremony", &ceremony)];

    let refused = app.passkeys_page(&other).await.submit("Add a passkey", &fields).await;
    assert_says(refused.alert(), "not accepted");
    assert_eq!(refused.attributes("#name", "value"), ["Phone"]);
    assert_eq!(page.double_click("Add a passkey", &fields).await.texts(".passkey").len(), 1);
    assert_says(page.submit("Add a passkey", &fields).await.alert(), "not accepted");

    for _ in 1..10 {
        app.add_passkey(&owner, "Another").await;
    }
    assert_says(page.submit("Add a passkey", &fields).await.alert(), "you have 10 passkeys");
}
