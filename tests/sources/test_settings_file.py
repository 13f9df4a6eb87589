import pytest
from hypothesis import given
from hypothesis import strategies as st

from wellworn.model.settings import Settings
from wellworn.sources.git import Git
from wellworn.sources.settings_file import SettingsError, parse_settings, read_settings

TEXT = '# Ours\nmining:\n  min_cluster: 2%\n\n  exclude: ["vendor/é/**"]\nproposals:\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_every_way_to_save_the_file_gives_the_same_settings(encoding, newline):
    mining = parse_settings(TEXT.replace("\n", newline).encode(encoding)).mining
    assert (mining.min_cluster, mining.exclude) == ("2%", ("vendor/é/**",))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"mining:\n  min_clustr: 3\n", "line 2: unknown key `mining.min_clustr`. Did you mean `mining.min_cluster`?"),
        (b"min_reward: 0.5\n", "Did you mean `mining.min_reward`?"),
        (b"Mining: {}\n", "Did you mean `mining`?"),
        (b"mining:\n\n  min_reward: 7\n", "line 3: `mining.min_reward`: input should be less than or equal to 1"),
        (b"mining: {}\nmining: {}\n", "line 2: `mining` is given twice"),
        (b"mining:\n  exclude:\n    - *lock\n", "line 3"),
        (b"- a list\n", "expected sections"),
        (b"mining: " + b"[" * 5000, "deep nesting"),
        (b"# caf\xe9\n", "line 1: this is not UTF-8 text"),
        (b"#" * 70_000, "larger than 64 KB"),
    ],
)
def test_a_broken_file_is_refused_with_cause_and_line(content, message):
    with pytest.raises(SettingsError) as refusal:
        parse_settings(content)
    assert message in str(refusal.value)


def test_a_bare_clone_reads_the_committed_file(repo, tmp_path):
    repo.commit("Settings", {".github/wellworn.yml": TEXT})
    repo.git("clone", "-q", "--bare", ".", tmp_path / "bare.git")
    assert read_settings(Git.open(tmp_path / "bare.git")).mining.min_cluster == "2%"


PIECES = [
    "mining:",
    "min_cluster:",
    " ",
    "\n",
    "- ",
    "[",
    "]",
    "{",
    "}",
    "? ",
    "!!int ",
    "1",
    "2025-13-01",
    "&a",
    "<<:",
]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_is_settings_or_a_message_that_names_the_file(text):
    try:
        assert isinstance(parse_settings(text.encode()), Settings)
    except SettingsError as error:
        assert str(error).startswith(".github/wellworn.yml")


@pytest.mark.parametrize("nothing", ["", "null", "# none yet"])
def test_a_key_with_no_value_has_its_default(nothing):
    sections = Settings().model_dump()
    text = "".join(f"{name}:\n" + "".join(f"  {key}: {nothing}\n" for key in keys) for name, keys in sections.items())
    assert parse_settings(text.encode()) == Settings()


def test_an_empty_list_item_is_left_out():
    assert parse_settings(b"mining:\n  exclude:\n    - vendor\n    - # docs\n").mining.exclude == ("vendor",)


@pytest.mark.parametrize("content", [b"proposals:\n  title_prefx:\n", b"proposal:\n"])
def test_a_misspelt_key_is_refused_though_it_has_no_value(content):
    with pytest.raises(SettingsError, match="Did you mean"):
        parse_settings(content)
