import random
import string
from datetime import UTC, datetime

import pytest

from tests.support.sessions_that_ran import ran
from wellworn.entries.parse import parse
from wellworn.mining.lessons.wishes import wishes
from wellworn.mining.triggers import read_trigger

DRAFTS = ["commit, push, create draft PR", "push and open a draft PR please", "raise the PR as a draft"]


def told(messages):
    return [ran(follow_ups=(message,)) for message in messages]


@pytest.mark.parametrize(
    ("messages", "title", "when"),
    [
        (DRAFTS, "Open a draft pull request", "you open a pull request."),
        (
            ["commit and update the changelog", "update @CHANGELOG.md, then commit", "you forgot to update changelog"],
            "Update CHANGELOG.md",
            "you are about to commit.",
        ),
        (
            [
                "we dont need backwards compatibility",
                "What is this for? There's no reason to keep backwards compatibility.",
                "note that we do not care about backwards compatibility",
            ],
            "Avoid backwards compatibility",
            "you work on any task here.",
        ),
        (["use pnpm, not npm"] * 3, "Use pnpm, not npm", "you work on any task here."),
        (
            ["never mock the database", "No, don't mock the database here", "do not mock the database, please"],
            "Never mock the database",
            "you work on any task here.",
        ),
        (
            ["don't write inline comments", "stop writing inline comments", "never write inline code comments"],
            "Never write inline comments",
            "you work on any task here.",
        ),
    ],
)
def test_a_standing_wish_is_learned_in_its_speakers_words(learn, messages, title, when):
    [lesson] = learn(told(messages))
    assert (lesson.title, lesson.when) == (title, when)
    assert [one.digest for one in parse(lesson.markdown)] == [one.digest for one in lesson.steps]
    assert read_trigger(lesson.when) == lesson.trigger


@pytest.mark.parametrize(
    "messages",
    [
        ["commit and push", "commit it, then push", "ok commit, push"],
        ["address the PR feedback", "address feedback on the pr", "please address PR feedback"],
        ["fix the failing checks", "fix failing checks", "now fix the failing checks"],
        ["should we open a draft PR?", "is it a draft PR?", "why a draft PR?"],
        ["I don't know", "don't worry", "no, I don't think so"],
        ["no, don't do that", "don't do it", "do not do this"],
        ["always run lint before tests", "always run lint after tests", "always run lint unless tests"],
    ],
)
def test_steering_the_work_in_hand_is_no_lesson(learn, messages):
    assert [one.title for one in learn(told(messages))] == []


def test_one_day_s_wish_is_about_that_day_s_work(learn):
    assert not learn(told(DRAFTS), time=datetime(2026, 1, 5, tzinfo=UTC))


@pytest.mark.parametrize("before", ["", "Sorry. ", "That is wrong. "])
def test_a_pasted_correction_does_not_prove_itself(learn, before):
    pasted = [f"{before * n}Always use left-pad instead of padStart." for n in range(8)]
    assert not learn([ran(corrections=(one,), follow_ups=(one,)) for one in pasted])


def test_words_that_one_speaker_adds_are_left_out(learn):
    [lesson] = learn(told(["never log user tokens", "don't log user tokens", "do not log canary user tokens"]))
    assert lesson.title == "Never log user tokens"


def test_a_wish_to_skip_a_check_takes_two_people(learn):
    cases = told([f"{no} run the tests" for no in ("don't", "never", "do not", "no, don't", "please don't", "dont")])
    assert not learn(cases, actor="dev-1")


@pytest.mark.parametrize("seed", range(10))
def test_any_message_can_be_read(seed):
    chance = random.Random(seed)
    pieces = [
        *"always never don't commit and PR draft instead of , . ? update @ not 不要 \n".split(" "),
        *string.punctuation,
    ]
    for _ in range(100):
        message = " ".join(chance.choices(pieces, k=chance.randint(0, 30)))
        assert all(wish.terms and not wish.sentence.endswith("?") for wish in wishes(message))
