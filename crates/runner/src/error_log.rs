//! Keeping a standard error of any length in bounded memory.

/// How much is kept from each end.
const END_BYTES: usize = 8 << 10;

#[derive(Default)]
pub(crate) struct ErrorLog {
    /// What the cause of a crash is read from.
    pub ends: Vec<u8>,
    /// What is only shown, so that asking for more of it changes no verdict.
    pub first: Vec<u8>,
    /// Of all that came, kept or not.
    pub total_bytes: u64,
    max_first_bytes: usize,
}

impl ErrorLog {
    pub(crate) fn new(max_first_bytes: usize) -> Self {
        Self { max_first_bytes, ..Self::default() }
    }

    pub(crate) fn add(&mut self, chunk: &[u8]) {
        self.total_bytes += chunk.len() as u64;
        self.first.extend(&chunk[..chunk.len().min(self.max_first_bytes - self.first.len())]);
        self.ends.extend(chunk);
        if self.ends.len() > 2 * END_BYTES {
            self.ends.splice(END_BYTES..self.ends.len() - END_BYTES, "\n…\n".bytes());
        }
    }
}
