//! The slots of the state: which one an element is, and how its values are coded.

use super::operand::{Interval, Operand};
use super::set::Part;
use super::{Lowering, Storage};
use crate::ir::program::{Comparison, Instruction, Label, Question};
use crate::ir::table::TableId;
use crate::ir::{Function, encode};
use crate::model::rules::{Place, Type};
use crate::model::state::Field;
use crate::reference::Domain;
use rustc_hash::FxHashMap;

/// What has been worked out about domains and lists.
#[derive(Default)]
pub(super) struct Domains {
    /// By the address and the length of their values.
    lists: FxHashMap<(usize, usize), TableId>,
    /// By the slots that they serve.
    codings: FxHashMap<Interval, Coding>,
}

/// How the values of some slots follow from their codes.
#[derive(Clone, Copy, PartialEq)]
enum Coding {
    /// Each slot holds a range, and counts from its first value.
    Ranges,
    /// A cell is its own code.
    Cells,
    List(TableId),
    /// The slots have different lists.
    Mixed,
    /// A range is too long for signed arithmetic.
    Huge,
}

/// Members of a set variable whose bits lie side by side.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub word: usize,
    pub shift: i64,
    pub members: TableId,
}

impl<'a> Lowering<'a> {
    /// The list of the values that are stored at an address, which `values` gives.
    pub fn list_at(
        &mut self,
        address: usize,
        length: usize,
        values: impl FnOnce() -> Vec<i64>,
    ) -> TableId {
        if !self.domains.lists.contains_key(&(address, length)) {
            let list = self.intern(0, values());
            self.domains.lists.insert((address, length), list);
        }
        self.domains.lists[&(address, length)]
    }

    fn list_of(&mut self, domain: &'a Domain, of: Type) -> TableId {
        let board = self.instance.board();
        let values = || {
            domain
                .values()
                .map(|value| encode(board, value, of))
                .collect()
        };
        self.list_at(std::ptr::from_ref(domain).addr(), usize::MAX, values)
    }

    /// The number of `value` in a domain. It jumps to `outside` if that is no member.
    pub fn number_in(
        &mut self,
        domain: &'a Domain,
        of: Type,
        value: Operand,
        outside: Label,
    ) -> Operand {
        let list = self.list_of(domain, of);
        self.position_in(list, value, outside)
    }

    fn position_in(&mut self, list: TableId, value: Operand, outside: Label) -> Operand {
        let table = &self.tables[list.index()];
        if !table.values.is_empty() && table.is_consecutive() && table.low != i64::MIN {
            let members = Interval::new(table.low, table.high);
            let value = self.confine(value, members, outside);
            return self.compute_with(Function::Subtract, value, members.low);
        }
        let is_member = self.compute_with(Function::Contains(list), value, 0);
        self.jump_if_zero(is_member, outside);
        self.compute_with(Function::Position(list), value, 0)
    }

    pub fn slot(&mut self, place: &'a Place) -> Operand {
        let indices: Vec<Operand> = place
            .indices
            .iter()
            .map(|index| self.value(index))
            .collect();
        self.element(place.variable, &indices, self.exits.fault)
    }

    /// The slot of a variable's element. It jumps to `outside` if there is no such element.
    pub fn element(&mut self, variable: usize, indices: &[Operand], outside: Label) -> Operand {
        let (array, axes) = (
            &self.instance.arrays[variable],
            &self.rules.variables[variable].axes,
        );
        if array.slots.is_empty() {
            self.builder.jump(outside);
            return Operand::ZERO;
        }
        let mut offset = Operand::ZERO;
        for ((&index, axis), (.., of)) in indices.iter().zip(&array.axes).zip(axes) {
            let index = if *of == Type::Cell {
                self.as_cell(index)
            } else {
                index
            };
            let number = self.number_in(axis, *of, index, outside);
            offset = self.compute_with(Function::Multiply, offset, axis.size() as i64);
            offset = self.compute(Function::Add, offset, number);
        }
        self.compute_with(Function::Add, offset, array.slots.start as i64)
    }

