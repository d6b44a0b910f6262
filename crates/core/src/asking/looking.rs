//! How often a program looks for the outcome, once it has stopped holding a call open.

use std::time::Duration;

const SHORTEST_PAUSE: Duration = Duration::from_secs(2);
/// With the look itself, an answer is seen within 15 s.
const LONGEST_PAUSE: Duration = Duration::from_secs(14);

/// `waited` counts from the asking. The longer a person has taken, the less a few more seconds
/// matter, so the pause is a twentieth of that time.
pub fn pause_between_looks(waited: Duration) -> Duration {
    (waited / 20).clamp(SHORTEST_PAUSE, LONGEST_PAUSE)
}

#[cfg(test)]
mod tests {
    use std::iter::successors;

    use super::*;

    #[test]
    fn pauses_grow_from_two_seconds_to_fourteen() {
        let pauses = [0, 100, 200, 280, u64::MAX]
            .map(|seconds| pause_between_looks(Duration::from_secs(seconds)).as_secs());
        assert_eq!(pauses, [2, 5, 10, 14, 14]);
    }

    #[test]
    fn an_hour_takes_fewer_than_280_looks() {
        let after_the_hold = Some(Duration::from_secs(45));
        let looks = successors(after_the_hold, |&it| Some(it + pause_between_looks(it)));
        assert!(looks.take_while(|&it| it < Duration::from_hours(1)).count() < 280);
    }
}
