//! The time left, on a terminal. Anywhere else it draws nothing.

use std::time::{Duration, SystemTime};

use indicatif::{ProgressBar, ProgressFinish, ProgressState, ProgressStyle};

pub(crate) struct Countdown(ProgressBar);

impl Countdown {
    pub(crate) fn start(left: Duration, hint: &str) -> Self {
        // An `Instant` would stand still while the computer sleeps.
        let deadline = SystemTime::now() + left;
        let time_left = move |_: &ProgressState, line: &mut dyn std::fmt::Write| {
            let seconds = deadline.duration_since(SystemTime::now()).unwrap_or_default().as_secs();
            _ = write!(line, "{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
        };
        let style =
            ProgressStyle::with_template("{spinner} Waiting for the answer, {left} left. {msg}");
        let style = style.expect("the template is valid").with_key("left", time_left);
        let line =
            ProgressBar::new_spinner().with_style(style).with_finish(ProgressFinish::AndClear);
        line.set_message(hint.to_owned());
        line.enable_steady_tick(Duration::from_millis(200));
        Self(line)
    }

    pub(crate) fn say(&self, news: &str) {
        self.0.suspend(|| eprintln!("{news}"));
    }
}
