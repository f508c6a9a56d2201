//! The numbers and the order of moves, and the kinds of the errors that refuse them.

use tictac::game::{FenErrorKind, Game, IllegalMoveKind, RuleSet, Setup, trek, two};

const SIX_FIRES: &str = "xd@0,0*/xd@1,0*/xd@2,0*/xd@3,0*/xd@4,0*/xd@5,0*/xf@6,0/xg@7,0/of@7,1/om@7,-1 x g";
const MIDDLE: &str = "5/2x2/1ox2/1o3/x4 c3 x 0 2 4";

fn game(rule_set: &str, fen: &str) -> Game {
    let setup = Setup::new(rule_set.parse().unwrap());
    if fen.is_empty() { Game::start(setup) } else { Game::from_fen(setup, fen).unwrap() }
}

#[test]
fn numbers_are_pinned_and_each_names_one_move() {
    for (game, count, pinned) in [
        (game("two-hard", ""), 634, &[(0, "a1"), (1, "a1b1"), (312, "c3"), (625, "@b2"), (633, "@d4")][..]),
        (game("two-easy", "3/3/3 b2 x 4 4"), 82, &[(80, "c3"), (81, "@b2")]),
        (game("two-easy", "8/8/8/8/8/8/8/8 b2 x 4 4"), 4132, &[(4094, "h8g8"), (4131, "@g7")]),
        (game("trek", ""), 1300, &[(0, "0,-25"), (1, "-1,-24"), (649, "-1,0"), (650, "1,0"), (1299, "0,25")]),
        (game("trek-boxed", SIX_FIRES), 9100, &[(657, "8,0"), (1957, "8,0:0,0"), (8457, "8,0:5,0")]),
    ] {
        assert_eq!((game.move_numbers(), game.numbered_move(count)), (count, None));
        for &(number, text) in pinned {
            assert_eq!(game.numbered_move(number).unwrap().to_string(), text);
        }
        for number in 0..count {
            assert_eq!(game.move_number(game.numbered_move(number).unwrap()), Some(number));
        }
    }
}

#[test]
fn legal_moves_have_numbers_and_come_in_byte_order() {
    for mut game in RuleSet::all().map(|rule_set| game(rule_set.name(), "")).chain([game("trek-boxed", SIX_FIRES)]) {
        while game.outcome().is_none() {
            let moves = game.legal_moves();
            assert!(moves.is_sorted_by_key(|mv| mv.to_string()));
            assert!(moves.iter().all(|&mv| game.numbered_move(game.move_number(mv).unwrap()) == Some(mv)));
            game.play(moves[game.plies() * 7 % moves.len()]).unwrap();
        }
    }
}

#[test]
fn moves_compare_as_their_notation_does() {
    fn check<M: Ord + std::str::FromStr<Err: std::fmt::Debug>>(words: &str) {
        for (a, b) in words.split(' ').flat_map(|a| words.split(' ').map(move |b| (a, b))) {
            assert_eq!(a.parse::<M>().unwrap().cmp(&b.parse().unwrap()), a.cmp(b), "{a} {b}");
        }
    }
    check::<two::Move>("a1 a2 b1 a1a1 a1a2 a1b1 h8 @b3 @c2");
    check::<trek::Move>(
        "0,0 0,1 0,10 0,2 0,1:0,1 0,1:0,10 0,1:-1,0 0,10:2,0 1,0 10,0 2,0 -1,0 -10,0 -2,0 0,-1 -128,127 100,0",
    );
}

#[test]
fn an_illegal_move_names_its_rule() {
    use IllegalMoveKind::*;
    let trek = "xd@0,0/om@1,0 x d";
    for (rule_set, fen, moves, kind) in [
        ("two-hard", "", "zz", Notation),
        ("two-hard", "", "a1", Opening),
        ("two-hard", "", "@b3", Opening),
        ("two-hard", "", "h8", OffBoard),
        ("two-hard", "", "c3 b2 c4 b3 a1", AddOutsideGrid),
        ("two-hard", "", "c3 b2 c4 b3 c2 d2", GameOver),
        ("two-hard", MIDDLE, "d2", EmptyReserve),
        ("two-hard", MIDDLE, "b2d2", NotOwnPiece),
        ("two-hard", MIDDLE, "a1d2", LiftOutsideGrid),
        ("two-strict", MIDDLE, "c3e5", DropOutsideGrid),
        ("two-hard", MIDDLE, "@a1", GridOffBoard),
        ("two-hard", MIDDLE, "@c3", GridUnmoved),
        ("two-hard", MIDDLE, "@d4", GridOutOfReach),
        ("trek", trek, "0,0", Occupied),
        ("trek", trek, "5,5", NotAdjacent),
        ("trek", trek, "2,0", TerrainMismatch),
        ("trek", trek, "0,1:0,0", FireCannotMove),
        ("trek-boxed", SIX_FIRES, "+d", NotInBag),
        ("trek-boxed", SIX_FIRES, "8,0", FireMustMove),
        ("trek-boxed", SIX_FIRES, "8,0:7,0", NotOwnFire),
    ] {
        assert_eq!(game(rule_set, fen).play_all(moves).unwrap_err().kind(), kind, "{moves}");
    }
}

#[test]
fn a_bad_fen_names_its_fault() {
    use FenErrorKind::*;
    for (rule_set, fen, kind) in [
        ("two-hard", "3/3/3", FieldCount),
        ("two-hard", "3/3 b2 x 4 4", BoardSize),
        ("two-hard", "3/3/4 b2 x 4 4", Row),
        ("two-hard", "3/3/3 z x 4 4", Grid),
        ("two-hard", "3/3/3 b2 z 4 4", Turn),
        ("two-hard", "3/3/3 b2 x z 4", Reserve),
        ("two-hard", "3/3/3 b2 x 1 4", PieceCount),
        ("two-hard", "3/3/3 b2 x 4 4 z", Ply),
        ("trek", "xd@0,0 x d", TileCount),
        ("trek", "xd@0,0/z x d", Tile),
        ("trek", "xd@0,0/od@0,0 x d", OverlappingTiles),
        ("trek", "xd@1,0/od@2,0 x d", NoOrigin),
        ("trek", "xd@0,0/od@2,0 x d", DetachedTile),
        ("trek", "xl@0,0/ol@1,0/xl@2,0 x d", TerrainCount),
        ("trek", &SIX_FIRES.replace("6,0", "6,0*"), FireCount),
        ("trek", "xl@0,0/ol@1,0 x l", Hand),
        ("trek", "xl@0,0/ol@1,0 x d z", Seed),
    ] {
        assert_eq!(Game::from_fen(Setup::new(rule_set.parse().unwrap()), fen).unwrap_err().kind(), kind, "{fen}");
    }
}
