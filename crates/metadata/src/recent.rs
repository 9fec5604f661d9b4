//! The data files parsed last. A sub-template often reads the same list for each of a thousand
//! tables, and comparing bytes is far quicker than parsing them.

use std::any::Any;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use crate::Result;

const KEPT: usize = 8;

struct Parsed {
    bytes: Vec<u8>,
    options: String,
    result: Arc<dyn Any + Send + Sync>,
}

#[derive(Default)]
pub(crate) struct Recent(Mutex<VecDeque<Parsed>>);

impl Recent {
    /// What `parse` gives for these bytes. `options` spells out all else that it depends on.
    pub fn get<T: Any + Send + Sync>(
        &self,
        bytes: Vec<u8>,
        options: String,
        parse: impl FnOnce(&[u8]) -> Result<T>,
    ) -> Result<Arc<T>> {
        let files = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = {
            let mut files = files();
            let position = files
                .iter()
                .position(|file| file.options == options && file.bytes == bytes);
            position.and_then(|position| files.remove(position)?.result.downcast().ok())
        };
        let result = known.map_or_else(|| parse(&bytes).map(Arc::new), Ok)?;
        let mut files = files();
        files.push_front(Parsed {
            bytes,
            options,
            result: result.clone(),
        });
        files.truncate(KEPT);
        Ok(result)
    }
}
