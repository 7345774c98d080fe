//! The `whorl` command, run as its users run it.

mod builtins;
mod check;
mod class;
mod cleanup;
mod desk;
mod differential;
mod folders;
mod golden;
mod guards;
mod guess;
mod icpc;
mod icpc_programs;
mod icpc_scores;
mod jury;
mod languages;
mod machine;
mod manual;
mod polygon;
mod polygon_scores;
mod released;
mod rulebook;
mod shortcuts;
mod stress;
mod unread;
mod verdicts;
