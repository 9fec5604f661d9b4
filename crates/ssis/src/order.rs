//! Topological order.

/// The numbers below `count`, each after those with an edge to it. If there is a cycle, its
/// members instead, in the direction of the edges, with the first repeated at the end.
pub fn sorted(count: usize, edges: &[(usize, usize)]) -> Result<Vec<usize>, Vec<usize>> {
    let mut waiting = vec![0_usize; count];
    let mut successors = vec![Vec::new(); count];
    for &(from, to) in edges {
        waiting[to] += 1;
        successors[from].push(to);
    }
    let mut order: Vec<_> = (0..count).filter(|&node| waiting[node] == 0).collect();
    let mut done = 0;
    while let Some(&node) = order.get(done) {
        done += 1;
        for &next in &successors[node] {
            waiting[next] -= 1;
            if waiting[next] == 0 {
                order.push(next);
            }
        }
    }
    let Some(mut node) = waiting.iter().position(|&left| left > 0) else {
        return Ok(order);
    };

    // Whatever still waits does so for another that waits, so going back must come round.
    let mut blocker = vec![0; count];
    for &(from, to) in edges.iter().filter(|(from, _)| waiting[*from] > 0) {
        blocker[to] = from;
    }
    for _ in 0..count {
        node = blocker[node];
    }
    let mut cycle = vec![node];
    cycle.extend(std::iter::successors(Some(blocker[node]), |&last| {
        (last != node).then(|| blocker[last])
    }));
    cycle.reverse();
    Err(cycle)
}
