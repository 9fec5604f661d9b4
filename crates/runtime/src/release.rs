//! Freeing values that hold values, such as a linked list, without recursing to their depth.

use std::any::Any;
use std::cell::{Cell, RefCell};

/// Levels that are freed by plain recursion.
const LEVELS: usize = 32;

thread_local! {
    static DEPTH: Cell<usize> = const { Cell::new(0) };
    static POSTPONED: RefCell<Vec<Box<dyn Any>>> = const { RefCell::new(Vec::new()) };
}

/// Drops `parts`. Handles do so by themselves; call it from the `Drop` of what else can form a chain.
#[inline]
pub fn release<T: 'static>(parts: T) {
    let depth = DEPTH.get();
    if depth == LEVELS {
        // While the thread ends there is no list to wait in, and the parts go at once.
        _ = POSTPONED.try_with(|postponed| postponed.borrow_mut().push(Box::new(parts)));
        return;
    }
    DEPTH.set(depth + 1);
    drop(parts);
    while depth == 0
        && let Ok(Some(next)) = POSTPONED.try_with(|postponed| postponed.borrow_mut().pop())
    {
        drop(next);
    }
    DEPTH.set(depth);
}
