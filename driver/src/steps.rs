//! Turns the text of `-passes` into a flat list of our passes and LLVM's.

use dxil_passes::context::{Context, Pass};
use dxil_passes::pipeline;
use llvm::Module;
use llvm::diagnostic::{Diagnostics, Outcome};

const ADAPTORS: [&str; 3] = ["module", "cgscc", "function"];

#[derive(Clone)]
pub enum Step {
    Ours(&'static Pass),
    /// One of LLVM's passes, or an adaptor around several.
    Stock(String),
}

impl Step {
    pub const WHOLE: Self = Self::Ours(&pipeline::WHOLE);

    pub fn is_whole(&self) -> bool {
        self.name() == pipeline::WHOLE.name
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Ours(pass) => pass.name,
            Self::Stock(text) => text,
        }
    }

    pub fn run(&self, module: &mut Module, cx: &Context) -> Outcome {
        match self {
            Self::Ours(pass) => pass.run(module, cx),
            Self::Stock(text) => pipeline::run_stock(module, cx, text),
        }
    }

    /// The steps of the whole pipeline for this module if that is what is named, or else this step.
    pub fn expand(&self, module: &Module, cx: &Context) -> Result<Vec<Self>, Diagnostics> {
        Ok(match self.is_whole() {
            true => pipeline::passes_for(module, cx)?.into_iter().map(Self::Ours).collect(),
            false => vec![self.clone()],
        })
    }
}

/// Why a list of passes is refused.
pub enum Fault {
    UnknownPass(String),
    /// LLVM's complaint about its form.
    Syntax(String),
}

pub fn names<'a>() -> impl Iterator<Item = &'a str> {
    pipeline::all().map(|pass| pass.name)
}

pub fn is_pass(name: &str) -> bool {
    pipeline::find(name).is_some() || stock_fault(name).is_none()
}

/// Reads lists such as `sroa,function(dxil-legalize)`.
pub fn parse(lists: &[String]) -> Result<Vec<Step>, Fault> {
    if lists.is_empty() {
        return Ok(vec![Step::WHOLE]);
    }
    let steps: Vec<_> = lists.iter().flat_map(|list| split(list)).flat_map(flatten).collect();
    let mut stock = steps.iter().filter(|step| matches!(step, Step::Stock(_)));
    let Some(fault) = stock.find_map(|step| stock_fault(step.name())) else { return Ok(steps) };
    Err(match fault.split('\'').nth(1) {
        Some(name) if fault.starts_with("unknown") && !is_pass(name) => {
            Fault::UnknownPass(name.into())
        }
        _ => Fault::Syntax(fault),
    })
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
    let errors = Module::empty().run_stock(&format!("{text},{STOP}")).err()?;
    let message = &errors.into_iter().next()?.message;
    let is_sound = message.contains(&format!("pass '{STOP}'"));
    (!is_sound).then(|| message.trim().replace(&format!(",{STOP}"), ""))
}
