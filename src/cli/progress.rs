//! A progress bar on a terminal, for work that passes a second.

use std::io::IsTerminal;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::ingest::Progress;

const PATIENCE: Duration = Duration::from_secs(1);
const REDRAW: Duration = Duration::from_millis(100);

pub fn shown_while<T>(progress: &Progress, work: impl FnOnce() -> T) -> T {
    if !std::io::stderr().is_terminal() {
        return work();
    }
    std::thread::scope(|scope| {
        // Nothing is ever sent: the channel closes when the work ends.
        let (_working, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            let goes_on = |wait| ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
            if goes_on(PATIENCE) {
                let style = ProgressStyle::with_template("{spinner} {msg:9} [{bar:30}] {bytes} {elapsed}");
                let bar =
                    ProgressBar::no_length().with_style(style.expect("the template is fixed").progress_chars("=> "));
                while goes_on(REDRAW) {
                    draw(&bar, progress);
                }
                bar.finish_and_clear();
            }
        });
        work()
    })
}

fn draw(bar: &ProgressBar, progress: &Progress) {
    let (read, total) = (progress.read.load(Ordering::Relaxed), progress.total.load(Ordering::Relaxed));
    // Standard input has no size, so it may be read past the total.
    if read <= total {
        bar.set_length(total);
    }
    bar.set_position(read);
    bar.set_message(if read == total && total > 0 { "computing" } else { "reading" });
}
