from hypothesis import given
from hypothesis import strategies as st

from wellworn.mining.claims.alignment import MOST_COMPARED, align, consensus_order

SEQUENCES = st.lists(st.text("abcdef", max_size=8), max_size=6)


def test_gaps_extras_and_one_swap_do_not_change_the_order():
    order = consensus_order(["xyzabcde", "abde", "acbde", "bcdeq", "abce"])
    assert [key for key in order if key in "abcde"] == list("abcde")


def test_order_holds_where_mean_position_would_mislead():
    order = consensus_order(["wxyzab", "wxyzab", "bpqrs", "bpqrs", "bpqrs"])
    assert order.index("a") < order.index("b")


def test_repeated_step_is_kept_where_it_fits():
    assert align("tabtc", "abtc") == list("abtc")
    assert align("abca", "abc") == list("abc")


def test_long_sequences_keep_their_order():
    keys = [str(n) for n in range(MOST_COMPARED * 2)]
    assert consensus_order([keys, keys]) == keys


@given(SEQUENCES)
def test_every_key_comes_once_whatever_the_order_of_the_cases(sequences):
    order = consensus_order(sequences)
    assert sorted(order) == sorted(set("".join(sequences)))
    assert order == consensus_order(sequences[::-1])


@given(st.permutations("abcdefg"), st.lists(st.sets(st.sampled_from("abcdefg")), max_size=6))
def test_order_that_no_case_contradicts_is_found(truth, subsets):
    assert consensus_order([truth, *([key for key in truth if key in subset] for subset in subsets)]) == truth
