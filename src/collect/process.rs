//! Runs real processes. Each has a process group of its own, so that its children can be ended with it.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, Instant};

use rustix::io::retry_on_intr;
use rustix::process::{Signal, WaitId, WaitIdOptions, waitid};
use sha2::{Digest, Sha256};

use super::executor::{Ending, Executor, Finished, Launch};
use super::spawn::{Ready, reap};
use super::watch::{Watch, send};
use crate::{Error, Result};

/// A record, or the cause of a failure, is looked for in this much of the end of what a command prints.
const MOST_PRINTED_BYTES: u64 = 16 << 20;

/// What is wanted of a command's standard output.
#[derive(Debug, Clone, Copy, Default)]
pub struct Output {
    pub text: bool,
    pub size: bool,
    pub digest: bool,
    /// What is not kept is passed on to our standard error.
    pub is_shown: bool,
}

pub struct Processes {
    began: Instant,
    output: Output,
    watch: Watch,
}

impl Processes {
    /// Until it is dropped, Ctrl-C, SIGTERM and a hangup end the commands that are running, and not `report`.
    pub fn new(output: Output) -> io::Result<Self> {
        Ok(Self { began: Instant::now(), output, watch: Watch::new()? })
    }

    fn interrupted(&self) -> Option<Finished> {
        let signal = self.watch.interruption()?;
        Some(Finished::new(self.clock(), Duration::ZERO, Ending::Interrupted(signal)))
    }

    fn stream(&self, kept: Option<&File>) -> io::Result<Stdio> {
        match kept {
            Some(file) => file.try_clone().map(Stdio::from),
            None => Ok(if self.output.is_shown { io::stderr().into() } else { Stdio::null() }),
        }
    }

    /// Starts the command and waits for it. Nothing else happens between the two readings of the clock.
    fn timed(&self, mut ready: Ready, limit: Option<Duration>) -> io::Result<Finished> {
        let start = Instant::now();
        let group = match ready.start() {
            Ok(group) => group,
            Err(cause) => {
                return Ok(Finished::new(start - self.began, start.elapsed(), Ending::NotStarted(cause.to_string())));
            }
        };
        self.watch.add(group, limit.and_then(|limit| start.checked_add(limit)));
        // The child is not reaped yet, so no other process can get its id while we may still signal it.
        let options = WaitIdOptions::EXITED | WaitIdOptions::STOPPED | WaitIdOptions::NOWAIT;
        let state = retry_on_intr(|| waitid(WaitId::Pid(group), options));
        let elapsed = start.elapsed();
        let was_ended = self.watch.remove(group);
        let is_stopped = state?.is_some_and(|state| state.stopped());
        let is_late = limit.is_some_and(|limit| elapsed >= limit);
        if was_ended || is_late || is_stopped {
            send(group, Signal::KILL);
        }
        let (status, usage) = reap(group, ready.inherits_memory())?;
        let ending = match (self.watch.interruption(), status.code()) {
            (Some(signal), _) if was_ended || !status.success() => Ending::Interrupted(signal),
            _ if is_late => Ending::TimedOut,
            _ if is_stopped => Ending::NotStarted("it stopped, as a command does that asks for the terminal".into()),
            (_, Some(code)) => Ending::Exited(code),
            (_, None) => Ending::Signalled(status.signal().unwrap_or_default()),
        };
        Ok(Finished { usage, ..Finished::new(start - self.began, elapsed, ending) })
    }

