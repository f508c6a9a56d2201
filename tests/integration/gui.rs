//! The server of `tictac gui`, as a browser meets it.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::common::*;

pub struct Server {
    _process: Engine,
    address: String,
}

impl Server {
    pub fn start(folder: &Folder, args: &[&str]) -> Self {
        let mut process = Engine::of(folder.command(&[&["gui", "--port", "0", "--no-open"], args].concat()));
        let address = process.until("http://")[0].trim_start_matches("http://").trim_end_matches('/').to_owned();
        Self { _process: process, address }
    }

    /// The status and the body.
    fn get_as(&self, host: &str, route: &str) -> (u16, String) {
        let (mut stream, mut response) = (TcpStream::connect(&self.address).unwrap(), String::new());
        write!(stream, "GET {route} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n").unwrap();
        stream.read_to_string(&mut response).unwrap();
        (response[9..12].parse().unwrap(), response.split_once("\r\n\r\n").unwrap().1.into())
    }

    pub fn get(&self, route: &str) -> (u16, String) {
        self.get_as(&self.address, route)
    }

    pub fn json(&self, route: &str) -> Value {
        let (status, body) = self.get(route);
        assert_eq!(status, 200, "{body}");
        serde_json::from_str(&body).unwrap()
    }
}

#[test]
fn each_arg_goes_to_the_engine_before_it_and_all_names_differ() {
    let (folder, mock) = (Folder::new(), mock());
    let engines: [&[&str]; 4] = [&[], &["--arg", "late", "--arg", "--engine"], &[], &["--arg=-x"]];
    let server = Server::start(&folder, &engines.map(|args| [&["--engine", &mock], args].concat()).concat());
    let names = ["", " late --engine", " (2)", " -x"].map(|rest| format!("{mock}{rest}"));
    assert_eq!(server.json("/engines"), json!(["tictac", names[0], names[1], names[2], names[3]]));

    folder.run(&["gui", "--arg", "a", "--engine", &mock]).expect(2, "--arg must come after its --engine");
    folder.run(&["gui", "--engine", &mock, "bot.py"]).expect(2, "'--arg' before each argument");
}

#[test]
fn a_request_through_a_forwarded_port_is_told_what_to_do() {
    let folder = Folder::new();
    let server = Server::start(&folder, &["--run", "run"]);
    let port = server.address.rsplit_once(':').unwrap().1;
    for route in ["/", "/index.html", "/run.json", "/games/1.js"] {
        let (status, advice) = server.get_as("localhost:1", route);
        assert_eq!(status, 403);
        assert!(
            advice.contains(&format!("ssh -L {port}:127.0.0.1:{port}")) && advice.contains("--port 1'"),
            "{advice}"
        );
    }
}

#[test]
fn a_socket_carries_an_engines_lines_and_its_end_ends_the_engine() {
    let folder = Folder::new();
    let server = Server::start(&folder, &["--engine", &mock(), "--arg", "parent", "--arg", "pids"]);
    assert!(server.get("/").1.contains("main.js"));
    let (mut socket, _) = tungstenite::connect(format!("ws://{}/engines/1", server.address)).unwrap();
    socket.send("isready".into()).unwrap();
    assert_eq!(socket.read().unwrap().to_text().unwrap(), "readyok");
    drop(socket);
    folder.await_deaths("pids");
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs Unix")]
fn a_bots_folder_is_offered_and_runs_in_its_folder() {
    let folder = Folder::with(&[("bots/ada/weights.txt", "1")]);
    crate::bot_folders::write_bot(&folder, "bots/ada", "test -f weights.txt || exit 1");
    let server = Server::start(&folder, &["--engine", "bots/ada", "--memory", "100", "--no-sandbox"]);
    assert_eq!(server.json("/engines"), json!(["tictac", "bots/ada"]));
    let (mut socket, _) = tungstenite::connect(format!("ws://{}/engines/1", server.address)).unwrap();
    socket.send("isready".into()).unwrap();
    assert_eq!(socket.read().unwrap().to_text().unwrap(), "readyok");
}

#[test]
fn standard_error_comes_only_to_a_socket_that_asks_for_it() {
    let folder = Folder::new();
    let server = Server::start(&folder, &["--engine", &mock(), "--arg", "crash"]);
    let hears_errors = |query: &str| {
        let (mut socket, _) = tungstenite::connect(format!("ws://{}/engines/1{query}", server.address)).unwrap();
        socket.send("go depth 1".into()).unwrap();
        std::iter::from_fn(|| socket.read().ok()).any(|message| message.is_binary())
    };
    assert!(hears_errors("?stderr"));
    assert!(!hears_errors(""));
}
