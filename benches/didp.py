#!/usr/bin/env python3
"""Times Daedal beside DIDP's A* (`pip install didppy`) on a tour, a knapsack and a tour with time windows.

Usage: didp.py [DAEDAL]    (by default target/release/daedal)

Both know the same: a spanning tree bounds the tour, more room is never worse, and an earlier time is
never worse. Daedal derives the last two. Its time is that of the whole process, and DIDP's only that
of building the model and solving it.
"""

import json
import math
import random
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import didppy as dp

RULES = Path(__file__).parent / "didp"


@dataclass
class Workload:
    puzzle: str | Path
    numbers: list[int]
    model: Callable[[], dp.Model]


def distances(rng: random.Random, cities: int, side: int) -> list[list[int]]:
    places = [(rng.randrange(side), rng.randrange(side)) for _ in range(cities)]
    return [[math.ceil(math.dist(a, b)) for b in places] for a in places]


def tour(rng: random.Random, cities: int = 24) -> Workload:
    apart = distances(rng, cities, 1000)

    def model() -> dp.Model:
        built = dp.Model()
        city = built.add_object_type(cities)
        here = built.add_element_var(city, 0)
        unseen = built.add_set_var(city, list(range(1, cities)))
        table = built.add_int_table(apart)
        for stop in range(1, cities):
            cost = table[here, stop] + dp.IntExpr.state_cost()
            visit = dp.Transition(f"{stop}", cost, [unseen.contains(stop)], [(unseen, unseen.remove(stop)), (here, stop)])
            built.add_transition(visit)
        built.add_base_case([unseen.is_empty()], table[here, 0])
        built.add_dual_bound(table.minimum_spanning_tree(unseen.add(here).add(0)))
        return built

    return Workload("travelling-salesman", [cities, *(miles for row in apart for miles in row)], model)


def knapsack(rng: random.Random, items: int = 60) -> Workload:
    weights = [rng.randrange(10_000, 1_000_000) for _ in range(items)]
    profits = [weight + rng.randrange(50_000) for weight in weights]
    capacity = sum(weights) // 2

    def model() -> dp.Model:
        built = dp.Model(maximize=True)
        item = built.add_element_var(built.add_object_type(items + 1), 0)
        room = built.add_int_resource_var(capacity, less_is_better=False)
        weight, profit = built.add_int_table([*weights, 0]), built.add_int_table([*profits, 0])
        so_far = dp.IntExpr.state_cost()
        taken = dp.Transition("take", profit[item] + so_far, [weight[item] <= room], [(room, room - weight[item]), (item, item + 1)])
        built.add_transition(taken)
        built.add_transition(dp.Transition("leave", so_far, [], [(item, item + 1)]))
        built.add_base_case([item == items])
        # A* needs some bound to maximise. This is the profit of all that is left.
        built.add_dual_bound(built.add_int_table([sum(profits[first:]) for first in range(items + 1)])[item])
        return built

    pairs = zip(weights, profits, strict=True)
    return Workload(RULES / "knapsack.puzzle", [items, capacity, *(number for pair in pairs for number in pair)], model)


def windows(rng: random.Random, cities: int = 31, slack: int = 260) -> Workload:
    apart = distances(rng, cities, 50)
    opens, closes, arrival, last = [0] * cities, [0] * cities, 0, 0
    for stop in rng.sample(range(1, cities), cities - 1):
        arrival, last = arrival + apart[last][stop], stop
        opens[stop], closes[stop] = max(0, arrival - rng.randrange(slack)), arrival + rng.randrange(slack)
    closes[0] = max(closes)

    def model() -> dp.Model:
        built = dp.Model()
        city = built.add_object_type(cities)
        here = built.add_element_var(city, 0)
        unseen = built.add_set_var(city, list(range(1, cities)))
        clock = built.add_int_resource_var(0, less_is_better=True)
        table = built.add_int_table(apart)
        for stop in range(1, cities):
            is_in_time = clock + table[here, stop] <= closes[stop]
            visit = dp.Transition(
                f"{stop}",
                table[here, stop] + dp.IntExpr.state_cost(),
                [unseen.contains(stop), is_in_time],
                [(unseen, unseen.remove(stop)), (here, stop), (clock, dp.max(clock + table[here, stop], opens[stop]))],
            )
            built.add_transition(visit)
            built.add_state_constr(~unseen.contains(stop) | is_in_time)
        built.add_base_case([unseen.is_empty()], table[here, 0])
        built.add_dual_bound(0)
        return built

    times = (number for pair in zip(opens, closes, strict=True) for number in pair)
    return Workload(RULES / "windows.puzzle", [cities, *(miles for row in apart for miles in row), *times], model)


def narrow_windows(rng: random.Random) -> Workload:
    """It has under a thousand states, and so measures starting up."""
    return windows(rng, slack=130)


def main() -> None:
    daedal = sys.argv[1] if len(sys.argv) > 1 else "target/release/daedal"
    print("| Workload | Daedal | DIDP | Speed |\n|---|---|---|---|")
    for make in (tour, knapsack, windows, narrow_windows):
        workload = make(random.Random(1))
        command = [daedal, "solve", str(workload.puzzle), "-", "--json", "--threads", "1"]
        began = time.perf_counter()
        done = subprocess.run(command, input=" ".join(map(str, workload.numbers)), capture_output=True, text=True, check=True)
        ours, answer = time.perf_counter() - began, json.loads(done.stdout)
        began = time.perf_counter()
        solution = dp.CAASDy(workload.model(), quiet=True).search()
        theirs = time.perf_counter() - began
        if not solution.is_optimal or solution.cost != answer["value"]:
            sys.exit(f"{make.__name__}: {answer['value']} against {solution.cost}")
        print(f"| {make.__name__} | {ours:.2f} s | {theirs:.2f} s | {theirs / ours:.1f} |")


if __name__ == "__main__":
    main()
