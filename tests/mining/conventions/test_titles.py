from wellworn.mining.conventions.sense import Kind
from wellworn.mining.conventions.titles import title_of
from wellworn.model.duty import When


def test_two_files_of_one_name_are_told_apart_by_their_paths():
    titles = [title_of([When("jvm/lib.api")], Kind.TWIN, need, False) for need in ("js/lib.api", "js/index.api")]
    assert titles == ["Update js/lib.api when changing jvm/lib.api", "Update index.api when changing lib.api"]
