//! A list of numbers in which inserting and removing move only one chunk.

const CHUNK: usize = 1024;

#[derive(Default)]
pub struct Chunked {
    /// None is empty.
    chunks: Vec<Vec<usize>>,
    /// The position after each chunk.
    ends: Vec<usize>,
}

impl Chunked {
    pub fn len(&self) -> usize {
        self.ends.last().copied().unwrap_or(0)
    }

    /// The first chunk that reaches `end`, and the position at which that starts.
    fn chunk_up_to(&self, end: usize) -> (usize, usize) {
        let chunk = self.ends.partition_point(|&own| own < end);
        (chunk, self.ends[..chunk].last().copied().unwrap_or(0))
    }

    pub fn get(&self, position: usize) -> Option<usize> {
        let (chunk, start) = self.chunk_up_to(position.checked_add(1)?);
        Some(self.chunks.get(chunk)?[position - start])
    }

    pub fn insert(&mut self, position: usize, number: usize) {
        if self.chunks.is_empty() {
            (self.chunks, self.ends) = (vec![Vec::new()], vec![0]);
        }
        let (chunk, start) = self.chunk_up_to(position);
        self.chunks[chunk].insert(position - start, number);
        self.ends[chunk..].iter_mut().for_each(|end| *end += 1);
        if self.chunks[chunk].len() == 2 * CHUNK {
            let second_half = self.chunks[chunk].split_off(CHUNK);
            self.chunks.insert(chunk + 1, second_half);
            self.ends.insert(chunk, start + CHUNK);
        }
    }

    pub fn remove(&mut self, position: usize) {
        let (chunk, start) = self.chunk_up_to(position + 1);
        self.chunks[chunk].remove(position - start);
        self.ends[chunk..].iter_mut().for_each(|end| *end -= 1);
        if self.chunks[chunk].is_empty() {
            self.chunks.remove(chunk);
            self.ends.remove(chunk);
        }
    }
}
