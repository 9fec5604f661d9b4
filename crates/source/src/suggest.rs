//! Did-you-mean.

/// Longer names are data rather than typing errors, and comparing them costs their product.
const LONGEST_NAME: usize = 256;

/// The candidate most like `wrong`, if one is close enough to be what was meant.
///
/// Letter case and underscores count for nothing, and a longer name may differ by more.
pub fn nearest<S: AsRef<str>>(wrong: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    let fold = |name: &str| name.to_lowercase().replace('_', "");
    let folded = fold(wrong);
    let length = folded.chars().count();
    if length > LONGEST_NAME {
        return None;
    }
    let allowed = (length / 3).clamp(usize::from(length > 1), 4);
    candidates
        .into_iter()
        .filter(|candidate| candidate.as_ref() != wrong)
        .filter_map(|candidate| {
            let other = fold(candidate.as_ref());
            let comparable = other.chars().count().abs_diff(length) <= allowed;
            let distance = comparable.then(|| strsim::osa_distance(&folded, &other))?;
            (distance <= allowed).then_some((distance, candidate))
        })
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::nearest;

    #[test]
    fn offers_only_near_names() {
        assert_eq!(nearest("Stgae", ["Store", "Stage"]), Some("Stage"));
        assert_eq!(
            nearest("DataType", ["data_types", "data_type"]),
            Some("data_type")
        );
        assert_eq!(nearest("Customer", ["Order"]), None);
        assert_eq!(nearest("x", ["y"]), None);
    }
}
