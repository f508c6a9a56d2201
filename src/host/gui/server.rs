//! The routes, and who may use them.

use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::{DefaultBodyLimit, Path, RawQuery, Request, State, WebSocketUpgrade};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use tokio::sync::Semaphore;

use super::bridge;
use super::tables::SolvedTables;
use crate::exchange;
use crate::game::{Game, Setup};
use crate::host::client::Launch;
use crate::host::{console, interrupt};

/// A tab uses up to four: the host, the analyst and two players.
const MOST_ENGINES: usize = 16;
const INTERRUPT_POLL_INTERVAL: Duration = Duration::from_millis(100);
/// Browsers leave this port out of an address.
const HTTP_PORT: u16 = 80;
const LONGEST_MESSAGE: usize = 256 << 10;
/// The page reads 20 MB of a file, but more may be pasted.
const LARGEST_FILE_BYTES: usize = 64 << 20;
const POLICY: &str =
    "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'; form-action 'none'";

/// Builds in files of `src/page`, each under its path there.
macro_rules! page_files {
    ($($kind:literal in $folder:literal: $($name:literal)+;)+) => {
        [$($((
            concat!($folder, $name),
            concat!($kind, "; charset=utf-8"),
            include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/page", $folder, $name)),
        )),+),+]
    };
}
pub(crate) use page_files;

/// A file's route, type and text.
pub(crate) type PageFile = (&'static str, &'static str, &'static str);

/// The first file is also served as `/`, unless a run's viewer takes that place.
pub(crate) const FILES: &[PageFile] = &page_files! {
    "text/html" in "/": "index.html";
    "text/css" in "/common/": "theme.css" "board.css" "record.css";
    "text/javascript" in "/common/": "board.js" "two.js" "trek.js" "dom.js" "move-list.js" "graph.js" "formats.js";
    "text/css" in "/board/": "controls.css" "layout.css";
    "text/javascript" in "/board/": "main.js" "session.js" "game.js" "storage.js" "seats.js" "analysis.js" "engine.js"
        "client.js" "server.js" "record.js" "panels.js" "protocol.js" "transfer.js" "games-file.js" "opening.js"
        "messages.js" "mistakes.js" "words.js" "players.js" "host.js" "saved.js" "recent.js" "real-bag.js" "illegal.js"
        "file.js" "turns.js" "tabs.js" "exchange.js";
};

/// An engine that the page may ask for.
pub(crate) struct OfferedEngine {
    pub name: String,
    pub launch: Launch,
}

struct ServerState {
    offers: Vec<OfferedEngine>,
    permits: Arc<Semaphore>,
    tables: Arc<SolvedTables>,
}

pub(crate) fn file_routes(files: &[PageFile]) -> Router {
    let add = |routes: Router, &(route, kind, text): &PageFile| {
        routes.route(route, get(([(header::CONTENT_TYPE, kind)], text)))
    };
    files.iter().fold(Router::new(), add)
}

/// Serves until Ctrl-C. The first offer is our own engine. `front` has routes that take the board's place at `/`.
pub(crate) fn serve(listener: TcpListener, offers: Vec<OfferedEngine>, front: Option<Router>) -> anyhow::Result<()> {
    let tables = Arc::<SolvedTables>::default();
    let names: serde_json::Value = offers.iter().map(|offer| offer.name.as_str()).collect();
    let server = ServerState { offers, permits: Arc::new(Semaphore::new(MOST_ENGINES)), tables: Arc::clone(&tables) };
    let routes = Router::new()
        .route("/engines", get(([(header::CONTENT_TYPE, "application/json")], names.to_string())))
        .route("/engines/{index}", get(engine))
        .route("/tables/{rule_set}", post(table))
        .with_state(Arc::new(server))
        .route("/exchange", post(ask_library).layer(DefaultBodyLimit::max(LARGEST_FILE_BYTES)))
        .merge(file_routes(FILES))
        .merge(front.unwrap_or_else(|| file_routes(&[("/", FILES[0].1, FILES[0].2)])))
        .layer(middleware::from_fn_with_state(listener.local_addr()?.port(), guard));

    listener.set_nonblocking(true)?;
    let served = tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        use axum::serve::ListenerExt;
        // Lines are short and each is awaited, so they must not be held back to fill a packet.
        let listener = tokio::net::TcpListener::from_std(listener)?.tap_io(|stream| drop(stream.set_nodelay(true)));
        let interrupted = async {
            while !interrupt::requested() {
                tokio::time::sleep(INTERRUPT_POLL_INTERVAL).await;
            }
        };
        tokio::select! {
            served = axum::serve(listener, routes).into_future() => Ok(served?),
            () = interrupted => Ok(()),
        }
    });
    // An engine's thread may keep the tables from being dropped before the process ends.
    tables.delete();
    served
}

