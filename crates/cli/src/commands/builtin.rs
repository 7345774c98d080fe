//! `problems` and `draw`.

use whorl_core::{Figure, Puzzle, Window};
use whorl_package::Problem;

use crate::Status;
use crate::arguments::{Draw, Picture};
use crate::report::Table;
use crate::terminal::print_data;

pub(crate) fn problems() -> anyhow::Result<Status> {
    let mut table = Table::new(&["name", ">time", ">memory", "mode", "task"]);
    for puzzle in Puzzle::ALL {
        let problem = Problem::open(puzzle.name().as_ref())?;
        let rules = &problem.rules;
        let task = match puzzle {
            Puzzle::Coil => "wind a path into an n × n board",
            Puzzle::Snake => "wind 1 to n² into a matrix",
            _ => "show a window of a fractal outline",
        };
        let time = format!("{} s", rules.limits.cpu.as_secs_f64());
        let memory = format!("{} MiB", rules.limits.memory_mib);
        let mode = rules.comparison.mode().name();
        table.add(vec![puzzle.name().into(), time, memory, mode.into(), task.into()]);
    }
    table.print().map(|()| Status::Fine)
}

pub(crate) fn draw(arguments: &Draw) -> anyhow::Result<Status> {
    let figure = match arguments.picture {
        Picture::Coil => Figure::Coil(arguments.size),
        Picture::Snake => Figure::Snake(arguments.size),
        Picture::Gstar => Figure::Gstar(arguments.size),
    };
    let window = match arguments.window.as_deref() {
        Some(&[row, column, height, width]) => Some(Window { row, column, height, width }),
        _ => None,
    };
    let mut rows = figure.rows(window).map_err(|error| match error {
        whorl_core::SizeError::TooManyCells { .. } if window.is_none() => {
            anyhow::anyhow!("{error} with --window X Y H W")
        }
        other => other.into(),
    })?;
    print_data(|out| rows.try_for_each(|row| writeln!(out, "{row}"))).map(|()| Status::Fine)
}
