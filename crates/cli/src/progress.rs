//! Progress on standard error: a bar on a terminal, and elsewhere only a line for each slow step.

use crate::output;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::time::Duration;
use text::printable;

#[derive(Clone)]
pub struct Progress(ProgressBar);

impl Progress {
    pub fn new() -> Progress {
        let bar = ProgressBar::new_spinner().with_message("Reading the versions").with_finish(ProgressFinish::AndClear);
        bar.enable_steady_tick(Duration::from_millis(120));
        Progress(bar)
    }

    pub fn step(&self, line: &str) {
        self.0.suspend(|| output::remark(line));
    }

    pub fn warn(&self, warning: &str) {
        self.0.suspend(|| output::warn(warning));
    }

    pub fn clear(&self) {
        self.0.finish_and_clear();
    }
}

impl commands::Progress for Progress {
    fn step(&self, line: &str) {
        Progress::step(self, line);
    }

    fn warn(&self, warning: &str) {
        Progress::warn(self, warning);
    }
}

impl scorers::Progress for Progress {
    fn step(&self, line: &str) {
        Progress::step(self, line);
    }

    fn downloading(&self, done_of_all: Option<(u64, u64)>) {
        let Some((done, all)) = done_of_all else {
            self.0.set_style(ProgressStyle::default_spinner());
            return self.0.reset();
        };
        let style = ProgressStyle::with_template("{bar:24.cyan} {decimal_bytes} of {decimal_total_bytes}, {eta} left");
        self.0.set_style(style.expect("the template is valid"));
        self.0.set_length(all);
        self.0.set_position(done);
    }
}

impl explore::Progress for Progress {
    fn reused(&self, members: usize) {
        if members > 0 {
            self.step(&format!("Reusing earlier results for {}", text::counted(members, "member")));
        }
    }

    fn planned(&self, members: usize) {
        let style = ProgressStyle::with_template("{bar:24.cyan} {pos}/{len} {elapsed} {wide_msg}");
        self.0.set_style(style.expect("the template is valid"));
        self.0.reset();
        self.0.set_length(self.0.position() + members as u64);
    }

    fn started(&self, member: &str) {
        self.0.set_message(printable(member));
    }

    fn finished(&self) {
        self.0.inc(1);
    }
}
