//! Ends the commands that outlast their time, and all that are running when a signal tells `report` to stop.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process_group};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::flag;

use crate::threads::lock;

/// The watcher polls, so that starting a command need not wake a thread while the clock runs.
const WATCH_EVERY: Duration = Duration::from_millis(20);
/// How long a command that is told to end has to clean up.
const GRACE: Duration = Duration::from_millis(500);

pub(super) struct Watch {
    /// The number of the signal that told us to stop, or 0.
    signal: Arc<AtomicUsize>,
    /// From then on a signal ends `report` at once, as it would any program.
    is_done: Arc<AtomicBool>,
    running: Arc<Mutex<Vec<Running>>>,
}

struct Running {
    group: Pid,
    deadline: Option<Instant>,
    told_to_end: Option<Instant>,
}

/// The group may be gone already, which is what was wanted.
pub(super) fn send(group: Pid, signal: Signal) {
    let _ = kill_process_group(group, signal);
}

fn watch(running: &Weak<Mutex<Vec<Running>>>, signal: &AtomicUsize) {
    while let Some(running) = running.upgrade() {
        for Running { group, deadline, told_to_end } in lock(&running).iter_mut() {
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

/// Whether we were started under `nohup`.
fn ignores_hangups() -> bool {
    // SAFETY: zero is a valid `sigaction`, and with no new action the call only writes the present one there.
    unsafe {
        let mut action = std::mem::zeroed::<libc::sigaction>();
        libc::sigaction(SIGHUP, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

impl Watch {
    /// Until it is dropped, Ctrl-C, SIGTERM and a hangup end the commands that are running, and not `report`.
    pub fn new() -> io::Result<Self> {
        let (signal, is_done) = (Arc::new(AtomicUsize::new(0)), Arc::new(AtomicBool::new(false)));
        for number in [SIGINT, SIGTERM].into_iter().chain((!ignores_hangups()).then_some(SIGHUP)) {
            flag::register_conditional_default(number, is_done.clone())?;
            flag::register_usize(number, signal.clone(), number as usize)?;
        }
        let running = Arc::new(Mutex::new(Vec::new()));
        let (watched, seen) = (Arc::downgrade(&running), signal.clone());
        std::thread::spawn(move || watch(&watched, &seen));
        Ok(Self { signal, is_done, running })
    }

    pub fn interruption(&self) -> Option<i32> {
        Some(self.signal.load(Ordering::Relaxed) as i32).filter(|number| *number != 0)
    }

    pub fn take_interruption(&self) -> Option<i32> {
        Some(self.signal.swap(0, Ordering::Relaxed) as i32).filter(|number| *number != 0)
    }

    pub fn add(&self, group: Pid, deadline: Option<Instant>) {
        lock(&self.running).push(Running { group, deadline, told_to_end: None });
    }

    /// Says whether it was told to end.
    pub fn remove(&self, group: Pid) -> bool {
        lock(&self.running).extract_if(.., |it| it.group == group).any(|it| it.told_to_end.is_some())
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.is_done.store(true, Ordering::SeqCst);
    }
}
