//! Waiting for an outcome. A held call pays for a server instance throughout, so the wait holds
//! once, and then looks briefly and less and less often.

use std::time::Duration;

use anyhow::Result;
use askback_core::asking::{Status, pause_between_looks};
use tokio::time::{Instant, sleep};

use crate::asked::Asked;
use crate::client::Client;
use crate::countdown::Countdown;

/// The server's longest wait.
const HOLD: Duration = Duration::from_secs(45);
const SECOND: Duration = Duration::from_secs(1);

/// Gives the question once it has closed. `hint` follows the time left, on a terminal.
pub(crate) async fn outcome(client: &Client, mut asked: Asked, hint: &str) -> Result<Asked> {
    let (start, countdown) = (Instant::now(), Countdown::start(asked.time_left(), hint));
    let (mut warned, mut progress) = (false, None);
    let mut waited = Duration::ZERO;
    while asked.status == Status::Pending {
        if let Some(error) = asked.delivery_error.as_ref().filter(|_| !warned) {
            countdown.say(&format!("The question is open, but could not be sent: {error}"));
            warned = true;
        }
        if asked.progress() != progress {
            progress = asked.progress().inspect(|news| countdown.say(news));
        }
        let Step { pause, hold } = Step::next(&asked, waited);
        sleep(pause).await;
        asked = client.wait(&asked, hold).await?;
        waited = start.elapsed();
    }
    Ok(asked)
}

/// A pause, and then a call that the server may hold.
#[derive(Debug)]
struct Step {
    pause: Duration,
    hold: Duration,
}

impl Step {
    /// A hold that ended early, with news or for want of room, goes on for the rest of its time.
    fn next(pending: &Asked, waited: Duration) -> Self {
        let pause = match waited + SECOND <= HOLD {
            true => pending.retry_after(),
            false => pause_between_looks(pending.age()),
        };
        // The time left is rounded down, so the question has expired a second after it.
        let pause = pause.min(pending.time_left() + SECOND);
        Self { pause, hold: HOLD.saturating_sub(waited + pause) }
    }
}

#[cfg(test)]
mod tests {
    use askback_core::id::QuestionId;
    use serde_json::json;

    use super::*;

    /// The pause and the hold for a question of one hour. All are in seconds.
    fn step(waited: u64, age: u64, retry_after: Option<u64>) -> (u64, u64) {
        let pending = json!({
            "id": QuestionId::random(),
            "status": "pending",
            "created_at": "2027-01-04T09:00:00Z",
            "expires_at": "2027-01-04T10:00:00Z",
            "seconds_left": 3600 - age,
            "retry_after_seconds": retry_after,
        });
        let step = Step::next(&Asked::read(pending).unwrap(), Duration::from_secs(waited));
        (step.pause.as_secs(), step.hold.as_secs())
    }

    #[test]
    fn only_the_first_45_seconds_are_held() {
        assert_eq!(step(0, 0, None), (0, 45));
        assert_eq!(step(0, 1800, None), (0, 45));
        assert_eq!(step(10, 10, None), (0, 35));
        assert_eq!(step(10, 10, Some(5)), (5, 30));
        assert_eq!(step(45, 45, None), (2, 0));
    }

    #[test]
    fn pauses_follow_the_questions_age_and_end_at_its_deadline() {
        assert_eq!(step(100, 100, None), (5, 0));
        assert_eq!(step(100, 1800, None), (14, 0));
        assert_eq!(step(3597, 3597, None), (4, 0));
        assert_eq!(step(3600, 3600, None), (1, 0));
    }
}
