//! The newest lines that a device has written.

use alloc::string::String;

use grapnel_runtime::Runner;

use crate::message::Reply;

/// The most bytes that are kept.
const CAPACITY: usize = 16 << 10;

pub struct Log {
    text: String,
    /// How many bytes came before `text`.
    forgotten: u64,
}

impl Log {
    pub fn new() -> Self {
        Self { text: String::with_capacity(CAPACITY), forgotten: 0 }
    }

    pub fn write(&mut self, lines: &str) {
        for line in lines.lines() {
            let line = &line[..line.floor_char_boundary(CAPACITY / 4)];
            if self.text.len() + line.len() >= CAPACITY {
                // Half goes at once, so that the text is seldom moved.
                let half = self.text.ceil_char_boundary(CAPACITY / 2);
                let end = self.text[half..].find('\n').map_or(self.text.len(), |at| half + at + 1);
                self.text.drain(..end);
                self.forgotten += end as u64;
            }
            self.text += line;
            self.text.push('\n');
        }
    }

    pub fn take_from(&mut self, runner: &mut Runner) {
        if let Some(lines) = runner.log().filter(|lines| !lines.is_empty()) {
            self.write(lines);
            lines.clear();
        }
    }

    /// What is left of all that was written after the first `start` bytes.
    pub fn since(&self, start: u64) -> Reply {
        let len = self.text.len() as u64;
        let text = self.text.get(start.saturating_sub(self.forgotten).min(len) as usize..);
        Reply::Log(text.unwrap_or_default().into(), self.forgotten + len)
    }
}
