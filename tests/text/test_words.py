import pytest

from wellworn.text.words import root, stem, word_key


def test_stems_stay_as_stored_keys_have_them():
    words = ["Dropped", "entries", "classes", "use", "using", "close()", "before", "unless", "node_modules"]
    assert " ".join(map(stem, words)) == "dropp entri class use using clos before unless node_modules"


@pytest.mark.parametrize(
    "forms", ["drop drops dropped dropping", "entry entries entry's", "add added", "class classes", "copy copied"]
)
def test_the_forms_of_a_word_have_one_root(forms):
    assert len(set(map(root, forms.split()))) == 1


def test_verbs_that_ask_for_the_same_work_have_one_key():
    assert word_key("Implemented") == word_key("adds") != word_key("dropped") == word_key("Remove")
