//! Which engines can be rated against each other.
//!
//! The gap between two engines is known only if each has taken points from the other, directly or through others.
//! Otherwise any larger gap would explain the results better. Such groups are a graph's strongly connected components.

/// The engines that can be reached from `start`, which is one of them.
fn reached(start: usize, edges: &[Vec<usize>]) -> Vec<bool> {
    let (mut is_reached, mut open) = (vec![false; edges.len()], vec![start]);
    while let Some(engine) = open.pop() {
        if !std::mem::replace(&mut is_reached[engine], true) {
            open.extend(&edges[engine]);
        }
    }
    is_reached
}

/// `scored` has each engine that took points from another, with that other.
pub(super) fn groups(engines: usize, scored: impl Iterator<Item = [usize; 2]>) -> Vec<Vec<usize>> {
    let (mut took_from, mut gave_to) = (vec![Vec::new(); engines], vec![Vec::new(); engines]);
    for [taker, giver] in scored {
        took_from[taker].push(giver);
        gave_to[giver].push(taker);
    }
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for engine in 0..engines {
        if !groups.iter().any(|group| group.contains(&engine)) {
            let (below, above) = (reached(engine, &took_from), reached(engine, &gave_to));
            groups.push((0..engines).filter(|&other| below[other] && above[other]).collect());
        }
    }
    groups
}
