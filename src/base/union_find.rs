//! Classes of numbers that grow by joining.

pub(crate) struct UnionFind(Vec<usize>);

impl UnionFind {
    /// Each of `0..len` in a class of its own.
    pub(crate) fn new(len: usize) -> Self {
        Self((0..len).collect())
    }

    /// The least member of the class of `item`.
    pub(crate) fn root(&mut self, mut item: usize) -> usize {
        while self.0[item] != item {
            self.0[item] = self.0[self.0[item]];
            item = self.0[item];
        }
        item
    }

    pub(crate) fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b)] = a.min(b);
    }

    /// Sorts things by the class of the number that comes with each. Within a class they keep their order.
    pub(crate) fn group<T>(&mut self, things: impl IntoIterator<Item = (usize, T)>) -> Vec<Vec<T>> {
        let mut places = vec![usize::MAX; self.0.len()];
        let mut groups: Vec<Vec<T>> = Vec::new();
        for (item, thing) in things {
            let place = &mut places[self.root(item)];
            if *place == usize::MAX {
                *place = groups.len();
                groups.push(Vec::new());
            }
            groups[*place].push(thing);
        }
        groups
    }
}
