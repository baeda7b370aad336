//! Orders a netlist by AND depth, so that gates can be batched, and reuses wire slots, so that a
//! run stays in the cache.

use crate::circuit::{Circuit, FIRST_INPUT_SLOT, Gate, Level};

const FOREVER: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(crate) enum Node {
    Zero,
    One,
    Input,
    Xor(u32, u32),
    And(u32, u32),
}

pub(crate) fn by_and_depth(nodes: &[Node], outputs: &[u32]) -> Circuit {
    let mut readers = count_readers(nodes, outputs);

    // Step 2d holds the XORs at AND depth d, and step 2d + 1 the ANDs that read them.
    let mut depth = vec![0usize; nodes.len()];
    let mut steps: Vec<Vec<u32>> = Vec::new();
    let mut slot = vec![0u32; nodes.len()];
    let mut slots = 0;
    for (id, node) in nodes.iter().enumerate() {
        let Some((a, b)) = operands(node) else {
            slot[id] = slots;
            slots += 1;
            continue;
        };
        if readers[id] == 0 {
            continue;
        }
        let ready = depth[a].max(depth[b]);
        let is_and = usize::from(matches!(node, Node::And(..)));
        depth[id] = ready + is_and;
        if steps.len() < 2 * ready + 2 {
            steps.resize_with(2 * ready + 2, Vec::new);
        }
        steps[2 * ready + is_and].push(id as u32);
    }
    let inputs = slots as usize - FIRST_INPUT_SLOT;

    let mut free = Vec::new();
    let mut gates = Vec::new();
    for &id in steps.iter().flatten() {
        let Some((a, b)) = operands(&nodes[id as usize]) else { continue };
        for operand in [a, b] {
            if readers[operand] != FOREVER {
                readers[operand] -= 1;
                if readers[operand] == 0 {
                    free.push(slot[operand]);
                }
            }
        }
        // A level's ANDs read all their operands before any writes, so a slot freed here is safe.
        slot[id as usize] = free.pop().unwrap_or_else(|| {
            slots += 1;
            slots - 1
        });
        gates.push(Gate { a: slot[a], b: slot[b], out: slot[id as usize] });
    }

    let levels: Vec<Level> =
        steps.chunks(2).map(|pair| Level { xors: pair[0].len(), ands: pair[1].len() }).collect();
    Circuit {
        inputs,
        slots: slots as usize,
        and_count: levels.iter().map(|level| level.ands).sum(),
        outputs: outputs.iter().map(|&node| slot[node as usize]).collect(),
        gates,
        levels,
    }
}

/// How many live gates read each node; zero marks a dead one.
fn count_readers(nodes: &[Node], outputs: &[u32]) -> Vec<u32> {
    let mut readers = vec![0u32; nodes.len()];
    for &node in outputs {
        readers[node as usize] = FOREVER;
    }
    for (id, node) in nodes.iter().enumerate().rev() {
        if let Some((a, b)) = operands(node).filter(|_| readers[id] > 0) {
            readers[a] = readers[a].saturating_add(1);
            readers[b] = readers[b].saturating_add(1);
        }
    }
    readers
}

fn operands(node: &Node) -> Option<(usize, usize)> {
    match *node {
        Node::Xor(a, b) | Node::And(a, b) => Some((a as usize, b as usize)),
        Node::Zero | Node::One | Node::Input => None,
    }
}
