//! Starts a process so that its peak memory is its own, and reaps it with what it used.
//!
//! On Linux, `exec` keeps the peak of the memory that it replaces, so a child of ours never reads below our own peak.
//! A measured command is therefore the fork of a small shell. That fork ends its parent, so that we adopt it, and waits
//! for a line from us before it becomes the command. The shell's start is over before the clock starts.

use std::io::{self, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{ChildStdin, Command, ExitStatus, Stdio};
use std::sync::LazyLock;
use std::time::Duration;

use rustix::io::retry_on_intr;
use rustix::process::{Pid, Signal, WaitOptions, kill_process, kill_process_group, setpgid, waitpgid};

use super::executor::{Launch, Usage};
use super::revisions::OUTSIDE_A_CHECKOUT;
use super::script::is_identifier;

const SHELL: &str = "/bin/sh";
/// The `:` keeps the shell from saving itself the fork.
const WAIT_THEN_EXEC: &str = r#"(kill -9 $$ && read -r REPORT_START && exec "$@" </dev/null); :"#;
const RSS_UNIT: u64 = if cfg!(target_vendor = "apple") { 1 } else { 1024 };

/// A shell may drop a variable whose name it could not have written, and the command must lose none.
static CAN_USE_SHELL: LazyLock<bool> = LazyLock::new(|| {
    cfg!(target_os = "linux")
        && std::path::Path::new(SHELL).exists()
        && std::env::vars_os().all(|(name, _)| name.to_str().is_some_and(is_identifier))
});

/// A command that is ready to start. It leads a process group of its own.
pub(super) enum Ready {
    Waiting { group: Pid, line: ChildStdin },
    Unstarted(Box<Command>),
}

impl Ready {
    pub fn new(launch: &Launch, [stdout, stderr]: [Stdio; 2], is_measured: bool) -> io::Result<Self> {
        let is_forked = is_measured && *CAN_USE_SHELL;
        let shell = if is_forked { &[SHELL, "-c", WAIT_THEN_EXEC, "report"][..] } else { &[] };
        let mut words = shell.iter().copied().chain(launch.words.iter().map(String::as_str));
        let mut command = Command::new(words.next().unwrap_or_default());
        command.args(words).envs(launch.variables.iter().cloned()).process_group(0).stdout(stdout).stderr(stderr);
        if let Some(checkout) = &launch.checkout {
            command.current_dir(checkout).env("PWD", checkout);
            OUTSIDE_A_CHECKOUT.iter().for_each(|name| _ = command.env_remove(name));
        }
        command.stdin(if is_forked { Stdio::piped() } else { Stdio::null() });
        if !is_forked {
            return Ok(Self::Unstarted(Box::new(command)));
        }
        adopt_orphans(true)?;
        let waiting = command.spawn().and_then(|mut shell| {
            let line = shell.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?;
            shell.wait()?;
            Ok(Self::Waiting { group: made_leader(Pid::from_child(&shell))?, line })
        });
        adopt_orphans(false)?;
        waiting
    }

    pub fn inherits_memory(&self) -> bool {
        cfg!(target_os = "linux") && matches!(self, Self::Unstarted(_))
    }

    /// Gives its id, which is also that of its process group.
    pub fn start(&mut self) -> io::Result<Pid> {
        match self {
            Self::Waiting { group, line } => line.write_all(b"\n").map(|()| *group),
            Self::Unstarted(command) => command.spawn().map(|child| Pid::from_child(&child)),
        }
    }
}

/// Finds the fork that is left in the shell's group, and gives it a group of its own. Stopping it tells us its id.
fn made_leader(shell: Pid) -> io::Result<Pid> {
    kill_process_group(shell, Signal::STOP)?;
    let (fork, _) = retry_on_intr(|| waitpgid(shell, WaitOptions::UNTRACED))?.ok_or(io::ErrorKind::NotFound)?;
    let moved = setpgid(Some(fork), Some(fork));
    kill_process(fork, Signal::CONT)?;
    Ok(moved.map(|()| fork)?)
}

#[cfg(target_os = "linux")]
fn adopt_orphans(is_on: bool) -> io::Result<()> {
    Ok(rustix::process::set_child_subreaper(is_on.then(rustix::process::getpid))?)
}

#[cfg(not(target_os = "linux"))]
fn adopt_orphans(_: bool) -> io::Result<()> {
    Ok(())
}

/// If the child inherited our peak memory, its own is known only where it is higher.
pub(super) fn reap(child: Pid, inherits_memory: bool) -> io::Result<(ExitStatus, Usage)> {
    // SAFETY: `rusage` is only integers, for which zero is valid.
    let (mut status, [mut used, mut ours]) = (0, [unsafe { std::mem::zeroed::<libc::rusage>() }; 2]);
    // SAFETY: both pointers are to live values of the types that `wait4` writes.
    while unsafe { libc::wait4(child.as_raw_pid(), &mut status, 0, &mut used) } < 0 {
        let cause = io::Error::last_os_error();
        if cause.kind() != io::ErrorKind::Interrupted {
            return Err(cause);
        }
    }
    if inherits_memory {
        // SAFETY: the pointer is to a live `rusage`.
        unsafe { libc::getrusage(libc::RUSAGE_SELF, &mut ours) };
    }
    let time =
        |time: libc::timeval| Duration::from_secs(time.tv_sec as u64) + Duration::from_micros(time.tv_usec as u64);
    let usage = Usage {
        cpu: Some(time(used.ru_utime) + time(used.ru_stime)),
        peak_rss_bytes: (used.ru_maxrss > ours.ru_maxrss).then_some(used.ru_maxrss as u64 * RSS_UNIT),
        output_bytes: None,
    };
    Ok((ExitStatus::from_raw(status), usage))
}
