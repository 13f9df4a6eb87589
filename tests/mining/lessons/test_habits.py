from tests.support.sessions_that_ran import fails, ran
from wellworn.model.case import Command, Source


def work(*runs, file="app.py"):
    return ran(Command(run="ls", exit=0, edited=(file,)), *runs)


CHECKED = work("just fmt", "just lint 2>&1 | tail", "git add -A && git commit -m Work")


def test_what_is_run_before_each_commit_is_one_lesson_in_order(learn):
    own_tests = [work("just fmt", f"pytest tests/{n}.py", "just lint", "git commit -m Work") for n in "abc"]
    [lesson] = learn([CHECKED] * 4 + own_tests)
    assert lesson.title == "Run just fmt and just lint before committing"
    assert "When: you are about to commit.\n\n1. Run `just fmt`.\n2. Verify with `just lint`." in lesson.markdown


def test_a_check_whose_arguments_vary_is_published_by_its_name(learn):
    [lesson] = learn([work(f"cargo clippy -p part{n}", "git commit -m Work") for n in range(6)])
    assert ([step.text for step in lesson.steps], lesson.aside) == (["cargo clippy <arguments>"], None)
    [obvious] = learn([work(f"go test ./part{n}", "git commit -m Work") for n in range(6)])
    assert obvious.aside


def test_where_people_commit_by_hand_the_session_s_end_stands_for_the_commit(learn):
    assert not learn([work("just lint")] * 6)
    assert learn([work("just lint").but(checkpoints=(f"checkpoint-{n}",)) for n in range(6)])


def test_a_few_sessions_are_no_habit(learn):
    assert not learn([CHECKED] * 5)
    assert not learn([CHECKED] * 6 + [work("git commit -m Work")] * 4)


def test_commits_of_prose_and_commits_that_failed_do_not_count_against_it(learn):
    others = [work("git commit -m Words", file="README.md"), work(fails("git commit -m Work", ""))] * 4
    assert learn([CHECKED] * 6 + others)


def test_only_a_check_or_a_formatter_before_the_commit_is_a_habit(learn):
    assert not learn([work("npx beacon", "git commit -m Work", "just lint")] * 8)


def test_a_habit_that_a_guide_gave_has_one_origin(learn):
    guide = Source(name="AGENTS.md", text="Before you commit, run just lint.")
    [lesson] = learn([CHECKED] * 8, sources=(guide,))
    assert [step.text for step in lesson.steps] == ["just fmt"]
