import pytest

from tests.support.sessions_that_ran import fails, ran

NAMES = ("alpha_one", "beta_two", "gamma_three", "delta_four")
DRAFTS = ["commit, push, create draft PR", "push and open a draft PR please", "raise the PR as a draft"]


@pytest.mark.parametrize(
    ("failing", "error", "working", "actor", "aside"),
    [
        ("cargo fmt --check", "Diff in a.rs:6:", "cargo fmt", None, "anyone runs a formatter when its own check fails"),
        ("npm run lint", "error: 3 files are not formatted", "npm run lint:fix", "dev-1", None),
        ("python {}.py", "zsh: command not found: python", "python3 {}.py", None, None),
        ("python {}.py", "python: not found", "python3 {}.py", "dev-1", "only one person's machine lacked the program"),
        ("cargo test {} --lib", "error: no library targets found", "cargo test {}", "dev-1", None),
    ],
)
def test_a_plain_fix_or_one_machines_is_proposed_only_if_asked(learn, failing, error, working, actor, aside):
    checked = [failing] * ("lint" in failing or "--check" in failing)
    cases = [ran(fails(failing.format(name), error), working.format(name), *checked, actor=actor) for name in NAMES]
    assert [lesson.aside for lesson in learn(cases)] == [aside]


@pytest.mark.parametrize(("others", "aside"), [([], None), (["dev-2"], "only one of 2 people asked for it")])
def test_one_persons_wish_is_the_teams_only_if_they_work_alone(learn, others, aside):
    cases = [*(ran(follow_ups=(said,), actor="dev-1") for said in DRAFTS), *(ran(actor=actor) for actor in others)]
    assert [lesson.aside for lesson in learn(cases)] == [aside]


def test_a_missing_program_is_missing_for_every_subcommand(learn):
    missing = "zsh:1: command not found: hk"
    [lesson] = learn([ran(fails(f"hk install --{one}", missing), f"mise x -- hk install --{one}") for one in NAMES])
    assert "Run `mise x -- hk …` instead of `hk …`" in lesson.markdown
