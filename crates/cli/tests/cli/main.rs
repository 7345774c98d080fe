//! The `whorl` command, run as its users run it.

mod builtins;
mod check;
mod class;
mod cleanup;
mod desk;
mod folders;
mod golden;
mod guards;
mod icpc;
mod jury;
mod languages;
mod manual;
mod polygon;
mod released;
mod stress;
mod verdicts;
