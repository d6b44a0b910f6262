//! Notices in the inbox and the download, and their erasure.

use serde_json::{Value, json};

use crate::support::{A, App, assert_fields, assert_says};

#[tokio::test]
async fn the_inbox_pages_through_a_persons_and_their_teams_together() {
    let app = App::for_teams(|_| {}).await;
    let crew = app.team(&[]).await;
    let of_the_team = crew.agent(&[]).await;
    let inbox = crew.admin.open(&app.web("/inbox")).await;
    assert!(!inbox.text().contains("Notices"));
    for n in 0..45 {
        if n % 9 < 2 { &of_the_team } else { &app.agent }.notify(json!({"message": n})).await;
        app.pass(1);
    }
    let mut page = inbox.reload().await;
    assert_says(page.text(), "No question is waiting.");
    let mut pages = vec![page.texts(".told strong")];
    while page.text().contains("Older notices") {
        page = page.follow("Older notices").await;
        pages.push(page.texts(".told strong"));
    }
    assert_eq!(Vec::from_iter(pages.iter().map(Vec::len)), [3, 20, 20, 2]);
    assert_eq!(pages.concat(), Vec::from_iter((0..45).rev().map(|n| n.to_string())));
}

#[tokio::test]
async fn its_page_is_its_persons_alone() {
    let app = App::for_teams(|_| {}).await;
    app.agent.notify(json!({"message": "Done", "context": "4 <i>files</i>"})).await;
    let signing_in = app.last_mail().await.open("See it in the inbox").await;
    let page = app.enter_code(&signing_in.send_code_to("owner@example.com").await).await;
    assert_eq!(page.texts(".well"), ["4 <i>files</i>"]);
    assert_says(page.text(), "Email: sent on 4 Mar 2030");
    assert_eq!(page.texts("main button").len(), 0);
    assert_eq!(app.signed_in(A).await.open(page.url.as_str()).await.status, 404);
}

#[tokio::test]
async fn the_download_has_every_notice_after_the_questions() {
    let app = App::start().await;
    let owner = app.owner().await;
    app.agent.ask("Pay?").await;
    for n in 0..70 {
        app.agent.notify(json!({"message": n, "context": "🦀".repeat(10_000)})).await;
        app.pass(1);
    }
    let download = async |path: &str| -> Value {
        serde_json::from_str(&owner.open(&app.web(path)).await.html).unwrap()
    };
    let first = download("/settings/export").await;
    let second = download(first["continued_at"].as_str().unwrap()).await;
    assert_eq!(first["questions"][0]["question"], "Pay?");
    assert_fields!(second, {"questions": [], "continued_at": null});
    assert_fields!(first["notices"][0], {"context": "🦀".repeat(10_000), "status": null});
    let notices = [&first, &second].into_iter().flat_map(|it| it["notices"].as_array().unwrap());
    let messages = Vec::from_iter(notices.map(|it| it["message"].clone()));
    assert_eq!(messages, Vec::from_iter((0..70).rev().map(|n| n.to_string())));
}

#[tokio::test]
async fn they_are_erased_with_the_account() {
    let app = App::start().await;
    let (store, mut notices) = (&app.local.data.store, Vec::new());
    for n in 0..30 {
        let told = app.agent.notify(json!({"message": n, "context": "Private"})).await;
        let id = told["id"].as_str().unwrap().parse().unwrap();
        notices.push(store.notice(id).await.unwrap().unwrap());
    }
    let confirm = app.owner().await.open(&app.web("/settings/delete")).await;
    confirm.submit("Delete for good", &[("email", "owner@example.com")]).await;
    app.after(120).await;
    for notice in notices {
        assert_eq!(store.notice(notice.notice_id()).await.unwrap(), None);
        assert_eq!(store.delivery(notice.id, 0).await.unwrap(), None);
        assert!(store.context(&notice).await.is_err());
    }
}
