//! Input from a pipe or a terminal, read on a thread of its own so that a pause in it can be noticed.

use crate::allowance;
use std::io::{self, Read};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::{Duration, Instant};

const CHUNK_BYTES: usize = 64 << 10;
/// The chunks that may be read ahead.
const BACKLOG: usize = 64;

/// An input that ends within this time, or with no pause of [`FIRST_PAUSE`], is read as a file is.
const FIRST_WAIT: Duration = Duration::from_secs(1);
const FIRST_PAUSE: Duration = Duration::from_millis(100);

pub(super) struct Pipe {
    chunks: Receiver<io::Result<Vec<u8>>>,
    /// What has arrived, and has not been taken.
    bytes: Vec<u8>,
    pub is_closed: bool,
}

impl Pipe {
    /// Whether a path on the command line may be written to while it is read.
    pub fn is_at(path: &str) -> bool {
        path == "-" || std::fs::metadata(path).is_ok_and(|file| !file.is_file() && !file.is_dir())
    }

    pub fn open(path: &str) -> io::Result<Self> {
        let mut source: Box<dyn Read + Send> = match path {
            "-" => Box::new(io::stdin()),
            _ => Box::new(allowance::wait_for(|| std::fs::File::open(path))?),
        };
        let (sender, chunks) = sync_channel(BACKLOG);
        std::thread::Builder::new().spawn(move || {
            let mut buffer = vec![0; CHUNK_BYTES];
            loop {
                let chunk = match source.read(&mut buffer) {
                    Ok(0) => return,
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                    read => read.map(|length| buffer[..length].to_vec()),
                };
                if sender.send(chunk).is_err() {
                    return;
                }
            }
        })?;
        Ok(Self {
            chunks,
            bytes: Vec::new(),
            is_closed: false,
        })
    }

    /// Waits up to `patience` for more bytes or for the end. Says whether either came.
    pub fn receive(&mut self, patience: Duration) -> io::Result<bool> {
        match allowance::wait_for(|| self.chunks.recv_timeout(patience)) {
            Ok(chunk) => self.bytes.append(&mut chunk?),
            Err(RecvTimeoutError::Disconnected) => self.is_closed = true,
            Err(RecvTimeoutError::Timeout) => return Ok(false),
        }
        Ok(true)
    }

    /// Receives until the input has ended or has more than `most` bytes, and then gives all of it; or
    /// until its writer proves to be slow.
    pub fn whole(&mut self, most: usize) -> io::Result<Option<Vec<u8>>> {
        while self.bytes.is_empty() && !self.is_closed {
            self.receive(FIRST_WAIT)?;
        }
        let began = Instant::now();
        while !self.is_closed && self.bytes.len() <= most {
            let is_slow = !self.receive(FIRST_PAUSE)? || began.elapsed() > FIRST_WAIT;
            // UTF-16 and UTF-32 have zero bytes, and cannot be cut into lines before they are decoded.
            if is_slow
                && self.bytes.contains(&b'\n')
                && !self.bytes.iter().take(CHUNK_BYTES).any(|byte| *byte == 0)
            {
                return Ok(None);
            }
        }
        Ok(Some(std::mem::take(&mut self.bytes)))
    }

    /// Takes the whole lines that have arrived, or all that is left if no more will.
    pub fn take_lines(&mut self) -> Vec<u8> {
        let line_end = self.bytes.iter().rposition(|byte| *byte == b'\n');
        let length = if self.is_closed {
            self.bytes.len()
        } else {
            line_end.map_or(0, |at| at + 1)
        };
        self.bytes.drain(..length).collect()
    }

    /// The bytes that have arrived and have not been taken.
    pub fn waiting(&self) -> usize {
        self.bytes.len()
    }
}
