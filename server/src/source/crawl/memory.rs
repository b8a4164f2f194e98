//! A ledger that lasts for one run.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use foldhash::HashMap;

use super::{Claim, Ledger, Spool, Visit, Visited};

#[derive(Default)]
pub(super) struct Memory {
    claims: HashMap<u32, HashMap<Box<str>, Claim>>,
    waves: BTreeMap<u64, BTreeSet<Visit>>,
    /// The wave whose visits have been handed out.
    taken: Option<u64>,
    outcomes: HashMap<Box<str>, Visited>,
    bodies: Spool,
}

impl Ledger for Memory {
    fn keeps_bodies(&self) -> bool {
        true
    }

    fn claim(&self, address: &str, region: u32) -> Result<Option<Claim>> {
        Ok(self.claims.get(&region).and_then(|claims| claims.get(address)).copied())
    }

    fn set_claim(&mut self, address: &str, region: u32, claim: Claim) -> Result<()> {
        self.claims.entry(region).or_default().insert(address.into(), claim);
        Ok(())
    }

    fn enqueue(&mut self, visit: Visit) -> Result<()> {
        self.waves.entry(visit.wave()).or_default().insert(visit);
        Ok(())
    }

    fn first_wave(&self) -> Result<Option<u64>> {
        Ok(self.waves.iter().find(|(_, visits)| !visits.is_empty()).map(|(&wave, _)| wave))
    }

    fn take(&mut self, wave: u64) -> Result<Vec<Visit>> {
        if self.taken.replace(wave) == Some(wave) {
            return Ok(Vec::new());
        }
        Ok(self.waves.get(&wave).into_iter().flatten().cloned().collect())
    }

    fn dequeue(&mut self, visit: &Visit) -> Result<()> {
        self.waves.entry(visit.wave()).or_default().remove(visit);
        Ok(())
    }

    fn unvisited(&self, each: &mut dyn FnMut(&str) -> Result<()>) -> Result<()> {
        self.waves.values().flatten().try_for_each(|visit| each(&visit.address))
    }

    fn outcome(&self, address: &str) -> Result<Option<Visited>> {
        Ok(self.outcomes.get(address).cloned())
    }

    fn outcomes(&self, each: &mut dyn FnMut(&str, Visited) -> Result<()>) -> Result<()> {
        self.outcomes.iter().try_for_each(|(address, outcome)| each(address, outcome.clone()))
    }

    fn record(&mut self, address: &str, outcome: &Visited) -> Result<()> {
        self.outcomes.insert(address.into(), outcome.clone());
        Ok(())
    }

    fn body(&self, address: &str) -> Result<Option<Vec<u8>>> {
        let mut buffer = Vec::new();
        Ok(self.bodies.load(address, &mut buffer)?.is_some().then_some(buffer))
    }

    fn keep_body(&mut self, address: &str, body: Vec<u8>) -> Result<()> {
        self.bodies.add(address, body)
    }

    fn take_bodies(&mut self) -> Result<Spool> {
        Ok(std::mem::take(&mut self.bodies))
    }
}
