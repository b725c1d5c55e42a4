//! `-v` and `--time-passes`. Both come from the `tracing` span in which each step runs.

use std::cell::RefCell;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use llvm::OrderedMap;
use tracing::field::Field;
use tracing::span::{Attributes, Id};
use tracing::subscriber::{DefaultGuard, NoSubscriber};
use tracing::{Dispatch, Subscriber};
use tracing_subscriber::fmt::format::FmtSpan;
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use tracing_subscriber::registry::LookupSpan;
use tracing_subscriber::util::SubscriberInitExt;

use super::report;

thread_local! {
    /// The time of each step since the last report.
    static TIMES: RefCell<OrderedMap<String, Duration>> = RefCell::default();
}

/// Lasts as long as the guard, on this thread. With neither option there is no subscriber, and a
/// span costs nothing.
pub fn subscribe(logs: bool, times: bool) -> Option<DefaultGuard> {
    if !logs && !times {
        return None;
    }
    // While there is only one subscriber, a thread without it can turn a span off for all threads.
    static SECOND: OnceLock<Dispatch> = OnceLock::new();
    SECOND.get_or_init(|| Dispatch::new(NoSubscriber::new()));
    let logger = tracing_subscriber::fmt::layer()
        .with_target(false)
        .with_span_events(FmtSpan::CLOSE)
        .with_writer(|| report::Printer);
    let subscriber = tracing_subscriber::registry().with(logs.then_some(logger));
    Some(subscriber.with(times.then_some(Timer)).set_default())
}

/// Prints the times since the last report, if any were taken.
pub fn print_report() {
    let times = TIMES.take();
    if times.is_empty() {
        return;
    }
    let total: Duration = times.values().sum();
    let row = |name: &str, time: Duration| {
        let share = 100.0 * time.div_duration_f64(total);
        format!("{:>10.3} ms {share:>5.1}%  {name}\n", 1000.0 * time.as_secs_f64())
    };
    let rows: String = times.iter().map(|(name, time)| row(name, *time)).collect();
    report::print(&format!("Pass execution timing report\n{rows}{}", row("total", total)));
}

struct Timer;

/// What the timer keeps with an open span.
struct Started {
    step: String,
    at: Instant,
}

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for Timer {
    fn on_new_span(&self, attributes: &Attributes<'_>, id: &Id, context: Context<'_, S>) {
        // A step inside another is counted in the outer one's time.
        let Some(span) = context.span(id).filter(|span| span.parent().is_none()) else { return };
        attributes.record(&mut |_: &Field, name: &dyn std::fmt::Debug| {
            span.extensions_mut().insert(Started { step: format!("{name:?}"), at: Instant::now() });
        });
    }

    fn on_close(&self, id: Id, context: Context<'_, S>) {
        let started = context.span(&id).and_then(|span| span.extensions_mut().remove::<Started>());
        if let Some(Started { step, at }) = started {
            TIMES.with_borrow_mut(|times| *times.entry(step).or_default() += at.elapsed());
        }
    }
}
