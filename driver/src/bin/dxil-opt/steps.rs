//! Turns the text of `-passes` into a flat list of our passes and LLVM's.

use anyhow::Result;
use dxil_passes::diagnostic::{Diagnostics, Outcome};
use dxil_passes::ir::{Context, Module};
use dxil_passes::pipeline::{self, PASSES, Pass};

use crate::report;

pub const WHOLE_PIPELINE: &str = "dxil-pipeline";
const ADAPTORS: [&str; 3] = ["module", "cgscc", "function"];

#[derive(Clone)]
pub enum Step {
    Ours(&'static Pass),
    /// One of LLVM's passes, or an adaptor around several.
    Stock(String),
}

impl Step {
    pub fn name(&self) -> &str {
        match self {
            Self::Ours(pass) => pass.name,
            Self::Stock(text) => text,
        }
    }

    pub fn run(&self, module: &mut Module<'_>) -> Outcome {
        match self {
            Self::Ours(pass) => pipeline::run_guarded(pass, module),
            Self::Stock(text) => dxil_passes::run_stock(module, text),
        }
    }

    /// The steps of the whole pipeline for this module if that is what is named, or else this step.
    pub fn expand(&self, module: &Module<'_>) -> Result<Vec<Self>, Diagnostics> {
        Ok(match self.name() {
            WHOLE_PIPELINE => pipeline::for_triple(module)?.into_iter().map(Self::Ours).collect(),
            _ => vec![self.clone()],
        })
    }
}

pub fn names<'a>() -> impl Iterator<Item = &'a str> {
    PASSES.iter().map(|pass| pass.name)
}

pub fn is_pass(name: &str) -> bool {
    pipeline::find(name).is_some() || stock_fault(name).is_none()
}

/// Reads lists such as `sroa,function(dxil-legalize)`.
pub fn parse(lists: &[String]) -> Result<Vec<Step>> {
    let whole = [WHOLE_PIPELINE.to_owned()];
    let lists = if lists.is_empty() { &whole } else { lists };
    let steps: Vec<_> = lists.iter().flat_map(|list| split(list)).flat_map(flatten).collect();
    for step in &steps {
        if let Step::Stock(text) = step
            && let Some(fault) = stock_fault(text)
        {
            return Err(refusal(&fault));
        }
    }
    Ok(steps)
}

pub fn unknown(name: &str) -> anyhow::Error {
    let help = match report::closest(name, names()) {
        Some(closest) => format!("did you mean `{closest}`?"),
        None => "--print-passes lists ours, and `opt-22 --print-passes` lists LLVM's".into(),
    };
    report::usage(format!("unknown pass `{name}`"), help)
}

/// Splits at the commas outside brackets.
fn split(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_isize;
    let is_separator = move |letter| {
        depth +=
            isize::from(matches!(letter, '(' | '<')) - isize::from(matches!(letter, ')' | '>'));
        letter == ',' && depth == 0
    };
    list.split(is_separator).map(str::trim).filter(|element| !element.is_empty())
}

/// Takes our passes, which all work on whole modules, out of adaptors such as `function(...)`.
fn flatten(element: &str) -> Vec<Step> {
    const DEEPEST: usize = 8;
    fn within(element: &str, depth: usize) -> Vec<Step> {
        if let Some(pass) = pipeline::find(element) {
            return vec![Step::Ours(pass)];
        }
        // Ours takes no parameters, but must still split the calls that LLVM's leaves whole.
        if element == "scalarizer<load-store>" {
            return [vec![Step::Stock(element.to_owned())], within("scalarizer", depth)].concat();
        }
        let nested = element.strip_suffix(')').and_then(|text| text.split_once('('));
        let is_adaptor = |name: &str| ADAPTORS.contains(&name.split('<').next().unwrap_or(name));
        let inner = nested.filter(|(adaptor, _)| is_adaptor(adaptor) && depth < DEEPEST);
        let inner = inner.into_iter().flat_map(|(_, list)| split(list));
        let steps: Vec<_> = inner.flat_map(|element| within(element, depth + 1)).collect();
        match steps.iter().any(|step| matches!(step, Step::Ours(_))) {
            true => steps,
            false => vec![Step::Stock(element.to_owned())],
        }
    }
    within(element, 0)
}

/// LLVM's complaint about a pipeline. The C API cannot parse one without running it, and some
/// passes print even for an empty module, so a last name that LLVM must refuse stops it in time.
fn stock_fault(text: &str) -> Option<String> {
    const STOP: &str = "dxil-opt-stop";
    let context = Context::create();
    let errors = Module::empty(&context).run_stock(&format!("{text},{STOP}")).err()?;
    let message = &errors.into_iter().next()?.message;
    let is_sound = message.contains(&format!("pass '{STOP}'"));
    (!is_sound).then(|| message.trim().replace(&format!(",{STOP}"), ""))
}

fn refusal(fault: &str) -> anyhow::Error {
    match fault.split('\'').nth(1) {
        Some(name) if fault.starts_with("unknown") && !is_pass(name) => unknown(name),
        _ => report::usage(fault, "-passes takes a list such as `function(sroa),dxil-op-lower`"),
    }
}
