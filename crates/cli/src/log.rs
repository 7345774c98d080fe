//! `WHORL_LOG`: why a guess, a search or a choice of file went as it did.

use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::terminal;

/// Users' text is logged with `?`, which escapes it.
pub(crate) fn start() {
    let Ok(filter) = std::env::var("WHORL_LOG") else { return };
    match filter.parse::<Targets>() {
        Ok(targets) => {
            let lines =
                tracing_subscriber::fmt::layer().without_time().with_writer(std::io::stderr);
            tracing_subscriber::registry().with(lines).with(targets).init();
        }
        Err(error) => terminal::warn(format!("WHORL_LOG is not read: {error}")),
    }
}
