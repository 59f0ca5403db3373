//! Runs real processes. Each leads a process group of its own, so that its children can be ended with it.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use rustix::io::retry_on_intr;
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::executor::{Ending, Executor, Finished};
use super::script::CASE_VARIABLE;
use crate::threads::lock;
use crate::{Error, Result};

/// The watcher polls, so that starting a command need not wake a thread while the clock runs.
const WATCH_EVERY: Duration = Duration::from_millis(20);
/// How long a command that is told to end has to clean up.
const GRACE: Duration = Duration::from_millis(500);
/// A record is looked for in this much of the end of what a command prints.
const MOST_PRINTED_BYTES: u64 = 16 << 20;

pub struct Processes {
    began: Instant,
    keeps_output: bool,
    shows_output: bool,
    null: File,
    /// The number of the signal that told us to stop, or 0.
    signal: Arc<AtomicUsize>,
    /// From then on a signal ends `report` at once, as it would any program.
    is_done: Arc<AtomicBool>,
    running: Arc<Mutex<Option<Running>>>,
}

struct Running {
    group: Pid,
    deadline: Option<Instant>,
    told_to_end: Option<Instant>,
}

/// The group may be gone already, which is what was wanted.
fn send(group: Pid, signal: Signal) {
    let _ = kill_process_group(group, signal);
}

fn watch(running: &Weak<Mutex<Option<Running>>>, signal: &AtomicUsize) {
    while let Some(running) = running.upgrade() {
        if let Some(Running { group, deadline, told_to_end }) = &mut *lock(&running) {
            let now = Instant::now();
            match *told_to_end {
                Some(told) if now >= told + GRACE => send(*group, Signal::KILL),
                None if signal.load(Ordering::Relaxed) != 0 || deadline.is_some_and(|deadline| now >= deadline) => {
                    send(*group, Signal::TERM);
                    *told_to_end = Some(now);
                }
                _ => {}
            }
        }
        std::thread::sleep(WATCH_EVERY);
    }
}

impl Processes {
    /// Until it is dropped, Ctrl-C and SIGTERM end the command that is running, and not `report`.
    pub fn new(keeps_output: bool, shows_output: bool) -> io::Result<Self> {
        let (signal, is_done) = (Arc::new(AtomicUsize::new(0)), Arc::new(AtomicBool::new(false)));
        for number in [SIGINT, SIGTERM] {
            flag::register_conditional_default(number, is_done.clone())?;
            flag::register_usize(number, signal.clone(), number as usize)?;
        }
        let running = Arc::new(Mutex::new(None));
        let (watched, seen) = (Arc::downgrade(&running), signal.clone());
        std::thread::spawn(move || watch(&watched, &seen));
        let null = File::options().read(true).write(true).open("/dev/null")?;
        Ok(Self { began: Instant::now(), keeps_output, shows_output, null, signal, is_done, running })
    }

    fn interruption(&self) -> Option<Ending> {
        Some(self.signal.load(Ordering::Relaxed) as i32).filter(|number| *number != 0).map(Ending::Interrupted)
    }

    fn command(&self, words: &[String], case: Option<&str>, output: Option<&File>) -> io::Result<Command> {
        let unwanted =
            || if self.shows_output { Ok(io::stderr().into()) } else { self.null.try_clone().map(Stdio::from) };
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).envs(case.map(|case| (CASE_VARIABLE, case))).process_group(0);
        command.stdin(self.null.try_clone()?).stderr(unwanted()?);
        command.stdout(output.map_or_else(unwanted, |file| file.try_clone().map(Stdio::from))?);
        Ok(command)
    }

    /// Starts the command and waits for it. Nothing else happens between the two readings of the clock.
    fn timed(&self, command: &mut Command, limit: Option<Duration>) -> io::Result<(Instant, Duration, Ending)> {
        let start = Instant::now();
        let mut child = match command.spawn() {
            Ok(child) => child,
            Err(cause) => return Ok((start, start.elapsed(), Ending::NotStarted(cause.to_string()))),
        };
        let (group, deadline) = (Pid::from_child(&child), limit.and_then(|limit| start.checked_add(limit)));
        *lock(&self.running) = Some(Running { group, deadline, told_to_end: None });
        // The child is not reaped yet, so no other process can get its id while we may still signal it.
        let options = WaitIdOptions::EXITED | WaitIdOptions::STOPPED | WaitIdOptions::NOWAIT;
        let state = retry_on_intr(|| waitid(WaitId::Pid(group), options));
        let elapsed = start.elapsed();
        let was_ended = lock(&self.running).take().is_some_and(|running| running.told_to_end.is_some());
        let is_stopped = state?.is_some_and(|state| state.stopped());
        let is_late = limit.is_some_and(|limit| elapsed >= limit);
        if was_ended || is_late || is_stopped {
            send(group, Signal::KILL);
        }
        let status = child.wait()?;
        let ending = match (self.interruption(), status.code()) {
            (Some(interruption), _) if was_ended || !status.success() => interruption,
            _ if is_late => Ending::TimedOut,
            _ if is_stopped => Ending::NotStarted("it stopped, as a command does that asks for the terminal".into()),
            (_, Some(code)) => Ending::Exited(code),
            (_, None) => Ending::Signalled(status.signal().unwrap_or_default()),
        };
        Ok((start, elapsed, ending))
    }

    fn run(&self, words: &[String], case: Option<&str>, limit: Option<Duration>) -> io::Result<Finished> {
        // A file, because a child that lives on would hold a pipe open for ever.
        let output = self.keeps_output.then(tempfile::tempfile).transpose()?;
        let (start, elapsed, ending) = self.timed(&mut self.command(words, case, output.as_ref())?, limit)?;
        let mut printed = Vec::new();
        if let Some(mut file) = output {
            file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(MOST_PRINTED_BYTES)))?;
            file.take(MOST_PRINTED_BYTES).read_to_end(&mut printed)?;
        }
        Ok(Finished { started: start - self.began, elapsed, ending, printed })
    }
}

impl Executor for Processes {
    fn execute(&mut self, words: &[String], case: Option<&str>, limit: Option<Duration>) -> Result<Finished> {
        if let Some(ending) = self.interruption() {
            return Ok(Finished { started: self.clock(), elapsed: Duration::ZERO, ending, printed: Vec::new() });
        }
        self.run(words, case, limit).map_err(|cause| Error::new(format!("cannot run `{}`: {cause}", words[0])))
    }

    fn obstacle(&self, program: &str) -> Option<String> {
        let places: Vec<PathBuf> = if program.contains('/') {
            vec![program.into()]
        } else {
            std::env::split_paths(&std::env::var_os("PATH")?).map(|folder| folder.join(program)).collect()
        };
        let can_run =
            |path: &PathBuf| path.metadata().is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0);
        if places.iter().any(can_run) {
            None
        } else if places.iter().any(|path| path.exists()) {
            Some(format!("`{program}` is not executable"))
        } else if Path::new(program).is_file() {
            Some(format!("`{program}` is not on the PATH; write `./{program}`"))
        } else {
            Some(format!("there is no program `{program}`"))
        }
    }

    fn clock(&self) -> Duration {
        self.began.elapsed()
    }
}

impl Drop for Processes {
    fn drop(&mut self) {
        self.is_done.store(true, Ordering::SeqCst);
    }
}