    fn domain(&self, slot: usize) -> &'a Domain {
        match self.storage {
            Storage::Packed(layout) => &layout.variables[slot].domain,
            Storage::Symbolic { .. } => &self.instance.domains[slot],
        }
    }

    fn coding(&mut self, slots: Interval, of: Type) -> Coding {
        if let Some(&coding) = self.domains.codings.get(&slots) {
            return coding;
        }
        let mut common = None;
        for slot in slots.low..=slots.high {
            let coding = match self.domain(slot as usize) {
                Domain::Range(_, count) if *count > 1 << 62 => Coding::Huge,
                Domain::Range(..) => Coding::Ranges,
                Domain::Places(_) => Coding::Cells,
                list => Coding::List(self.list_of(list, of)),
            };
            common = Some(if common.is_none_or(|other| other == coding) {
                coding
            } else {
                Coding::Mixed
            });
        }
        *self
            .domains
            .codings
            .entry(slots)
            .or_insert(common.unwrap_or(Coding::Mixed))
    }

    /// The first and the last value of a slot that holds a range.
    fn ends(&mut self, slot: Operand, of: Type) -> [Operand; 2] {
        let (board, storage, instance) = (self.instance.board(), self.storage, self.instance);
        [false, true].map(|is_last| {
            self.look_up(slot, |slot| {
                let domain = match storage {
                    Storage::Packed(layout) => &layout.variables[slot].domain,
                    Storage::Symbolic { .. } => &instance.domains[slot],
                };
                encode(
                    board,
                    domain.value(if is_last { domain.size() - 1 } else { 0 }),
                    of,
                )
            })
        })
    }

    pub fn read(&mut self, variable: usize, slot: Operand) -> Operand {
        if !self.builder.is_reachable() {
            return Operand::ZERO;
        }
        let of = self.rules.variables[variable].of;
        let coding = self.coding(self.interval(slot), of);
        let values = match coding {
            Coding::Huge => return self.defer(),
            Coding::Mixed => {
                return self.by_cases(slot, |lowering, slot| lowering.read(variable, slot));
            }
            Coding::Cells => self.cells,
            Coding::List(list) => self.entries(list),
            Coding::Ranges => {
                let [first, last] = self.ends(slot, of);
                self.interval(first).hull(self.interval(last))
            }
        };
        if self.is_symbolic() {
            return self.ask_for(slot, values);
        }
        let code = self.read_code(slot, 0);
        match coding {
            Coding::List(list) => self.compute_with(Function::Table(list), code, 0),
            Coding::Ranges => match (self.ends(slot, of), code) {
                ([first, _], Operand::ZERO) => first,
                ([first, _], _) => self.compute(Function::Add, code, first),
            },
            _ => code,
        }
    }

    pub fn ask_for(&mut self, slot: Operand, values: Interval) -> Operand {
        let slot = self.register(slot);
        self.produce(values, |to| Instruction::Ask(Question::Read { to, slot }))
    }

    /// What is stored for a value. It is an error if the slot may not hold it.
    pub fn stored_form(&mut self, variable: usize, slot: Operand, value: Operand) -> Operand {
        if !self.builder.is_reachable() {
            return Operand::ZERO;
        }
        let (of, fault) = (self.rules.variables[variable].of, self.exits.fault);
        let code = match self.coding(self.interval(slot), of) {
            Coding::Huge => self.defer(),
            Coding::Mixed => {
                return self.by_cases(slot, |lowering, slot| {
                    lowering.stored_form(variable, slot, value)
                });
            }
            Coding::Cells => value,
            Coding::List(list) => self.position_in(list, value, fault),
            Coding::Ranges => {
                let [first, last] = self.ends(slot, of);
                self.jump_if(value, Comparison::Less, first, fault);
                self.jump_if(last, Comparison::Less, value, fault);
                let value = self.narrow(value, self.interval(first).hull(self.interval(last)));
                self.compute(Function::Subtract, value, first)
            }
        };
        if self.is_symbolic() { value } else { code }
    }

    /// The bits of a set variable, if it is packed and is not a constant.
    pub fn runs(&mut self, variable: usize) -> Option<Vec<Run>> {
        let Storage::Packed(layout) = self.storage else {
            return None;
        };
        let (array, of) = (
            &self.instance.arrays[variable],
            self.rules.variables[variable].axes[0].2,
        );
        let all = self.list_of(&array.axes[0], of);
        let fields = layout.variables[array.slots.clone()]
            .iter()
            .map(|variable| variable.field);
        if fields.clone().any(|field| field.mask != 1) {
            return None;
        }
        let members: Vec<(Field, i64)> = fields
            .zip(self.tables[all.index()].values.clone())
            .collect();
        let is_next = |(a, _): &(Field, i64), (b, _): &(Field, i64)| {
            (a.word, a.shift + 1) == (b.word, b.shift)
        };
        let run = |members: &[(Field, i64)]| Run {
            word: members[0].0.word.into(),
            shift: members[0].0.shift.into(),
            members: self.intern(0, members.iter().map(|(_, member)| *member).collect()),
        };
        Some(members.chunk_by(is_next).map(run).collect())
    }

    /// As many low bits as a run has members.
    pub fn run_mask(&self, run: Run) -> i64 {
        (u64::MAX >> (64 - self.tables[run.members.index()].values.len())) as i64
    }

    pub fn members_of_variable(&mut self, variable: usize) -> Vec<Part> {
        if let Some(runs) = self.runs(variable) {
            let part = |run: Run| Part::Bits {
                bits: self.extract(self.state.element(run.word), run.shift, self.run_mask(run)),
                members: run.members,
            };
            return runs.into_iter().map(part).collect();
        }
        let (array, of) = (
            &self.instance.arrays[variable],
            self.rules.variables[variable].axes[0].2,
        );
        let members = self.list_of(&array.axes[0], of);
        let numbers = Part::Range(
            Operand::ZERO,
            Operand::Constant(array.slots.len() as i64 - 1),
        );
        self.gather_members(|lowering, list| {
            lowering.each(&[numbers], &mut |lowering, number| {
                let slot = lowering.compute_with(Function::Add, number, array.slots.start as i64);
                let is_member = lowering.read(variable, slot);
                // This asks for the value, so that grounding sees how the cases multiply.
                let is_member = lowering.compute(Function::Less, Operand::ZERO, is_member);
                lowering.when(is_member, |lowering| {
                    let member = lowering.compute_with(Function::Table(members), number, 0);
                    lowering.append(list, &[member]);
                });
            });
        })
    }
}
