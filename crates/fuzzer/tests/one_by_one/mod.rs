//! A function as the test of a reduction, for tests and fuzz targets.
#![allow(dead_code, reason = "each program uses a part")]

use whorl_fuzzer::reduce::{Trial, Trials};

/// How many tries are left to chance once no single edit helps.
#[derive(Clone, Copy)]
pub(crate) enum Effort {
    Least = 0,
    Light = 40,
    Thorough = 1500,
}

pub(crate) struct OneByOne<F> {
    test: F,
    effort: Effort,
    waiting: Vec<u8>,
}

impl<F: FnMut(&[u8]) -> Trial> OneByOne<F> {
    pub(crate) fn new(effort: Effort, test: F) -> Self {
        Self { test, effort, waiting: Vec::new() }
    }
}

impl<F: FnMut(&[u8]) -> Trial> Trials for OneByOne<F> {
    fn width(&self) -> usize {
        1
    }

    fn start(&mut self, input: Vec<u8>) {
        self.waiting = input;
    }

    fn finish(&mut self) -> Trial {
        (self.test)(&self.waiting)
    }

    fn abandon(&mut self) {}

    fn spare_tries(&self) -> usize {
        self.effort as usize
    }
}
