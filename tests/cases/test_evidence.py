from wellworn.cases.evidence import gather
from wellworn.model.case import Case


def case(case_id, origin, actor, **fields):
    return Case(
        **{"id": case_id, "task": "Add", "success": True, "reward": 1, "origin": origin, "actor": actor, **fields}
    )


def test_a_pull_request_gives_its_commit_its_outcome_and_its_author_one_name():
    history = [case("a", "history", "Dev One"), case("b", "history", "Dev One"), case("c", "history", "Dev Two")]
    pull = case("pull-7", "pull_request", "dev-1", commits=("a",), pull_request=7, success=False, reward=0.2)
    gathered = [(one.id, one.actor, one.success, one.pull_request) for one in gather(history, [pull], {})]
    assert gathered == [("a", "dev-1", False, 7), ("b", "dev-1", True, None), ("c", "Dev Two", True, None)]
