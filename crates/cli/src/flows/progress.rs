//! Warnings on standard error, and a progress bar where that is a terminal.

use crate::output::{remark, warn};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rounds::{Listener, Progress};
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

#[derive(Default)]
pub struct Terminal(Mutex<Option<ProgressBar>>);

impl Terminal {
    fn bar(&self) -> MutexGuard<'_, Option<ProgressBar>> {
        self.0.lock().expect("nothing panics with it")
    }

    fn above_bar(&self, print: impl FnOnce()) {
        self.bar().as_ref().unwrap_or(&ProgressBar::hidden()).suspend(print);
    }
}

impl Listener for Terminal {
    fn warn(&self, warning: &str) {
        self.above_bar(|| warn(warning));
    }

    fn remark(&self, line: &str) {
        self.above_bar(|| remark(line));
    }

    fn show(&self, progress: Progress) {
        let start = |template| {
            let style = ProgressStyle::with_template(template).expect("the template is valid");
            let bar = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
            bar.enable_steady_tick(Duration::from_millis(120));
            bar
        };
        let mut bar = self.bar();
        match progress {
            Progress::Reading(log) => {
                bar.get_or_insert_with(|| start("{spinner} Reading {msg}")).set_message(text::printable(log))
            }
            Progress::Runs { done, all } => {
                let bar = bar.get_or_insert_with(|| start("{bar:24.cyan} {pos}/{len} {elapsed}"));
                bar.set_length(all);
                bar.set_position(done);
            }
            Progress::Finished => *bar = None,
        }
    }
}
