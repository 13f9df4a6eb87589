from tests.support.conventions import convention
from wellworn.model.tree import FileTree
from wellworn.transfer.bundle import shared
from wellworn.transfer.fit import Place, fitted


def test_a_convention_fits_only_where_a_file_could_set_it_off():
    pattern = shared(convention("proto/**/*.proto", "gen/**"))
    trees = (["gen/a/b.go", "proto/v1/a.proto"], ["gen/a/b.go"])
    found = [fitted("id", "acme/other", pattern, Place(FileTree(files), ()), None) for files in trees]
    assert [one.applies and one.fits for one in found] == [True, False]