/// Refuses requests from other sites' pages. They can reach this port under our address, or under their own name by
/// DNS rebinding.
fn is_from_own_page(headers: &HeaderMap, port: u16) -> bool {
    let is_own = |value: &HeaderValue, scheme: &str| {
        let named = |host| {
            *value == format!("{scheme}{host}:{port}") || port == HTTP_PORT && *value == format!("{scheme}{host}")
        };
        ["127.0.0.1", "localhost"].into_iter().any(named)
    };
    let all_own = |name, scheme| headers.get_all(name).iter().all(|value| is_own(value, scheme));
    headers.contains_key(header::HOST) && all_own(header::HOST, "") && all_own(header::ORIGIN, "http://")
}

/// The text for a refused request. The usual cause is a port that is forwarded under another number or name.
fn refusal(headers: &HeaderMap, port: u16) -> String {
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok());
    let asked: Option<u16> = host.and_then(|host| host.rsplit_once(':')?.1.parse().ok());
    let restart = asked.filter(|&asked| asked != port).map(|asked| {
        format!("Or start it again as 'tictac gui --port {asked}', and forward port {asked} to port {asked}.\n")
    });
    format!(
        "This server answers only its own page, at http://127.0.0.1:{port}/ or http://localhost:{port}/.\n\
         If you forward its port, use the same number at both ends, as in 'ssh -L {port}:127.0.0.1:{port} HOST', \
         and open that address.\n{}",
        restart.unwrap_or_default()
    )
}

async fn guard(State(port): State<u16>, request: Request, next: Next) -> Response {
    if !is_from_own_page(request.headers(), port) {
        return (StatusCode::FORBIDDEN, refusal(request.headers(), port)).into_response();
    }
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-cache"),
    ];
    (headers, next.run(request).await).into_response()
}

async fn ask_library(request: String) -> Result<String, (StatusCode, String)> {
    // The work goes to another thread, since this one also carries the engines' lines.
    let answer = tokio::task::spawn_blocking(move || exchange::answer(&request)).await;
    answer.unwrap_or_else(|failure| Err(failure.to_string())).map_err(|why| (StatusCode::BAD_REQUEST, why))
}

/// Waits until the board of a FEN has a table, and answers with the value for the option `Tables`, or else `auto`.
async fn table(State(server): State<Arc<ServerState>>, Path(rule_set): Path<String>, fen: String) -> String {
    let game = rule_set.parse().ok().and_then(|rule_set| Game::from_fen(Setup::new(rule_set), &fen).ok());
    let provide = move || server.tables.provide(game?).map_err(|why| console::warn(format!("{why:#}"))).ok();
    tokio::task::spawn_blocking(provide).await.ok().flatten().unwrap_or("auto".into())
}

/// With the query `stderr`, which the page gives, each line of standard error comes as a binary message.
async fn engine(
    State(server): State<Arc<ServerState>>,
    Path(index): Path<usize>,
    RawQuery(query): RawQuery,
    upgrade: WebSocketUpgrade,
) -> Response {
    let Some(offer) = server.offers.get(index) else { return StatusCode::NOT_FOUND.into_response() };
    let request = bridge::Request {
        launch: offer.launch.clone(),
        tables: (index == 0).then(|| Arc::clone(&server.tables)),
        wants_errors: query.as_deref() == Some("stderr"),
    };
    let permit = Arc::clone(&server.permits).try_acquire_owned().ok();
    let upgrade = upgrade.max_message_size(LONGEST_MESSAGE).max_frame_size(LONGEST_MESSAGE);
    upgrade.on_upgrade(|socket| bridge::connect(socket, request, permit))
}
