//! `List.Sort` and `Array.Sort`, which do not keep equal items in their order.

use std::cmp::Ordering;

use bscript_runtime::sort_with;

use super::order::Comparer;
use crate::prelude::*;

/// Compares the items at two positions.
type Compare<'a> = dyn FnMut(usize, usize) -> Result<Ordering> + 'a;

/// .NET's introspective sort, step for step: where equal items end up shows in a script's output.
fn introspective(positions: &mut [usize], depth: u32, compare: &mut Compare) -> Result<()> {
    let last = positions.len().saturating_sub(1);
    let middle = last / 2;
    if depth == 0 || (3..16).contains(&last) || last < 2 {
        let sorted = sort_with(positions.to_vec(), &mut |&left, &right| {
            compare(left, right)
        })?;
        positions.copy_from_slice(&sorted);
        return Ok(());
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
