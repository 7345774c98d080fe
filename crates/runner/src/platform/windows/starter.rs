//! The runner's side of the thread that watches a program.

use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use super::streams::{Event, Handle, OwnedHandle, Readiness};
use super::watch::{Signals, watch};
use crate::launch::{Launch, Reply};
use crate::platform::Activity;
use crate::runner::lock;

pub(crate) struct Starter {
    signals: Arc<Signals>,
    watcher: Mutex<Option<JoinHandle<Reply>>>,
}

impl Starter {
    pub(crate) fn new(_scratch: &Path) -> io::Result<Self> {
        let signals = Signals {
            stop: Event::new()?,
            ended: Event::new()?,
            activity: Mutex::new(Activity::Working),
        };
        Ok(Self { signals: signals.into(), watcher: Mutex::default() })
    }

    pub(crate) fn launch(&mut self, launch: Launch, streams: &[Handle]) -> io::Result<()> {
        let streams = streams
            .iter()
            .map(Handle::try_clone_to_owned)
            .collect::<io::Result<Vec<OwnedHandle>>>()?;
        let signals = Arc::clone(&self.signals);
        signals.stop.reset();
        *lock(&signals.activity) = Activity::Working;

        let watcher = thread::Builder::new().spawn(move || {
            let reply = watch(&launch, &streams, &signals);
            signals.ended.set();
            // The streams close only now, so a peer sees their end after the report is in.
            drop(streams);
            reply
        })?;
        *lock(&self.watcher) = Some(watcher);
        Ok(())
    }

    pub(crate) fn stop(&self) -> io::Result<()> {
        self.signals.stop.set();
        Ok(())
    }

    pub(crate) fn readiness(&self) -> Readiness<'_> {
        self.signals.ended.readiness()
    }

    pub(crate) fn reply(&self) -> io::Result<Reply> {
        let reply = lock(&self.watcher).take().and_then(|watcher| watcher.join().ok());
        self.signals.ended.reset();
        reply.ok_or_else(|| io::Error::other("the thread that watches a program has gone"))
    }

    pub(crate) fn activity(&self) -> Activity {
        *lock(&self.signals.activity)
    }
}

impl Drop for Starter {
    fn drop(&mut self) {
        self.signals.stop.set();
        let _ = self.reply();
    }
}
