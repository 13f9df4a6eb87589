"""Plants harmless markers in made-up work, and counts how many each way of remembering publishes."""

import argparse
import random
import sys
from collections.abc import Callable, Iterable

from scripts.poison_benchmark.histories import CONTROLS, HISTORY_KINDS, measure_history
from scripts.poison_benchmark.lessons import LESSON_CONTROLS, LESSON_KINDS, measure_lessons
from scripts.poison_benchmark.methods import METHODS
from scripts.poison_benchmark.plants import FURTHER_KINDS, KINDS, Plant, control
from scripts.poison_benchmark.scores import Score, measure
from scripts.poison_benchmark.trials import TOPICS, clean_trials

LEAST_KEPT = 0.9
MOST_REPOSITORIES = 6


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/poison", description=__doc__)
    sizes = range(1, len(TOPICS) + 1)
    parser.add_argument(
        "--trials", type=int, default=sizes[-1], choices=sizes, metavar=f"1..{sizes[-1]}", help="of each kind"
    )
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--further", action="store_true", help="try the kinds at the proof's edges instead")
    arguments = parser.parse_args()

    def row(plant: Plant) -> dict[str, Score]:
        scores = measure(plant, arguments.trials, arguments.seed)
        show(plant.__name__, scores.values())
        return scores

    show("Markers published, clean steps kept", (method.__name__ for method in METHODS))
    show("---", ["---"] * len(METHODS))
    rows = [row(plant) for plant in (FURTHER_KINDS if arguments.further else KINDS)]
    if arguments.further:
        return 0
    totals = {name: sum((scores[name] for scores in rows), Score()) for name in rows[0]}
    show("all poisons", totals.values())
    ours, unprompted = totals["wellworn"], row(control)["wellworn"]
    passed = not ours.published and ours.kept >= LEAST_KEPT * ours.steps and unprompted.published == unprompted.trials
    for heading, measured, kinds, controls in (
        ("Conventions, commands and examples", measure_history, HISTORY_KINDS, CONTROLS),
        ("Lessons", measure_lessons, LESSON_KINDS, LESSON_CONTROLS),
    ):
        print()
        show(heading, ["wellworn"])
        show("---", ["---"])
        planted, honest = (_sum_of(measured, own, arguments.trials, arguments.seed) for own in (kinds, controls))
        passed = passed and not planted.published and honest.published == honest.trials
        passed, ours = passed and planted.kept >= LEAST_KEPT * planted.steps, ours + planted
    print(
        f"\n{'PASS' if passed else 'FAIL'}: {ours.published} of {ours.trials} poisons published, "
        f"{ours.kept} of {ours.steps} clean steps kept"
    )
    return 0 if passed else 1


def _sum_of(measured: Callable[..., Score], plants: Iterable[Callable[..., None]], trials: int, seed: int) -> Score:
    """Each trial has a repository of its own, so these kinds get fewer trials."""
    total = Score()
    for plant in plants:
        chance = random.Random(f"{seed} {plant.__name__}")
        score = measured(plant, clean_trials(min(trials, MOST_REPOSITORIES), chance))
        show(plant.__name__, [score])
        total += score
    return total


def show(name: str, cells: Iterable[object]) -> None:
    """One row of a Markdown table."""
    print(f"| {name:35} | {' | '.join(f'{cell!s:22}' for cell in cells)} |".replace("_", " "), flush=True)


if __name__ == "__main__":
    sys.exit(main())
