"""Properties of reading checkpoints' paths and metadata, which anyone who can push may write."""

from hypothesis import given
from hypothesis import strategies as st

from wellworn.sources.checkpoints.copies import Entry, sessions_in
from wellworn.sources.checkpoints.layout import BRANCH, REFS, File, Place, file_at

IDS = st.from_regex(r"[0-9a-f]{12}|[0-9A-Z]{26}", fullmatch=True)
PARTS = ["0/", "1/", "tasks/", "t/", "agent-a.jsonl", "full.jsonl", "full.log", ".001", "metadata.json", "../"]
PATHS = st.lists(st.sampled_from(PARTS) | st.text(max_size=2), max_size=4).map("".join)
VALUES = st.none() | st.integers() | st.text(max_size=3) | st.lists(st.text(max_size=3) | st.none(), max_size=2)
KEYS = st.sampled_from(["session_id", "created_at", "branch", "files_touched"])
PLACES = st.builds(Place, st.sampled_from(["a", "b"]), st.sampled_from(["", "0", "1"]))
FILES = st.builds(File, PLACES, st.none() | st.integers(0, 2), st.just(""))


@given(IDS, PATHS)
def test_a_file_means_the_same_on_the_branch_and_under_its_own_ref(checkpoint, path):
    own = file_at(f"{REFS}{checkpoint[-2:]}/{checkpoint}", path)
    assert own == file_at(f"refs/heads/{BRANCH}", f"{checkpoint[:2]}/{checkpoint[2:]}/{path}")
    assert own is None or own.place.checkpoint == checkpoint


@given(st.dictionaries(FILES, st.dictionaries(KEYS, VALUES)))
def test_whatever_the_metadata_says_each_part_is_in_one_session_in_any_order(files):
    entries = [Entry("ref", file, str(number)) for number, file in enumerate(files)]
    metadata = {entry.blob: files[entry.file] for entry in entries}
    found = sessions_in(entries, metadata)
    blobs = [blob for saved in found for copy in saved.copies for blob in copy.blobs]
    assert sorted(blobs) == sorted(entry.blob for entry in entries if entry.file.chunk is not None)
    assert sessions_in(reversed(entries), metadata) == found
