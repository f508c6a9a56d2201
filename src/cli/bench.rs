//! `tictac bench`.

use std::fmt;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use serde::Serialize;

use super::{Status, show};
use crate::game::{Game, Setup};
use crate::search::{Limits, Report, Searcher};

/// Rule set, FEN and depth: openings, middle games and an exact endgame.
const WORKLOAD: [(&str, &str, u32); 10] = [
    ("two-hard", "5/5/5/5/5 c3 x 4 4", 9),
    ("two-hard", "5/1x3/2ox1/1o3/5 c4 x 2 2", 7),
    ("two-easy", "5/5/5/5/5 b2 x 4 4", 9),
    ("two-medium", "5/5/5/5/5 c3 x 4 4", 8),
    ("two-strict", "8/8/8/3xo3/3ox3/8/8/8 d4 x 4 4", 9),
    ("two-berkeley", "4/4/4/4 b2 x 4 4", 10),
    ("trek", "xl@0,0/om@1,0 x f", 4),
    ("trek-race", "xd@1,-1/xf@0,0/od@1,0/xf@0,1/om@1,1 o d", 4),
    ("trek-boxed", "xf@-1,0/xf@0,0/ol@1,0/xg@2,0/of@0,1/og@3,0 x m", 4),
    (
        "trek",
        "xd@1,-1/od@2,-1/xd@3,-1/xg@4,-1/of@-2,0/xf@-1,0/xf@0,0/od@1,0/og@3,0/og@4,0/xf@0,1/om@1,1/xg@3,1/xm@0,2*/om@1,2*/ol@2,1/xm@0,3*/og@5,0* x d",
        8,
    ),
];

/// Search a fixed set of positions; the node count changes only when the search does
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tictac bench")]
pub(super) struct Args {
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct SearchFigures {
    game: &'static str,
    depth: u32,
    nodes: u64,
    nps: u64,
}

#[derive(Serialize)]
struct Totals {
    searches: Vec<SearchFigures>,
    nodes: u64,
    nps: u64,
}

impl fmt::Display for Totals {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for SearchFigures { game, depth, nodes, nps } in &self.searches {
            writeln!(f, "{game:<12} depth {depth:>2}: {nodes:>9} at {nps:>9} a second")?;
        }
        write!(f, "{} nodes {} nps", self.nodes, self.nps)
    }
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<Status> {
        let rate = |nodes: u64, since: Instant| (nodes as f64 / since.elapsed().as_secs_f64()) as u64;
        let (mut searcher, mut searches, start) = (Searcher::new(), Vec::new(), Instant::now());
        for (name, fen, depth) in WORKLOAD {
            let (game, mut nodes, start) = (Game::from_fen(Setup::new(name.parse()?), fen)?, 0, Instant::now());
            searcher.clear();
            searcher.search(&game, &Limits::new().depth(depth), &AtomicBool::new(false), |report| {
                if let Report::Line(line) = report {
                    nodes = line.progress().nodes();
                }
            });
            searches.push(SearchFigures { game: name, depth, nodes, nps: rate(nodes, start) });
        }
        let nodes = searches.iter().map(|search| search.nodes).sum();
        show(&Totals { searches, nodes, nps: rate(nodes, start) }, self.json).map(|()| Status::Ok)
    }
}
