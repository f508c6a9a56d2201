//! A run's standings and games in the browser: written as a static site, or served while the run goes on.
//!
//! The page knows no rules and has no engine. It gets an index of the games, and loads a script with a batch of them
//! when one is opened. Scripts are used because browsers let a page at `file://` load nothing else.

mod batch;
mod index;
mod live;
mod page;
mod site;

pub(crate) use live::routes;
pub(crate) use site::Site;
