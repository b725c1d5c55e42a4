//! The options that show what the passes do, and the observer that prints it.

use std::time::Duration;

use anyhow::Result;
use clap::{Args, ValueEnum};
use llvm::Module;
use llvm::diagnostic::{Diagnostic, Outcome};

use super::report;
use crate::compiler::{Observer, Stop};
use crate::steps::{self, Fault, Step};

#[derive(Args)]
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
    pub time_passes: bool,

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

impl WatchOptions {
    /// Checks that the options name only passes that exist.
    pub fn check(&self, steps: &[Step]) -> Result<()> {
        let printed = self.print_before.iter().chain(&self.print_after);
        let mut names = printed.chain(&self.stop_before).chain(&self.stop_after);
        let is_known = |name: &str| steps::is_pass(name) || steps.iter().any(|s| s.name() == name);
        match names.find(|name| !is_known(name)) {
            Some(name) => Err(report::bad_passes(Fault::UnknownPass(name.clone()))),
            None => Ok(()),
        }
    }

    pub fn stop(&self) -> Option<Stop> {
        self.stop_before.clone().map(Stop::Before).or(self.stop_after.clone().map(Stop::After))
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
    /// The IR as `--print-changed` last saw it.
    last_text: Option<String>,
}

impl Observer for Watcher<'_> {
    fn warn(&mut self, warning: Diagnostic) {
        report::print(&report::render(&warning));
    }

    fn relay(&mut self, messages: &str) {
        report::print(messages);
    }

    fn before_all(&mut self, module: &Module) {
        self.show_change("", module);
    }

    fn before(&mut self, name: &str, module: &Module) {
        if self.options.print_before_all
            || self.options.print_before.iter().any(|chosen| chosen == name)
        {
            dump(&format!("Before {name}"), &text(module));
        }
    }

    fn after(&mut self, name: &str, module: &Module) -> Outcome {
        if self.options.print_after_all
            || self.options.print_after.iter().any(|chosen| chosen == name)
        {
            dump(&format!("After {name}"), &text(module));
        }
        self.show_change(name, module);
        if self.options.verify_each {
            module.verify().map_err(|report| {
                let error = Diagnostic::error(format!("internal error: `{name}` left invalid IR"));
                report.lines().take(5).fold(error, Diagnostic::note)
            })?;
        }
        Ok(())
    }
}

impl<'a> Watcher<'a> {
    pub fn new(options: &'a WatchOptions) -> Self {
        Self { options, last_text: None }
    }

    fn show_change(&mut self, name: &str, module: &Module) {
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
}

fn text(module: &Module) -> String {
    String::from_utf8_lossy(&module.to_text()).into_owned()
}

fn dump(title: &str, body: &str) {
    report::print(&format!("; *** IR Dump {title} ***\n{body}"));
}
