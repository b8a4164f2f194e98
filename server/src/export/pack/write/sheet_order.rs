//! One order for all stylesheets of a single HTML file, in which each page finds its own in its
//! own order. A stylesheet is repeated only where two pages disagree.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

#[derive(Default)]
pub struct SheetOrder {
    /// The stylesheet that each copy is of.
    pub keys: Vec<u64>,
    copies: HashMap<u64, Vec<usize>>,
    /// For each copy, those that must come before it.
    earlier: Vec<BTreeSet<usize>>,
    has_later: Vec<bool>,
    known: HashMap<Vec<u64>, Vec<usize>>,
}

impl SheetOrder {
    /// The copies for a page that applies these stylesheets in this order.
    pub fn place(&mut self, keys: Vec<u64>) -> Vec<usize> {
        if let Some(copies) = self.known.get(&keys) {
            return copies.clone();
        }
        let mut chosen: Vec<usize> = Vec::new();
        for &key in &keys {
            let last = chosen.last().copied();
            let mut copies = self.copies.get(&key).into_iter().flatten().copied();
            let fit = copies.find(|&copy| {
                last.is_none_or(|last| {
                    self.earlier[copy].contains(&last) || !self.precedes(copy, last)
                })
            });
            let copy = fit.unwrap_or_else(|| self.add(key));
            if let Some(last) = last {
                self.earlier[copy].insert(last);
                self.has_later[last] = true;
            }
            chosen.push(copy);
        }
        self.known.insert(keys, chosen.clone());
        chosen
    }

    /// Every copy, after all that must come before it.
    pub fn sorted(&self) -> Vec<usize> {
        let mut order = Vec::new();
        let mut is_entered = vec![false; self.keys.len()];
        let mut pending: Vec<_> = (0..self.keys.len()).rev().map(|copy| (copy, false)).collect();
        while let Some((copy, is_ready)) = pending.pop() {
            if is_ready {
                order.push(copy);
            } else if !std::mem::replace(&mut is_entered[copy], true) {
                pending.push((copy, true));
                pending.extend(self.earlier[copy].iter().map(|&earlier| (earlier, false)));
            }
        }
        order
    }

    fn add(&mut self, key: u64) -> usize {
        self.copies.entry(key).or_default().push(self.keys.len());
        self.keys.push(key);
        self.earlier.push(BTreeSet::new());
        self.has_later.push(false);
        self.keys.len() - 1
    }

    fn precedes(&self, copy: usize, other: usize) -> bool {
        if !self.has_later[copy] {
            return false;
        }
        let mut pending = vec![other];
        let mut seen = HashSet::default();
        while let Some(next) = pending.pop() {
            if next == copy {
                return true;
            }
            pending.extend(self.earlier[next].iter().filter(|&&earlier| seen.insert(earlier)));
        }
        false
    }
}

#[cfg(test)]
mod tests {
    fn order(pages: &[&[u64]]) -> Vec<u64> {
        let mut order = super::SheetOrder::default();
        for keys in pages {
            drop(order.place(keys.to_vec()));
        }
        order.sorted().into_iter().map(|copy| order.keys[copy]).collect()
    }

    #[test]
    fn only_a_contradiction_repeats_a_stylesheet() {
        assert_eq!(order(&[&[1], &[2], &[3, 2, 1]]), [3, 2, 1]);
        assert_eq!(order(&[&[1, 2], &[2, 1], &[2, 1]]), [1, 2, 1]);
    }
}
