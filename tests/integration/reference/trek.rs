use std::collections::{BTreeMap, BTreeSet};

use super::mistakes::makes;
use super::{Reference, other, win};

/// y, then x, so that a map sorts as a FEN does.
type Square = (i32, i32);

#[derive(Clone, Copy)]
pub struct Tile {
    side: char,
    terrain: char,
    fire: bool,
}

#[derive(Clone)]
pub struct Trek {
    rules: &'static str,
    seed: u64,
    pub tiles: BTreeMap<Square, Tile>,
    turn: char,
    pub hand: char,
}

fn name((y, x): Square) -> String {
    format!("{x},{y}")
}

fn square(name: &str) -> Square {
    let (x, y) = name.split_once(',').unwrap();
    (y.parse().unwrap(), x.parse().unwrap())
}

impl Trek {
    pub fn start(rules: &'static str, seed: u64) -> Self {
        let mut game = Trek { rules, seed, tiles: BTreeMap::new(), turn: 'x', hand: '-' };
        for (x, side) in [(0, 'x'), (1, 'o')] {
            game.tiles.insert((0, x), Tile { side, terrain: game.dealt(), fire: false });
        }
        game.hand = game.dealt();
        game
    }

    pub fn from_fen(rules: &'static str, fen: &str) -> Self {
        let fields: Vec<&str> = fen.split(' ').collect();
        let tile = |text: &str| {
            let [side, terrain] = [0, 1].map(|at| text.as_bytes()[at].into());
            (square(text[3..].trim_end_matches('*')), Tile { side, terrain, fire: text.ends_with('*') })
        };
        let (tiles, seed) =
            (fields[0].split('/').map(tile).collect(), fields.get(3).map_or(1, |seed| seed.parse().unwrap()));
        let mut game = Trek { rules, seed, tiles, turn: fields[1].parse().unwrap(), hand: fields[2].parse().unwrap() };
        if game.hand == '-' && game.result() == "none" {
            game.hand = game.dealt();
        }
        game
    }

    pub fn bag(&self) -> Vec<char> {
        let mut bag = "ddddddffffffggggggllmmmmmm".to_owned();
        self.tiles.values().for_each(|tile| bag = bag.replacen(tile.terrain, "", 1));
        bag.chars().collect()
    }

    fn dealt(&self) -> char {
        let mut z = (0..=self.tiles.len()).fold(self.seed, |state, _| state.wrapping_add(0x9E3779B97F4A7C15));
        z = (z ^ (z >> 30)).wrapping_mul(0xBF58476D1CE4E5B9);
        z = (z ^ (z >> 27)).wrapping_mul(0x94D049BB133111EB);
        self.bag()[((z ^ (z >> 31)) % self.bag().len() as u64) as usize]
    }

    fn fires(&self, side: char) -> Vec<Square> {
        self.tiles.iter().filter(|(_, tile)| tile.fire && tile.side == side).map(|(&square, _)| square).collect()
    }

    pub fn points(&self, side: char) -> usize {
        let scores = |n: &i32| n % 2 == 1 || !makes("four-neighbours");
        let around = |(y, x): Square| (0..9).filter(scores).map(move |n| (y - 1 + n / 3, x - 1 + n % 3));
        let empty = self.fires(side).into_iter().flat_map(around).filter(|square| !self.tiles.contains_key(square));
        if makes("shared-square-once") { empty.collect::<BTreeSet<_>>().len() } else { empty.count() }
    }

    fn empty_beside(&self, wanted: impl Fn(char) -> bool) -> BTreeSet<Square> {
        let beside = |&(y, x): &Square| {
            (0..9).filter(|n| n % 2 == 1 || makes("corners-touch")).map(move |n| (y - 1 + n / 3, x - 1 + n % 3))
        };
        let squares = self.tiles.iter().filter(|(_, tile)| wanted(tile.terrain)).flat_map(|(square, _)| beside(square));
        squares.filter(|square| !self.tiles.contains_key(square)).collect()
    }

