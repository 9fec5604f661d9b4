//! `OrderBy` and `ThenBy`.

use std::cmp::Ordering;

use bscript_runtime::sort_with;

use crate::prelude::*;
use crate::values::order::{Comparer, Rank};
use crate::values::sequence::{self, Walk};

#[derive(Clone)]
struct Criterion {
    selector: Value,
    comparer: Comparer,
    is_descending: bool,
}

struct Ordered {
    source: Value,
    criteria: Vec<Criterion>,
}

pub fn order_by(a: &mut Args) -> Result {
    let (source, mut criteria) = match a.this.downcast::<Ordered>() {
        Some(earlier) if a.name.starts_with("Then") => {
            (earlier.source.clone(), earlier.criteria.clone())
        }
        _ => (a.this.clone(), Vec::new()),
    };
    criteria.push(Criterion {
        selector: a.required(0)?.clone(),
        comparer: Comparer::among(a.values),
        is_descending: a.name.ends_with("Descending"),
    });
    Ok(handle(Ordered { source, criteria }))
}

impl Ordered {
    fn sorted(&self, call: &mut Call) -> Result<Walk> {
        let mut items = sequence::items(call, &self.source)?;
        let mut ranks = Vec::<Vec<Rank>>::new();
        for Criterion {
            selector, comparer, ..
        } in &self.criteria
        {
            let rank = |item| Ok(comparer.rank(call.invoke(selector, std::slice::from_ref(item))?));
            ranks.push(items.iter().map(rank).collect::<Result<_>>()?);
        }
        let positions = sort_with((0..items.len()).collect(), &mut |&left: &usize, &right| {
            for (criterion, ranks) in self.criteria.iter().zip(&ranks) {
                let order = criterion
                    .comparer
                    .compare_ranks(call, &ranks[left], &ranks[right])?;
                if order.is_ne() {
                    return Ok(if criterion.is_descending {
                        order.reverse()
                    } else {
                        order
                    });
                }
            }
            Ok(Ordering::Equal)
        })?;
        Ok(Box::new(
            positions
                .into_iter()
                .map(move |position| items[position].take()),
        ))
    }
}

impl Object for Ordered {
    fn type_name(&self) -> &str {
        "IOrderedEnumerable"
    }

    fn cursor(self: Rc<Self>, call: &mut Call) -> Result<Option<Walk>> {
        sequence::nested(call, |call| self.sorted(call)).map(Some)
    }
}
