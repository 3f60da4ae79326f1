//! Once warm, a battle allocates nothing. It is a target of its own, since it replaces the allocator.
#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

#[path = "core/generator.rs"]
mod generator;

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use tiltyard_sim::ids::EncounterId;
use tiltyard_sim::{Battle, Playbooks, SeededDice};

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: every call is passed on unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_warm_battle_allocates_nothing() {
    for seed in 0..30 {
        let text = generator::Generator::new(seed, true).pack(20).to_string();
        let (_, pack) = tiltyard_sim::load::load(&[("tiltyard.json", &text)]).unwrap();
        let mut battle = Battle::new(&pack, EncounterId(0), SeededDice::new(0, 0), ());
        // With many runs foretold, it learns its positions at once and not little by little.
        battle.borrow_playbook(&mut Playbooks::default(), u64::MAX);
        // The same five runs, over and over.
        let mut allocations_in = |turns: u64| {
            let (before, mut played) = (ALLOCATIONS.get(), 0);
            while played < turns {
                for run in 0..5 {
                    battle.restart(SeededDice::new(0, run));
                    battle.play().unwrap();
                    played += battle.state().turns;
                }
            }
            ALLOCATIONS.get() - before
        };
        assert!(allocations_in(5000) > 0);
        assert_eq!(allocations_in(1), 0, "pack {seed}");
    }
}
