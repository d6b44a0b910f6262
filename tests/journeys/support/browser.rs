//! A browser that runs no script.

use askback_core::access::random_text;
use reqwest::header::HeaderMap;
use reqwest::redirect::Policy;
use reqwest::{Client, RequestBuilder, Url};
use scraper::{Html, Selector};

#[derive(Clone)]
pub(crate) struct Browser {
    pub(crate) http: Client,
}

pub(crate) struct Page {
    browser: Browser,
    pub(crate) url: Url,
    pub(crate) status: u16,
    pub(crate) headers: HeaderMap,
    pub(crate) html: String,
}

impl Browser {
    pub(crate) fn new() -> Self {
        // It stops at a client's callback, which may name any host.
        let within_the_product = Policy::custom(|next| {
            let is_ours = [
                "/a/",
                "/consent/",
                "/sign-in",
                "/inbox",
                "/notices",
                "/settings",
                "/feedback",
                "/teams",
                "/webhooks",
            ]
            .iter()
            .any(|it| next.url().path().starts_with(it));
            if is_ours && matches!(next.url().host_str(), Some("127.0.0.1" | "localhost")) {
                next.follow()
            } else {
                next.stop()
            }
        });
        // A connection that is kept open would outlive a restart.
        let http = Client::builder().no_proxy().pool_max_idle_per_host(0).cookie_store(true);
        // Nothing here speaks TLS, and loading the system's certificates is slow.
        Self { http: http.tls_certs_only([]).redirect(within_the_product).build().unwrap() }
    }

    pub(crate) async fn open(&self, url: &str) -> Page {
        self.load(self.http.get(url)).await
    }

    pub(crate) async fn post(&self, url: &str, fields: &[(&str, &str)]) -> Page {
        self.load(self.http.post(url).form(fields)).await
    }

    pub(crate) async fn load(&self, request: RequestBuilder) -> Page {
        let response = request.send().await.unwrap();
        Page {
            browser: self.clone(),
            url: response.url().clone(),
            status: response.status().as_u16(),
            headers: response.headers().clone(),
            html: response.text().await.unwrap(),
        }
    }
}

impl Page {
    pub(crate) fn texts(&self, selector: &str) -> Vec<String> {
        texts(&self.html, selector)
    }

    pub(crate) fn text(&self) -> String {
        self.texts("main").concat()
    }

    /// The status of the question that the page shows.
    pub(crate) fn shows(&self) -> String {
        attributes(&self.html, "main", "data-status").concat()
    }

    pub(crate) fn attributes(&self, selector: &str, name: &str) -> Vec<String> {
        attributes(&self.html, selector, name)
    }

    pub(crate) fn asks_to_sign_in(&self) -> bool {
        self.url.path() == "/sign-in"
            || (self.status == 403 && self.texts("a.primary") == ["Sign in"])
    }

    pub(crate) fn alert(&self) -> String {
        self.texts("[role=alert]").concat()
    }

    pub(crate) async fn follow(&self, label: &str) -> Self {
        let place =
            self.texts("a").iter().position(|text| text == label).expect("a link with that label");
        self.browser
            .open(self.url.join(&self.attributes("a", "href")[place]).unwrap().as_str())
            .await
    }

    pub(crate) async fn send_code_to(&self, email: &str) -> Self {
        self.submit(&self.texts("button")[0], &[("email", email)]).await
    }

    pub(crate) async fn press(&self, label: &str) -> Self {
        self.submit(label, &[]).await
    }

    /// For a label that stands in several parts of the page.
    pub(crate) async fn press_in(&self, part: &str, label: &str) -> Self {
        let anew = [("once", &*random_text())];
        self.browser
            .load(self.form(&format!("{part} form"), label, &anew).expect("such a button"))
            .await
    }

    /// Submits the form that has this button, with these fields typed in, as from a tab of its own.
    pub(crate) async fn submit(&self, label: &str, typed: &[(&str, &str)]) -> Self {
        self.submit_as_it_is(label, &[typed, &[("once", &random_text())]].concat()).await
    }

    /// Gives the page of the second click, which is the one that a browser shows.
    pub(crate) async fn double_click(&self, label: &str, typed: &[(&str, &str)]) -> Self {
        tokio::join!(self.submit_as_it_is(label, typed), self.submit_as_it_is(label, typed)).1
    }

    pub(crate) async fn reload(&self) -> Self {
        self.browser.open(self.url.as_str()).await
    }

    /// The id, or else the name, of each field that is marked as wrong.
    pub(crate) fn marked(&self) -> Vec<String> {
        [
            self.attributes("[aria-invalid]", "id"),
            self.attributes("[aria-invalid]:not([id])", "name"),
        ]
        .concat()
    }

    pub(crate) async fn submit_as_it_is(&self, label: &str, typed: &[(&str, &str)]) -> Self {
        let request = self
            .form("form", label, typed)
            .unwrap_or_else(|| panic!("no {label:?} in {}", self.text()));
        self.browser.load(request).await
    }

    fn form(&self, forms: &str, label: &str, typed: &[(&str, &str)]) -> Option<RequestBuilder> {
        let document = Html::parse_document(&self.html);
        let (form, button) = document.select(&selector(forms)).find_map(|form| {
            let button = form
                .select(&selector("button"))
                .find(|it| it.text().collect::<String>() == label)?;
            Some((form, button))
        })?;
        let inputs = selector("input:not([type=checkbox]), input[checked]");
        let filled = (form.select(&inputs).chain([button]))
            .filter_map(|field| field.attr("name").zip(field.attr("value")))
            .filter(|(name, _)| typed.iter().all(|(other, _)| other != name));
        let fields: Vec<_> = filled.chain(typed.iter().copied()).collect();
        let action = self.url.join(form.attr("action").unwrap_or_default()).unwrap();
        Some(self.browser.http.post(action).form(&fields))
    }
}

pub(super) fn texts(html: &str, css: &str) -> Vec<String> {
    Html::parse_document(html)
        .select(&selector(css))
        .map(|element| element.text().collect())
        .collect()
}

pub(super) fn attributes(html: &str, css: &str, name: &str) -> Vec<String> {
    let document = Html::parse_document(html);
    document
        .select(&selector(css))
        .filter_map(|element| element.attr(name).map(String::from))
        .collect()
}

fn selector(css: &str) -> Selector {
    Selector::parse(css).unwrap()
}
