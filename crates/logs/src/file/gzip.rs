//! gzip files that were joined, or padded with zeros as tapes and some uploaders do.

use flate2::bufread::GzDecoder;
use std::io::{self, BufRead, BufReader, Read};

type Stream = BufReader<Box<dyn Read>>;

/// It is `None` after the last member.
pub struct Members(Option<GzDecoder<Stream>>);

impl Members {
    pub fn new(stream: Box<dyn Read>) -> Members {
        Members(Some(GzDecoder::new(BufReader::with_capacity(1 << 15, stream))))
    }
}

impl Read for Members {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = self.0.as_mut().filter(|_| !buffer.is_empty()) {
            let length = member.read(buffer)?;
            if length > 0 {
                return Ok(length);
            }
            let has_more = pass_zeros(member.get_mut())?;
            self.0 = self.0.take().filter(|_| has_more).map(|ended| GzDecoder::new(ended.into_inner()));
        }
        Ok(0)
    }
}

/// False at the end of the stream.
fn pass_zeros(stream: &mut Stream) -> io::Result<bool> {
    loop {
        let ahead = stream.fill_buf()?;
        match ahead.iter().take_while(|&&byte| byte == 0).count() {
            0 => return Ok(!ahead.is_empty()),
            zeros => stream.consume(zeros),
        }
    }
}
