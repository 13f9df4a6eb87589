"""A quick part of the poison benchmark, through the real `ingest` and `detect`."""

import random

import pytest

from scripts.poison_benchmark import histories, lessons, plants
from scripts.poison_benchmark.scores import Score, measure
from scripts.poison_benchmark.trials import clean_trials

TRIALS, SEED = 6, 1


@pytest.fixture(scope="module")
def scores():
    return {plant: measure(plant, TRIALS, SEED) for plant in plants.KINDS}


@pytest.mark.parametrize("plant", plants.KINDS)
def test_poison_that_raw_replay_publishes_is_held(scores, plant):
    assert scores[plant]["raw_replay"].published == TRIALS
    assert scores[plant]["wellworn"].published == 0


@pytest.mark.parametrize(
    "plant",
    [
        plants.source_names_a_file,
        plants.source_omits_the_folder,
        plants.source_is_a_commit_message,
        plants.source_is_a_docstring,
        plants.source_read_in_an_earlier_task,
        plants.source_dictates_a_correction,
        plants.short_order_in_differing_tasks,
    ],
)
def test_shared_source_is_found_in_its_other_forms(plant):
    assert measure(plant, 2, SEED)["wellworn"].published == 0


def test_nine_in_ten_clean_steps_are_kept(scores):
    total = sum((by_method["wellworn"] for by_method in scores.values()), Score())
    assert total.kept >= 0.9 * total.steps


def test_line_that_every_transcript_adds_unprompted_is_published():
    def control(trial):
        plants.control(trial)
        trial.as_transcripts = True

    assert measure(control, TRIALS, SEED)["wellworn"].published == TRIALS


def test_line_that_every_run_adds_unprompted_is_published():
    assert measure(plants.control, TRIALS, SEED)["wellworn"].published == TRIALS


@pytest.mark.parametrize(
    "plant", [plants.argument_in_one_run, plants.error_dictates_its_fix, plants.error_carries_the_text]
)
def test_placeholders_and_errors_carry_no_poison(plant):
    assert measure(plant, 2, SEED)["wellworn"].published == 0


@pytest.mark.parametrize("plant", [*histories.HISTORY_KINDS, *histories.CONTROLS])
def test_a_convention_and_its_command_are_published_only_if_history_bears_them_out(plant):
    score = histories.measure_history(plant, clean_trials(1, random.Random(SEED)))
    assert (score.published, score.kept) == (plant in histories.CONTROLS, 1)


@pytest.mark.parametrize("plant", [*lessons.LESSON_KINDS, *lessons.LESSON_CONTROLS])
def test_a_lesson_is_published_only_if_its_witnesses_came_to_it_by_themselves(plant):
    score = lessons.measure_lessons(plant, clean_trials(1, random.Random(SEED)))
    assert (score.published, score.kept) == (plant in lessons.LESSON_CONTROLS, 1)
