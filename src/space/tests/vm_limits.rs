//! Lowering and machine code keep to the limits, and the moves stay right without them.

use super::instance;
use crate::allowance::{self, Allowance};
use crate::ir::Trace;
use crate::model::state::Packed;
use crate::reference::Instance;
use crate::space::successors::{Tier, Vm};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// A level in which move `k` sets `n` to `k`.
fn long_rules(moves: usize) -> Arc<Instance> {
    let rule =
        |k| format!("move m{k} when (n + {k}) % 97 < 97 - n {{ n = (n * 31 + {k}) % 9973 }}\n");
    let rules: String = (0..moves).map(rule).collect();
    instance(&format!("var n: 0..9999\n{rules}goal n == 9999\nlevel")).unwrap()
}

fn pinned(instance: &Arc<Instance>, tier: Tier) -> Vm {
    let mut vm = Vm::new(instance).unwrap();
    vm.pin(tier);
    vm
}

fn successors(vm: &Vm) -> Vec<u64> {
    let mut targets = Vec::new();
    let note = |target: Packed<1>, _, _| targets.push(target.0[0]);
    vm.processor().each_move(&Packed([0]), note).unwrap();
    targets
}

#[test]
fn machine_code_is_not_made_where_it_would_pass_the_memory_limit() {
    let vm = pinned(&long_rules(100), Tier::Native);
    let limits = Allowance::new(None, 4 << 20, None, Arc::default());
    let _entered = allowance::enter(Some(Arc::clone(&limits)));
    assert!(successors(&vm).into_iter().eq(0..100));
    assert!(!vm.is_native());
    assert_eq!((vm.deferred(), limits.passed()), (0, None));
}

#[test]
fn after_an_interrupt_long_rules_keep_the_form_that_they_have() {
    let vm = pinned(&long_rules(400), Tier::Native);
    vm.listing(Tier::Quick, Trace::Nothing);
    let limits = Allowance::new(None, usize::MAX, None, Arc::new(AtomicBool::new(true)));
    let _entered = allowance::enter(Some(Arc::clone(&limits)));
    assert!(successors(&vm).into_iter().eq(0..400));
    assert!(!vm.is_native());
    assert_eq!((vm.deferred(), limits.passed()), (0, None));
}

#[test]
fn lowering_gives_up_on_code_that_outgrows_the_memory_limit() {
    let vm = pinned(&long_rules(1000), Tier::Quick);
    let _entered = allowance::enter(Some(Allowance::new(None, 256 << 10, None, Arc::default())));
    assert_eq!(vm.listing(Tier::Quick, Trace::Nothing).lines().count(), 1);
    assert!(successors(&vm).into_iter().eq(0..1000));
}

#[test]
fn the_largest_number_has_an_absolute_value() {
    let text =
        "var n: 0..3\nmove up when abs(9223372036854775807 - n) > 5 { n += 1 }\ngoal n == 3\nlevel";
    for tier in [Tier::Quick, Tier::Full, Tier::Native] {
        assert_eq!(successors(&pinned(&instance(text).unwrap(), tier)), [1]);
    }
}

#[test]
fn the_rule_that_is_left_to_the_reference_is_named() {
    let slow = "repeat 2000000 { n = 1 - n }";
    let text = format!("var n: 0..3\nmove up {{ n = 1; {slow}; n += 1 }}\ngoal n == 3\nlevel");
    let vm = pinned(&instance(&text).unwrap(), Tier::Quick);
    assert_eq!(successors(&vm), [2]);
    assert_eq!(
        vm.first_deferred().map(|span| span.start()),
        text.find(slow)
    );
}
