//! Sorting by a comparison that may fail or contradict itself, which `slice::sort` does not allow.

use std::cmp::Ordering;

use super::order::Comparer;
use crate::prelude::*;

/// Compares the items at two positions.
pub type Compare<'a> = dyn FnMut(usize, usize) -> Result<Ordering> + 'a;

/// Sorts positions, keeping equal items in their order, as `OrderBy` does.
pub fn stable(positions: &mut [usize], compare: &mut Compare) -> Result<()> {
    let middle = positions.len() / 2;
    if middle == 0 {
        return Ok(());
    }
    stable(&mut positions[..middle], compare)?;
    stable(&mut positions[middle..], compare)?;
    let (mut free, mut right) = (0, middle);
    for left in positions[..middle].to_vec() {
        while right < positions.len() && compare(left, positions[right])?.is_gt() {
            positions[free] = positions[right];
            (free, right) = (free + 1, right + 1);
        }
        positions[free] = left;
        free += 1;
    }
    Ok(())
}

/// .NET's introspective sort, step for step: where equal items end up shows in a script's output.
fn introspective(positions: &mut [usize], depth: u32, compare: &mut Compare) -> Result<()> {
    let last = positions.len().saturating_sub(1);
    let middle = last / 2;
    if depth == 0 || (3..16).contains(&last) || last < 2 {
        return stable(positions, compare);
    }
    for (low, high) in [(0, middle), (0, last), (middle, last)] {
        if compare(positions[low], positions[high])?.is_gt() {
            positions.swap(low, high);
        }
    }
    if last == 2 {
        return Ok(());
    }
    let pivot = positions[middle];
    positions.swap(middle, last - 1);
    let (mut left, mut right) = (0, last - 1);
    while left < right {
        left += 1;
        while left < last - 1 && compare(positions[left], pivot)?.is_lt() {
            left += 1;
        }
        right -= 1;
        while right > 0 && compare(pivot, positions[right])?.is_lt() {
            right -= 1;
        }
        if left < right {
            positions.swap(left, right);
        }
    }
    positions.swap(left, last - 1);
    introspective(&mut positions[left + 1..], depth - 1, compare)?;
    introspective(&mut positions[..left], depth - 1, compare)
}

/// The positions of `keys` in the order that `List.Sort` leaves them.
pub fn order_of(call: &mut Call, keys: &[Value], comparer: &Comparer) -> Result<Vec<usize>> {
    let ranks: Vec<_> = keys.iter().map(|key| comparer.rank(key.clone())).collect();
    let mut positions: Vec<_> = (0..keys.len()).collect();
    let depth = 2 * (usize::BITS - keys.len().leading_zeros());
    introspective(&mut positions, depth, &mut |left, right| {
        comparer.compare_ranks(call, &ranks[left], &ranks[right])
    })?;
    Ok(positions)
}