    fn measured(&self, launches: &[Launch], limit: Option<Duration>) -> io::Result<Vec<Finished>> {
        let Output { text, size, digest, .. } = self.output;
        let (mut all_ready, mut outputs) = (Vec::new(), Vec::new());
        for launch in launches {
            // A file, because a child that lives on would hold a pipe open for ever.
            let output = (text || size || digest).then(tempfile::tempfile).transpose()?;
            all_ready.push(Ready::new(launch, [self.stream(output.as_ref())?, self.stream(None)?], true)?);
            outputs.push(output);
        }
        let mut all = std::thread::scope(|scope| {
            let last = all_ready.pop();
            let others = Vec::from_iter(all_ready.into_iter().map(|it| scope.spawn(move || self.timed(it, limit))));
            let last = last.map(|ready| self.timed(ready, limit));
            let others =
                others.into_iter().map(|it| it.join().unwrap_or_else(|cause| std::panic::resume_unwind(cause)));
            others.chain(last).collect::<io::Result<Vec<Finished>>>()
        })?;
        for (finished, file) in all.iter_mut().zip(outputs.iter().flatten()) {
            finished.usage.output_bytes = size.then_some(file.metadata()?.len());
            finished.digest = digest.then(|| digest_of(file)).transpose()?;
            finished.printed = text.then(|| end_of(file)).transpose()?.unwrap_or_default();
        }
        Ok(all)
    }

    fn unmeasured(&self, launch: &Launch) -> io::Result<Finished> {
        let output = (!self.output.is_shown).then(tempfile::tempfile).transpose()?;
        let streams = [self.stream(output.as_ref())?, self.stream(output.as_ref())?];
        let finished = self.timed(Ready::new(launch, streams, false)?, None)?;
        let output = output.filter(|_| finished.ending != Ending::Exited(0));
        Ok(Finished { printed: output.as_ref().map(end_of).transpose()?.unwrap_or_default(), ..finished })
    }
}

fn end_of(mut file: &File) -> io::Result<Vec<u8>> {
    let mut printed = Vec::new();
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(MOST_PRINTED_BYTES)))?;
    file.take(MOST_PRINTED_BYTES).read_to_end(&mut printed)?;
    Ok(printed)
}

fn digest_of(mut file: &File) -> io::Result<String> {
    file.rewind()?;
    let (mut reader, mut hash) = (BufReader::new(file), Sha256::new());
    while let block @ [_, ..] = reader.fill_buf()? {
        let length = block.len();
        hash.update(block);
        reader.consume(length);
    }
    Ok(crate::hash::in_hex(hash))
}

fn cannot_run(launch: &Launch, cause: &io::Error) -> Error {
    Error::new(format!("cannot run `{}`: {cause}", launch.words[0]))
}

impl Executor for Processes {
    fn execute(&mut self, launches: &[Launch], limit: Option<Duration>) -> Result<Vec<Finished>> {
        match self.interrupted() {
            Some(interrupted) => Ok(vec![interrupted]),
            None => self.measured(launches, limit).map_err(|cause| cannot_run(&launches[0], &cause)),
        }
    }

    fn assist(&mut self, launch: &Launch) -> Result<Finished> {
        self.interrupted().map_or_else(|| self.unmeasured(launch).map_err(|cause| cannot_run(launch, &cause)), Ok)
    }

    fn take_interruption(&mut self) -> Option<i32> {
        self.watch.take_interruption()
    }

    fn obstacle(&self, launch: &Launch) -> Option<String> {
        let (program, here) = (&launch.words[0], launch.checkout.as_deref().unwrap_or(Path::new("")));
        let places: Vec<PathBuf> = if program.contains('/') {
            vec![here.join(program)]
        } else {
            std::env::split_paths(&std::env::var_os("PATH")?).map(|folder| here.join(folder).join(program)).collect()
        };
        let can_run =
            |path: &PathBuf| path.metadata().is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0);
        if places.iter().any(can_run) {
            None
        } else if places.iter().any(|path| path.exists()) {
            Some(format!("`{program}` is not executable"))
        } else if here.join(program).is_file() {
            Some(format!("`{program}` is not on the PATH; write `./{program}`"))
        } else {
            Some(format!("there is no program `{program}`"))
        }
    }

    fn clock(&self) -> Duration {
        self.began.elapsed()
    }
}
