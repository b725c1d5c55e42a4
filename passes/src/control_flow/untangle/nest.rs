//! Nests a reducible function along its dominator tree.
//!
//! The order is: a block, the arms of its branch, then the joins that it dominates. A loop ends
//! with one latch, and its exits follow. Every edge that is no arm waits for the next join, latch
//! or exit in this order. If all waiting edges have that block as their target, they are connected
//! to it. Otherwise a test is inserted there, and the edges with other targets keep waiting.

use super::edges::{Edge, Rewiring};
use super::measure::is_switch;
use super::tree;
use crate::diagnostic::Fallible;
use crate::ir::{Block, Editor, Flow, Function, Map};

#[derive(Default)]
struct Node<'a> {
    /// The blocks that only this one leads to.
    arms: Vec<Block<'a>>,
    joins: Vec<Block<'a>>,
    /// If the block heads a loop, the blocks that follow the loop.
    exits: Vec<Block<'a>>,
    forward_edges: usize,
    back_edges: usize,
    /// The edges out of this block that wait for a join, a latch or an exit.
    waiting: Vec<Edge<'a>>,
}

enum Task<'a> {
    Enter(Block<'a>),
    /// A loop whose edges all lead straight back or to its one exit needs no latch.
    KeepPlainLoop {
        header: Block<'a>,
        exit: Block<'a>,
        mark: usize,
    },
    /// Connects the waiting edges from index `mark` on to the block `to`, which expects `weight`
    /// original edges.
    Arrive {
        to: Block<'a>,
        weight: usize,
        mark: usize,
        owner: Block<'a>,
    },
}

pub fn run<'a>(b: &Editor<'a>, function: Function<'a>, flow: &Flow<'a>) -> Fallible {
    let mut rewiring = Rewiring::new(b, function);
    let mut nodes = arrange(flow, &mut rewiring);
    // The waiting edges. One that has failed a test has the block among whose joins that happened.
    let mut waiting: Vec<(Edge<'a>, Option<Block<'a>>)> = Vec::new();
    let mut tasks = vec![Task::Enter(function.entry())];
    while let Some(task) = tasks.pop() {
        match task {
            Task::Enter(owner) => {
                let (node, mark) =
                    (nodes.remove(&owner).expect("a block is entered once"), waiting.len());
                let arrive = |to, weight| Task::Arrive { to, weight, mark, owner };
                let follow = |&next: &Block<'a>| {
                    [Task::Enter(next), arrive(next, nodes[&next].forward_edges)]
                };
                tasks.extend(node.exits.iter().rev().flat_map(follow));
                tasks.extend((node.back_edges > 0).then(|| arrive(owner, node.back_edges)));
                if let ([exit], 1) = (&node.exits[..], node.back_edges) {
                    let exit = *exit;
                    tasks.push(Task::KeepPlainLoop { header: owner, exit, mark });
                }
                tasks.extend(node.joins.iter().rev().flat_map(follow));
                tasks.extend(node.arms.iter().rev().map(|&arm| Task::Enter(arm)));
                waiting.extend(node.waiting.into_iter().map(|edge| (edge, None)));
            }
            Task::KeepPlainLoop { header, exit, mark } => {
                let [again, out] = [header, exit].map(|block| rewiring.number(block));
                let is_plain = |edge: &Edge<'a>| {
                    (edge.target == again || edge.target == out) && !is_switch(edge.from)
                };
                if waiting[mark..].iter().all(|(edge, _)| is_plain(edge)) {
                    for (edge, _) in waiting.extract_if(mark.., |(edge, _)| edge.target == again) {
                        rewiring.connect(&edge, &edge.slots, header);
                    }
                    // Drop the task that would build the latch.
                    tasks.pop();
                }
            }
            Task::Arrive { to, weight, mark, owner } => {
                let mut edges = waiting.split_off(mark);
                if edges.iter().map(|(edge, _)| edge.weight).sum::<usize>() == weight {
                    edges.iter().for_each(|(edge, _)| rewiring.connect(edge, &edge.slots, to));
                    continue;
                }
                let passed = (edges[0].1 == Some(owner)).then(|| edges.remove(0).0);
                let gathered =
                    rewiring.gather(edges.into_iter().map(|row| row.0).collect(), passed, to);
                waiting.push((rewiring.test_for(gathered, to, weight), Some(owner)));
                b.check_growth()?;
            }
        }
    }
    rewiring.finish();
    Ok(())
}

fn arrange<'a>(flow: &Flow<'a>, rewiring: &mut Rewiring<'a, '_>) -> Map<Block<'a>, Node<'a>> {
    let mut nodes: Map<_, _> = flow.blocks.keys().map(|&block| (block, Node::default())).collect();
    let loops_left = tree::loops_left(flow);
    for (position, (&block, facts)) in flow.blocks.iter().enumerate() {
        let Some(dominator) = facts.dominator else { continue };
        let edges = rewiring.edges_into(block);
        let is_forward = |edge: &&Edge<'a>| flow.blocks.get_index_of(&edge.from) < Some(position);
        let forward_edges = edges.iter().filter(is_forward).count();
        let back_edges = edges.len() - forward_edges;

        let left = loops_left.get(&block).and_then(|headers| headers.last().copied());
        let is_arm = forward_edges == 1 && left.is_none();
        for edge in edges {
            if is_arm && edge.from == dominator {
                rewiring.connect(&edge, &edge.slots, block);
            } else {
                nodes.entry(edge.from).or_default().waiting.push(edge);
            }
        }
        let parent = nodes.entry(left.unwrap_or(dominator)).or_default();
        match left {
            Some(_) => parent.exits.push(block),
            None if is_arm => parent.arms.push(block),
            None => parent.joins.push(block),
        }
        let node = nodes.entry(block).or_default();
        (node.forward_edges, node.back_edges) = (forward_edges, back_edges);
    }
    nodes
}
