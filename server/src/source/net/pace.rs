//! When the next request may go to one server.

use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::{Instant, sleep_until};

/// After this many time-outs or requests to wait in a row, a server is left alone. Otherwise a
/// thousand links to one that is down would take hours.
const MOST_STALLS: u32 = 32;

#[derive(Default)]
pub(super) struct Pace {
    /// Lets requests through in the order they came.
    line: tokio::sync::Mutex<()>,
    state: Mutex<PaceState>,
}

#[derive(Default)]
struct PaceState {
    last_start: Option<Instant>,
    paused_until: Option<Instant>,
    crawl_delay: Duration,
    stalls: u32,
}

impl Pace {
    /// Returns false, at once, if the server has been given up on.
    pub async fn wait(&self, interval: Duration) -> bool {
        let _first = self.line.lock().await;
        loop {
            let due = {
                let mut state = self.state.lock();
                let now = Instant::now();
                if state.stalls >= MOST_STALLS {
                    return false;
                }
                let spaced = state.last_start.map(|last| last + interval.max(state.crawl_delay));
                let Some(due) = spaced.max(state.paused_until).filter(|&due| due > now) else {
                    state.last_start = Some(now);
                    return true;
                };
                due
            };
            sleep_until(due).await;
        }
    }

    pub fn set_crawl_delay(&self, delay: Duration) {
        self.state.lock().crawl_delay = delay;
    }

    pub fn stall(&self, pause: Duration) {
        let mut state = self.state.lock();
        state.stalls += 1;
        state.paused_until = state.paused_until.max(Some(Instant::now() + pause));
    }

    pub fn recover(&self) {
        self.state.lock().stalls = 0;
    }
}
