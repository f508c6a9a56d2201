//! `gui --run`: the viewer's routes, for a run that may still be changing. The run's folder is only ever read.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use axum::Router;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;

use super::batch::Batch;
use super::index::{self, Row};
use super::page;
use crate::host::{gui, report};
use crate::lock;
use crate::run::{Folder, GameRecord, Run};

/// How a change is noticed: whether each folder is held, and the size and time of its journal and its settings.
type Stamp = Vec<(bool, [Option<(u64, SystemTime)>; 2])>;

/// The run as it was last read whole.
#[derive(Default)]
struct Snapshot {
    stamp: Stamp,
    index: String,
    /// The index's `ETag`.
    tag: String,
    /// Each game by the name of its batch. It is kept as JSON, which is several times smaller than a `GameRecord`.
    games: HashMap<String, String>,
}

struct LiveRun {
    folders: Vec<PathBuf>,
    latest: Mutex<Arc<Snapshot>>,
}

impl LiveRun {
    fn stamp(&self) -> Stamp {
        let of_file = |path| fs::metadata(path).and_then(|file| Ok((file.len(), file.modified()?))).ok();
        let of_folder = |folder: Folder| (folder.is_held(), [folder.journal(), folder.settings_file()].map(of_file));
        self.folders.iter().map(|path| of_folder(Folder::new(path))).collect()
    }

    /// Reads from the start, since lines may have been removed or changed as well as added.
    fn read(&self) -> anyhow::Result<Snapshot> {
        let stamp = self.stamp();
        let run = Run::open(&self.folders)?;
        let (mut rows, mut games) = (Vec::new(), HashMap::new());
        let merged = report::merge(&run, None, None, |game| {
            let (mut row, text) = (Row::new(game), game.to_string());
            row.file = index::file_name(&text);
            games.insert(row.file.clone(), text);
            rows.push(row);
            Ok(())
        })?;
        let index = index::as_json(&merged.summary, rows)?;
        Ok(Snapshot { stamp, tag: format!("\"{:x}\"", index::digest(&index)), index, games })
    }

    fn current(&self) -> anyhow::Result<Arc<Snapshot>> {
        let latest = lock(&self.latest).clone();
        if self.stamp() == latest.stamp {
            return Ok(latest);
        }
        // A line that was finished while it was being read looks broken, but only the first time.
        let snapshot = Arc::new(self.read().or_else(|_| self.read())?);
        *lock(&self.latest) = Arc::clone(&snapshot);
        Ok(snapshot)
    }

    fn index(&self, request: &HeaderMap) -> anyhow::Result<Response> {
        let snapshot = self.current()?;
        let headers = [(header::CONTENT_TYPE, "application/json"), (header::ETAG, &snapshot.tag)];
        Ok(if request.get(header::IF_NONE_MATCH).is_some_and(|known| *known == snapshot.tag) {
            (StatusCode::NOT_MODIFIED, headers).into_response()
        } else {
            (headers, snapshot.index.clone()).into_response()
        })
    }

    fn game(&self, name: &str) -> anyhow::Result<Response> {
        let snapshot = lock(&self.latest).clone();
        let Some(game) = snapshot.games.get(name) else { return Ok(StatusCode::NOT_FOUND.into_response()) };
        let mut batch = Batch::default();
        batch.add(&GameRecord::from_line(game.as_bytes())?)?;
        Ok(([(header::CONTENT_TYPE, "text/javascript; charset=utf-8")], batch.into_script()?).into_response())
    }
}

/// Answers from another thread, as the server's own also carries the engines' lines.
async fn answer(work: impl FnOnce() -> anyhow::Result<Response> + Send + 'static) -> Response {
    let answered = tokio::task::spawn_blocking(work).await.unwrap_or_else(|failure| Err(failure.into()));
    answered.unwrap_or_else(|error| (StatusCode::SERVICE_UNAVAILABLE, format!("{error:#}")).into_response())
}

pub(crate) fn routes(folders: Vec<PathBuf>) -> anyhow::Result<Router> {
    let index = |State(run): State<Arc<LiveRun>>, request: HeaderMap| answer(move || run.index(&request));
    let game = |State(run): State<Arc<LiveRun>>, Path(name): Path<String>| answer(move || run.game(&name));
    let routes = Router::new()
        .route("/", get(Html(page::served()?)))
        .route("/run.json", get(index))
        .route("/games/{name}", get(game))
        .with_state(Arc::new(LiveRun { folders, latest: Mutex::default() }));
    Ok(routes.merge(gui::file_routes(page::FILES)))
}
