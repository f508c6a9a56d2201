//! `report --feedback`.
#![cfg(unix)]

use serde_json::Value;

use crate::class::{class, play};
use crate::common::*;

#[test]
fn a_page_has_its_own_bots_story_and_nothing_private() {
    let crash = "echo \"  File \\\"$PWD/bot.py\\\", line $$\" >&2; echo 'KeyError: <b>' >&2; exit 1";
    let folder = class(&[("ann", ANSWER), ("bob", "echo rival-secret >&2; echo bestmove 99,99"), ("my (cy)", crash)]);
    folder.write_program("in/dan/bot", "echo \"ImportError in $PWD/bot\" >&2; exit 1");
    let seed = play(&folder, "--pairs 2").json(0)["seed"].to_string();
    for _ in 0..2 {
        folder.line("report run --feedback pages").expect(0, "The feedback is in pages");
    }
    let names = ["ann", "bob", "my (cy)", "dan"];
    let [ann, bob, cy, dan] = names.map(|name| folder.read(&format!("pages/{name}.html")).replace("&#x2f;", "/"));
    assert!(ann.contains("Rank 1 of 4,") && ann.contains("12 of 12") && ann.contains("4 are walkovers"));
    assert!(bob.contains("Rank 2 of 4, shared") && bob.contains("rival-secret"));
    assert!(cy.contains("In 6 games, your bot exited with status 1") && cy.matches("KeyError: &lt;b&gt;").count() == 1);
    assert!(cy.contains("File &quot;bot.py&quot;, line"));
    assert!(dan.contains("sat out: it cannot start") && dan.contains("ImportError in bot"));
    let place = folder.path("").file_name().unwrap().to_str().unwrap().to_owned();
    for page in [&ann, &cy, &dan] {
        for private in ["rival-secret", "bob", &seed, &place, "in/", "<script", "src=", "href="] {
            assert!(!page.contains(private), "{private}");
        }
    }
    play(&folder, "--pairs 2 --drop bob").expect(0, "games");
    folder.line("report run --feedback pages").expect(0, "ImportError");
    assert!(!folder.path("pages/bob.html").exists());
    folder.write("pages/ann.html", "my own notes");
    folder.line("report run --feedback pages --csv grades.csv").expect(2, "would overwrite");
    assert!(!folder.path("grades.csv").exists());
}

#[test]
fn the_mistakes_are_the_reviews_five_worst() {
    for game in ["trek", "two-hard --book book"] {
        let folder = Folder::with(&[("book", "4/4/4/4 b2 x 4 4")]);
        let engines =
            "--engine name=../a option.Skill=1 --engine name=A/b option.Skill=0 --engine name=a/b option.Skill=0";
        folder
            .line(&format!("match --game {game} --seed 1 --pairs 2 --out run {engines} --each depth=1"))
            .expect(0, "12 games");
        folder.line("report run --feedback pages").expect(0, "feedback");
        let review = folder.line("review run --json").json(0);
        for (name, file) in [("../a", "..%2Fa"), ("A/b", "A%2Fb"), ("a/b", "a%2Fb-2")] {
            let page = folder.read(&format!("pages/{file}.html"));
            let own = review["mistakes"].as_array().unwrap().iter().filter(|it| it["player"] == name);
            let (shown, others): (Vec<&Value>, _) =
                own.partition(|it| page.contains(&format!("Game {}, ply {}.", it["id"], it["ply"])));
            assert_eq!((shown.len(), page.matches("<svg").count()), (5, 5), "{game} {name}");
            let least = shown.iter().map(|it| it["loss"].as_f64().unwrap()).fold(1.0, f64::min);
            let is_repeat = |it: &Value| shown.iter().any(|own| own["fen"] == it["fen"]);
            assert!(others.iter().all(|it| it["loss"].as_f64().unwrap() <= least || is_repeat(it)));
        }
    }
}
