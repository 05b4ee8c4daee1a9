//! A* over the grid, straightened into a few waypoints.

use std::{cmp::Reverse, collections::BinaryHeap};

use glam::Vec2;

use super::grid::{CLOSED, NavGrid, OPEN_GROUND_COST};

const STRAIGHT_STEP: u32 = 10;
const DIAGONAL_STEP: u32 = 14;
/// Overestimating the way left finds a path a few percent longer for a small part of the work.
const ESTIMATE_PER_STEP: u32 = OPEN_GROUND_COST as u32 * 3 / 2;
/// How many points of the grid one straight leg may replace.
const LONGEST_LEG: usize = 40;

/// The working memory of a search, kept so that the next one clears and allocates nothing.
#[derive(Debug, Default)]
pub(crate) struct PathFinder {
    search: u32,
    nodes: Vec<Node>,
    frontier: BinaryHeap<Reverse<(u32, u32)>>,
}

#[derive(Debug, Clone, Copy, Default)]
struct Node {
    reached_in_search: u32,
    settled: bool,
    cost: u32,
    previous: u32,
}

impl PathFinder {
    /// Waypoints from the last to the first, so that a driver pops them. Either end is first moved
    /// to the nearest open ground.
    pub(crate) fn find(&mut self, grid: &NavGrid, from: Vec2, to: Vec2) -> Option<Vec<Vec2>> {
        let (from, to) = (grid.nearest_open(from)?, grid.nearest_open(to)?);
        let (start, goal) = (grid.lattice.nearest(from), grid.lattice.nearest(to));
        self.explore(grid, start, goal)?;
        let points: Vec<usize> = std::iter::successors(Some(goal), |&index| {
            (index != start).then(|| self.nodes[index].previous as usize)
        })
        .collect();
        let mut waypoints = straighten(grid, &points);
        waypoints[0] = to;
        Some(waypoints)
    }

    fn explore(&mut self, grid: &NavGrid, start: usize, goal: usize) -> Option<()> {
        self.search += 1;
        self.nodes.resize(grid.costs.len(), Node::default());
        self.frontier.clear();
        self.nodes[start] = Node { reached_in_search: self.search, ..Node::default() };
        self.frontier.push(Reverse((0, start as u32)));
        let side = grid.lattice.side() as isize;
        let goal_point = grid.lattice.point(goal).as_ivec2();
        loop {
            let Reverse((_, index)) = self.frontier.pop()?;
            let here = index as usize;
            if here == goal {
                return Some(());
            }
            if std::mem::replace(&mut self.nodes[here].settled, true) {
                continue;
            }
            let to_goal = goal_point - grid.lattice.point(here).as_ivec2();
            for (dx, dy) in [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1), (1, -1), (-1, 1)] {
                let next = here.wrapping_add_signed(dy as isize * side + dx as isize);
                let step = if dx == 0 || dy == 0 { STRAIGHT_STEP } else { DIAGONAL_STEP };
                let cost = self.nodes[here].cost + step * u32::from(grid.costs[next]);
                let known = self.nodes[next];
                let is_worse =
                    known.reached_in_search == self.search && (known.settled || known.cost <= cost);
                if grid.costs[next] == CLOSED || is_worse {
                    continue;
                }
                self.nodes[next] =
                    Node { reached_in_search: self.search, settled: false, cost, previous: index };
                let left = (to_goal - glam::IVec2::new(dx, dy)).as_vec2().length();
                let estimate = (left * (STRAIGHT_STEP * ESTIMATE_PER_STEP) as f32) as u32;
                self.frontier.push(Reverse((cost + estimate, next as u32)));
            }
        }
    }
}

/// Cuts each corner that can be cut without crossing worse ground than the path did.
fn straighten(grid: &NavGrid, points: &[usize]) -> Vec<Vec2> {
    let place = |position: usize| grid.lattice.place(points[position]);
    let mut waypoints = vec![place(0)];
    let mut anchor = 0;
    while anchor + 1 < points.len() {
        let farthest = (anchor + LONGEST_LEG).min(points.len() - 1);
        let is_shortcut = |&end: &usize| {
            let worst = points[anchor..=end].iter().map(|&index| grid.costs[index]).max();
            grid.costs_along(place(anchor), place(end))
                .all(|cost| cost != CLOSED && Some(cost) <= worst)
        };
        anchor = (anchor + 2..=farthest).rev().step_by(2).find(is_shortcut).unwrap_or(anchor + 1);
        waypoints.push(place(anchor));
    }
    waypoints
}
