//! Many short lists in one allocation.

/// Lists that are numbered from 0, and stored end to end.
#[derive(Default)]
pub(crate) struct Lists<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy + Default> Lists<T> {
    pub fn new<I: Iterator<Item = (u32, T)>>(count: usize, all: impl Fn() -> I) -> Self {
        let mut starts = vec![0u32; count + 2];
        all().for_each(|(list, _)| starts[list as usize + 2] += 1);
        (2..starts.len()).for_each(|list| starts[list] += starts[list - 1]);
        let mut items = vec![T::default(); starts[count + 1] as usize];
        for (list, item) in all() {
            items[starts[list as usize + 1] as usize] = item;
            starts[list as usize + 1] += 1;
        }
        Self { starts, items }
    }

    #[inline]
    pub fn get(&self, list: u32) -> &[T] {
        &self.items[self.starts[list as usize] as usize..self.starts[list as usize + 1] as usize]
    }
}
