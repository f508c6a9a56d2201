//! `tictac gui`: serves the page, and carries protocol lines between it and child engines.

mod bridge;
mod filter;
mod server;
mod tables;

pub(crate) use server::{FILES, OfferedEngine, PageFile, file_routes, page_files, serve};
