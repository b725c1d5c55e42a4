//! Runs steps, and shows what they do.

use std::time::{Duration, Instant};

use anyhow::Result;
use clap::{Args, ValueEnum};
use dxil_passes::diagnostic::{Diagnostic, Outcome};
use dxil_passes::ir::{Module, OrderedMap};
use tracing_subscriber::fmt::format::FmtSpan;

use crate::report;
use crate::steps::{self, Step};

#[derive(Args, Default)]
pub struct WatchOptions {
    /// Print the IR before each pass
    #[arg(long)]
    print_before_all: bool,

    /// Print the IR after each pass
    #[arg(long)]
    print_after_all: bool,

    /// Print the IR before these passes
    #[arg(long, value_name = "PASS,...", value_delimiter = ',')]
    print_before: Vec<String>,

    /// Print the IR after these passes
    #[arg(long, value_name = "PASS,...", value_delimiter = ',')]
    print_after: Vec<String>,

    /// Print the IR, or its difference, after each pass that changes it
    #[arg(long, value_name = "STYLE", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "full")]
    print_changed: Option<ChangeStyle>,

    /// Print the time that each pass takes
    #[arg(long)]
    time_passes: bool,

    /// Run LLVM's verifier after each pass
    #[arg(long)]
    verify_each: bool,

    /// Stop before this pass first runs, and write text
    #[arg(long, value_name = "PASS")]
    stop_before: Option<String>,

    /// Stop after this pass first runs, and write text
    #[arg(long, value_name = "PASS", conflicts_with = "stop_before")]
    stop_after: Option<String>,

    /// Log each pass, and each command that is run
    #[arg(short, long)]
    pub verbose: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum ChangeStyle {
    Full,
    Quiet,
    Diff,
    DiffQuiet,
}

pub fn start_logging() {
    let logger = tracing_subscriber::fmt().with_max_level(tracing::Level::DEBUG).with_target(false);
    // Otherwise a closed standard error is reported on standard error, which panics.
    logger
        .log_internal_errors(false)
        .with_span_events(FmtSpan::CLOSE)
        .with_writer(std::io::stderr)
        .init();
}

impl WatchOptions {
    pub fn check(&self, steps: &[Step]) -> Result<()> {
        let mut names = self.print_before.iter().chain(&self.print_after).chain(self.stop());
        let is_known = |name: &str| steps::is_pass(name) || steps.iter().any(|s| s.name() == name);
        names.find(|name| !is_known(name)).map_or(Ok(()), |name| Err(steps::unknown(name)))
    }

    fn stop(&self) -> Option<&String> {
        self.stop_before.as_ref().or(self.stop_after.as_ref())
    }

    pub fn stops_early(&self) -> bool {
        self.stop().is_some()
    }

    pub fn prints_ir(&self) -> bool {
        let names_passes = !self.print_before.is_empty() || !self.print_after.is_empty();
        names_passes
            || self.print_before_all
            || self.print_after_all
            || self.print_changed.is_some()
    }
}

pub struct Watcher<'a> {
    options: &'a WatchOptions,
    times: OrderedMap<String, Duration>,
    /// The IR as `--print-changed` last saw it.
    last_text: Option<String>,
}

impl<'a> Watcher<'a> {
    pub fn new(options: &'a WatchOptions) -> Self {
        Self { options, times: OrderedMap::default(), last_text: None }
    }

    pub fn run(&mut self, steps: &[Step], module: &mut Module<'_>) -> Outcome {
        let is = |stop: &Option<String>, step: &Step| stop.as_deref() == Some(step.name());
        self.show_change("", module);
        for named in steps {
            for step in named.expand(module)? {
                if is(&self.options.stop_before, &step) || is(&self.options.stop_before, named) {
                    return Ok(());
                }
                self.run_step(&step, module)?;
                if is(&self.options.stop_after, &step) {
                    return Ok(());
                }
            }
            if is(&self.options.stop_after, named) {
                return Ok(());
            }
        }
        match self.options.stop() {
            Some(name) => {
                Err(Diagnostic::error(format!("cannot stop at `{name}`: it did not run"))
                    .help("--time-passes lists the passes that run")
                    .into())
            }
            None => Ok(()),
        }
    }

    fn run_step(&mut self, step: &Step, module: &mut Module<'_>) -> Outcome {
        let (options, name) = (self.options, step.name());
        if options.print_before_all || options.print_before.iter().any(|chosen| chosen == name) {
            dump(&format!("Before {name}"), &text(module));
        }
        self.time(name, || step.run(module))?;
        if options.print_after_all || options.print_after.iter().any(|chosen| chosen == name) {
            dump(&format!("After {name}"), &text(module));
        }
        self.show_change(name, module);
        if options.verify_each {
            module.verify().map_err(|report| {
                let error = Diagnostic::error(format!("internal error: `{name}` left invalid IR"));
                report.lines().take(5).fold(error, Diagnostic::note)
            })?;
        }
        Ok(())
    }

    fn show_change(&mut self, name: &str, module: &Module<'_>) {
        use ChangeStyle::*;
        let Some(style) = self.options.print_changed else { return };
        let new = text(module);
        match (&self.last_text, style) {
            (None, Full | Diff) => dump("At Start", &new),
            (None, _) => {}
            (Some(old), Full | Diff) if *old == new => {
                dump(&format!("After {name} omitted because no change"), "");
            }
            (Some(old), _) if *old == new => {}
            (Some(_), Full | Quiet) => dump(&format!("After {name}"), &new),
            (Some(old), Diff | DiffQuiet) => {
                let mut config = similar::TextDiff::configure();
                let diff = config.timeout(Duration::from_secs(1)).diff_lines(old, &new);
                dump(&format!("After {name}"), &diff.unified_diff().to_string());
            }
        }
        self.last_text = Some(new);
    }

    pub fn time<T>(&mut self, name: &str, work: impl FnOnce() -> T) -> T {
        let _span = tracing::debug_span!("step", name).entered();
        if !self.options.time_passes {
            return work();
        }
        let start = Instant::now();
        let result = work();
        *self.times.entry(name.to_owned()).or_default() += start.elapsed();
        result
    }

    pub fn print_times(&self) {
        if !self.options.time_passes {
            return;
        }
        let total: Duration = self.times.values().sum();
        let row = |name: &str, time: Duration| {
            let share = 100.0 * time.div_duration_f64(total);
            format!("{:>10.3} ms {share:>5.1}%  {name}\n", 1000.0 * time.as_secs_f64())
        };
        let rows: String = self.times.iter().map(|(name, time)| row(name, *time)).collect();
        report::print(&format!("Pass execution timing report\n{rows}{}", row("total", total)));
    }
}

fn text(module: &Module<'_>) -> String {
    String::from_utf8_lossy(&module.to_text()).into_owned()
}

fn dump(title: &str, body: &str) {
    report::print(&format!("; *** IR Dump {title} ***\n{body}"));
}
