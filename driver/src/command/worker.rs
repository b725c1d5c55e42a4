//! The processes that compile a batch, so that a crash in LLVM costs only the file at hand.
//!
//! A worker is this program with `--worker`. It reads lists of words: their number and then the
//! words, each ended by a NUL. The first list is the batch's command line. Each further one is a
//! request: an input and the stem of its output, or the whole command line of a job. The worker
//! answers each request on standard error, with its messages and then a verdict.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStderr, Command, Stdio};

use anyhow::{Context as _, Result, anyhow, bail};

use super::arguments::Arguments;
use super::compile::{Destination, FileCompiler};
use super::{files, report, timing};
use crate::system;

/// What any pipe holds. A longer request sent ahead could block both sides.
const PIPE_BYTES: usize = 4096;

const COMPILED: &[u8] = b"\0dxil-opt: compiled\n";
const FAILED: &[u8] = b"\0dxil-opt: failed\n";

/// How the work on one file ended.
pub struct Verdict {
    pub is_compiled: bool,
    pub messages: String,
}

impl Verdict {
    pub fn failed(error: &anyhow::Error) -> Self {
        Self { is_compiled: false, messages: report::describe(error) }
    }
}

/// The worker's side.
pub fn serve() -> Result<()> {
    // The batch knows whether it has a terminal, and takes the colours out if not.
    anstream::ColorChoice::Always.write_global();
    llvm::use_huge_pages();
    let common = Arguments::from_standard(receive().context("a worker needs a batch")?)?;
    if common.job_list.is_some() {
        return answer_each(compile_job);
    }
    let _subscription = timing::subscribe(common.watch.verbose, common.watch.time_passes);
    let compiler = FileCompiler::new(&common)?;
    answer_each(|request| {
        let [input, stem] = &request[..] else { bail!("a worker needs an input and an output") };
        compiler.compile(input.as_ref(), Destination::Stem(stem.as_ref())).map(drop)
    })
}

fn compile_job(words: Vec<OsString>) -> Result<()> {
    let arguments = Arguments::from_standard(words)?;
    let _subscription = timing::subscribe(arguments.watch.verbose, arguments.watch.time_passes);
    let compiler = FileCompiler::new(&arguments)?;
    arguments.named_outputs().iter().try_for_each(|path| files::make_folder_of(path))?;
    compiler.compile(&arguments.inputs[0], arguments.destination()).map(drop)
}

fn answer_each(compile: impl Fn(Vec<OsString>) -> Result<()>) -> Result<()> {
    while let Some(request) = receive() {
        let result = compile(request).inspect_err(|error| _ = report::failure(error));
        io::stderr().write_all(result.map_or(FAILED, |()| COMPILED))?;
    }
    Ok(())
}

fn receive() -> Option<Vec<OsString>> {
    let mut words = io::stdin().lock().split(0).map_while(Result::ok);
    let count: usize = str::from_utf8(&words.next()?).ok()?.parse().ok()?;
    (0..count).map(|_| Some(system::os_string(&words.next()?))).collect()
}

fn encode(words: &[OsString]) -> Vec<u8> {
    let mut bytes = format!("{}\0", words.len()).into_bytes();
    words.iter().for_each(|word| bytes.extend(word.as_encoded_bytes().iter().chain(b"\0")));
    bytes
}

/// The batch's side. The process starts when it is needed, and anew after a crash.
pub struct Worker {
    /// The batch's command line, which each new process gets first.
    greeting: Vec<u8>,
    process: Option<(Child, BufReader<ChildStderr>)>,
    /// The requests that have no verdict yet.
    requests: VecDeque<Vec<u8>>,
    /// How many of those the present process has been given.
    sent: usize,
}

impl Worker {
    pub fn new(command_line: &[OsString]) -> Self {
        Self { greeting: encode(command_line), process: None, requests: VecDeque::new(), sent: 0 }
    }

    pub fn ask(&mut self, request: &[OsString]) {
        self.requests.push_back(encode(request));
    }

    /// The verdict on the oldest request.
    pub fn answer(&mut self) -> Verdict {
        let verdict = self.exchange().context("a worker process failed").unwrap_or_else(|error| {
            self.stop();
            Verdict::failed(&error)
        });
        self.requests.pop_front();
        self.sent = if self.process.is_some() { self.sent - 1 } else { 0 };
        verdict
    }

    fn exchange(&mut self) -> Result<Verdict> {
        let (child, answers) = match &mut self.process {
            Some(running) => running,
            idle => idle.insert(start(&self.greeting)?),
        };
        for request in self.requests.range(self.sent..) {
            if self.sent > 0 && request.len() > PIPE_BYTES {
                break;
            }
            self.sent += 1;
            // If the process has ended, its answer will say why.
            _ = child.stdin.as_ref().context("it has no input")?.write_all(request);
        }

        let mut answer = Vec::new();
        while answers.read_until(b'\n', &mut answer)? > 0 {
            for (ending, is_compiled) in [(COMPILED, true), (FAILED, false)] {
                if let Some(messages) = answer.strip_suffix(ending) {
                    let messages = String::from_utf8_lossy(messages).into_owned();
                    return Ok(Verdict { is_compiled, messages });
                }
            }
        }
        let status = child.wait()?;
        self.process = None;
        let mut messages = String::from_utf8_lossy(&answer).into_owned();
        if status.code() != Some(1) || messages.is_empty() {
            messages += &report::describe(&anyhow!("the worker process ended with {status}"));
        }
        Ok(Verdict { is_compiled: false, messages })
    }

    fn stop(&mut self) {
        if let Some((mut child, answers)) = self.process.take() {
            // It ends when its pipes close, and has no more to say.
            drop(answers);
            _ = child.wait();
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.stop();
    }
}

fn start(greeting: &[u8]) -> Result<(Child, BufReader<ChildStderr>)> {
    let called_as = std::env::args_os().next().unwrap_or_default();
    // A sandbox may have no /proc to ask.
    let mut command = Command::new(std::env::current_exe().unwrap_or(called_as.into()));
    command.arg("--worker");
    let mut child = command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    child.stdin.as_ref().context("it has no input")?.write_all(greeting)?;
    let answers = child.stderr.take().context("it has no output")?;
    Ok((child, BufReader::new(answers)))
}