    fn makes_line(&self, (y, x): Square) -> bool {
        let counts = |square| {
            let blocks = self.rules == "trek-boxed" && !makes("fire-counts") || makes("fire-blocks");
            let fits = |tile: &Tile| tile.terrain == self.hand || !makes("same-terrain");
            let own = |tile: &Tile| tile.side == self.turn && !(tile.fire && blocks) && fits(tile);
            square == (y, x) || self.tiles.get(&square).is_some_and(own)
        };
        let firsts = || (-2..=0).filter(|&first| first != -1 || !makes("line-at-end"));
        [(1, 0), (0, 1), (1, 1), (1, -1)][..if makes("no-diagonals") { 2 } else { 4 }]
            .iter()
            .any(|(dy, dx)| firsts().any(|first| (first..first + 3).all(|n| counts((y + n * dy, x + n * dx)))))
    }
}

impl Reference for Trek {
    fn fen(&self) -> String {
        let tile = |(&square, tile): (&Square, &Tile)| {
            format!("{}{}@{}{}", tile.side, tile.terrain, name(square), if tile.fire { "*" } else { "" })
        };
        format!("{} {} {}", self.tiles.iter().map(tile).collect::<Vec<_>>().join("/"), self.turn, self.hand)
    }

    fn turn(&self) -> char {
        self.turn
    }

    fn result(&self) -> &'static str {
        let (x, o) = (self.fires('x').len(), self.fires('o').len());
        let is_race = self.rules == "trek-race" && !makes("race-goes-on") || makes("ends-at-six");
        let ends_at_twelve = self.rules != "trek-boxed" && !makes("twelve-goes-on") || makes("boxed-ends-at-twelve");
        let over = self.tiles.len() == 26 || ends_at_twelve && x + o == 12 || is_race && x.max(o) == 6;
        let fires = |side| if makes("tie-skips-fires") { 0 } else { self.fires(side).len() };
        let standing = |side| (self.points(side), fires(side), (side == self.turn) != makes("last-mover-wins"));
        if over { win(if standing('x') > standing('o') { 'x' } else { 'o' }) } else { "none" }
    }

    fn moves(&self) -> Vec<String> {
        if self.result() != "none" {
            return Vec::new();
        }
        let mut open = self.empty_beside(|terrain| terrain == self.hand || terrain == 'l' && !makes("lake-no-match"));
        let is_stuck = makes("enclosed-is-stuck") && self.tiles.values().any(|tile| tile.terrain == self.hand);
        if open.is_empty() && !is_stuck || self.hand == 'l' && !makes("lake-needs-lake") || makes("any-terrain") {
            open = self.empty_beside(|_| true);
        }
        let (fires, mut moves) = (self.fires(self.turn), Vec::new());
        for square in open {
            if self.rules == "trek-boxed" && fires.len() == 6 && self.makes_line(square) && !makes("fire-stays") {
                moves.extend(makes("fire-may-stay").then(|| name(square)));
                moves.extend(fires.iter().map(|&fire| format!("{}:{}", name(square), name(fire))));
            } else {
                moves.push(name(square));
            }
        }
        moves.sort();
        moves
    }

    fn play(&mut self, mv: &str) {
        let squares: Vec<Square> = mv.split(':').map(square).collect();
        let line = self.makes_line(squares[0]);
        if let Some(from) = squares.get(1) {
            self.tiles.get_mut(from).unwrap().fire = false;
        }
        let fire = line && (self.fires(self.turn).len() < 6 || makes("seventh-fire"));
        self.tiles.insert(squares[0], Tile { side: self.turn, terrain: self.hand, fire });
        self.turn = other(self.turn);
        self.hand = if self.result() == "none" { self.dealt() } else { '-' };
    }

    fn draws(&self) -> Vec<Self> {
        let terrains: BTreeSet<char> = self.bag().into_iter().collect();
        terrains.into_iter().map(|hand| Trek { hand, ..self.clone() }).collect()
    }
}
