from datetime import timedelta

from tests.support.repos import FORMATS, START
from wellworn.mining.ledger import Ledger
from wellworn.mining.recipes.anchors import anchors
from wellworn.model.case import Case, FileChange
from wellworn.model.tree import FileTree


def test_a_list_that_each_language_has_its_own_copy_of_anchors_no_recipe():
    paths = ["app/errors.php", *(f"lang/{code}/errors.php" for code in ("de", "en", "es", "fr", "it", "nl"))]
    files = tuple(FileChange(action="modify", path=path) for path in paths)
    cases = [
        Case(id=name, task=f"Add a {name} error", success=True, reward=1, files=files, time=START + timedelta(weeks=n))
        for n, name in enumerate(FORMATS)
    ]
    found = anchors([], [], Ledger(cases, FileTree(paths)), 5)
    assert [(one.title, one.when.path) for one in found] == [("Add an error", "app/errors.php")]
