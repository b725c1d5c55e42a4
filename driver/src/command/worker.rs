//! The processes that compile a batch, so that a crash in LLVM costs only the file at hand.
//!
//! A worker is this program with `--worker`. It reads lists of words: their number and then the
//! words, each ended by a NUL. The first list is the batch's command line. Each further one is a
//! request: an input and the stem of its output, or the whole command line of a job. Its last word
//! is the number of requests that follow in its group, whose sources are translated together. The
//! worker answers each request on standard error, with its messages and then a verdict.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStderr, Command, Stdio};

use anyhow::{Context as _, Result, anyhow, ensure};

use super::arguments::Arguments;
use super::compile::{Destination, FileCompiler};
use super::{files, report, timing};
use crate::hlsl::{self, Source};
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
        while let Some(group) = receive_group() {
            compile_jobs(group)?;
        }
        return Ok(());
    }
    let _subscription = timing::subscribe(common.watch.verbose, common.watch.time_passes);
    let compiler = FileCompiler::new(&common)?;
    while let Some(group) = receive_group() {
        ensure!(
            group.iter().all(|request| request.len() == 2),
            "a worker needs an input and an output"
        );
        let sources =
            translate_ahead(group.iter().map(|request| Some((&compiler, request[0].as_ref()))));
        for (request, source) in group.iter().zip(sources) {
            answer(compiler.compile(
                request[0].as_ref(),
                source,
                Destination::Stem(request[1].as_ref()),
            ))?;
        }
    }
    Ok(())
}

fn compile_jobs(group: Vec<Vec<OsString>>) -> Result<()> {
    let jobs: Vec<_> = group.into_iter().map(Arguments::from_standard).collect();
    let compilers: Vec<_> = jobs
        .iter()
        .map(|job| job.as_ref().ok().and_then(|it| FileCompiler::new(it).ok()))
        .collect();
    let inputs = compilers
        .iter()
        .zip(&jobs)
        .map(|(compiler, job)| Some((compiler.as_ref()?, &*job.as_ref().ok()?.inputs[0])));
    for (job, source) in jobs.iter().zip(translate_ahead(inputs)) {
        let arguments = match job {
            Ok(arguments) => arguments,
            Err(error) => {
                report::failure(error);
                io::stderr().write_all(FAILED)?;
                continue;
            }
        };
        let _subscription = timing::subscribe(arguments.watch.verbose, arguments.watch.time_passes);
        // It is made again, since that also chooses the form of the messages.
        answer(FileCompiler::new(arguments).and_then(|compiler| {
            let pdb = arguments.parts.pdb_folder().map(|folder| folder.join("any.pdb"));
            arguments
                .named_outputs()
                .iter()
                .chain(&pdb)
                .try_for_each(|path| files::make_folder_of(path))?;
            compiler.compile(&arguments.inputs[0], source, arguments.destination())
        }))?;
    }
    Ok(())
}

/// Gives each input's source, if it is HLSL and there is more than one.
fn translate_ahead<'a>(
    inputs: impl ExactSizeIterator<Item = Option<(&'a FileCompiler<'a>, &'a Path)>>,
) -> Vec<Option<Source<'a>>> {
    let is_group = inputs.len() > 1;
    let sources: Vec<_> = inputs
        .map(|input| {
            input.filter(|_| is_group).and_then(|(compiler, path)| compiler.read_ahead(path))
        })
        .collect();
    hlsl::translate_ahead(&sources.iter().flatten().collect::<Vec<_>>());
    sources
}

fn answer<T>(result: Result<T>) -> io::Result<()> {
    let result = result.inspect_err(|error| _ = report::failure(error));
    io::stderr().write_all(result.map_or(FAILED, |_| COMPILED))
}

fn receive_group() -> Option<Vec<Vec<OsString>>> {
    let mut group = Vec::new();
    loop {
        let mut request = receive()?;
        let is_last = request.pop()? == "0";
        group.push(request);
        if is_last {
            return Some(group);
        }
    }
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
    /// The requests that have no verdict yet, each with the number that follow it in its group.
    requests: VecDeque<(Vec<OsString>, usize)>,
    /// How many of those the present process has been given.
    sent: usize,
}

impl Worker {
    pub fn new(command_line: &[OsString]) -> Self {
        Self { greeting: encode(command_line), process: None, requests: VecDeque::new(), sent: 0 }
    }

    pub fn ask(&mut self, group: &[&Vec<OsString>]) {
        self.requests
            .extend(group.iter().map(|&request| request.clone()).zip((0..group.len()).rev()));
    }

    /// The verdict on the oldest request.
    pub fn answer(&mut self) -> Verdict {
        let verdict = self.exchange().context("a worker process failed").unwrap_or_else(|error| {
            self.stop();
            Verdict::failed(&error)
        });
        if self.process.is_none() {
            self.sent = 0;
            // Any source of the group may have ended the process, so each is now tried alone.
            if self.requests.front().is_some_and(|request| request.1 > 0) {
                self.requests.iter_mut().for_each(|request| request.1 = 0);
                return self.answer();
            }
        }
        self.requests.pop_front();
        self.sent = self.sent.saturating_sub(1);
        verdict
    }

    fn exchange(&mut self) -> Result<Verdict> {
        let (child, answers) = match &mut self.process {
            Some(running) => running,
            idle => idle.insert(start(&self.greeting)?),
        };
        // The worker reads a whole group before it writes.
        let first_group = self.requests.front().map_or(0, |request| request.1 + 1);
        for (words, followers) in self.requests.range(self.sent..) {
            let request = encode(&[&words[..], &[followers.to_string().into()]].concat());
            if self.sent >= first_group
                && (self.sent > first_group || *followers > 0 || request.len() > PIPE_BYTES)
            {
                break;
            }
            self.sent += 1;
            // If the process has ended, its answer will say why.
            _ = child.stdin.as_ref().context("it has no input")?.write_all(&request);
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
