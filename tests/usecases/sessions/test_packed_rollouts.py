import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.transcripts import Codex
from wellworn.errors import InputError
from wellworn.sources import packed
from wellworn.sources.lines import read_records
from wellworn.usecases.sessions.ingest import ingest


def compressed(content):
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd
    return zstd.compress(content)


def pack(file, keep=False):
    (result := file.with_name(f"{file.name}.zst")).write_bytes(compressed(file.read_bytes()))
    if not keep:
        file.unlink()
    return result


@pytest.fixture
def codex(repo):
    return Codex(repo.path).add_exporter("csv").add_exporter("xml")


def test_a_rollout_that_is_compressed_later_gives_the_same_cases(codex, workspace):
    assert ingest(workspace).changed == 2
    file = pack(codex.file)
    for paths in ([], [file], [file.parent]):
        done = ingest(workspace, paths)
        assert (done.files, done.cases, done.changed) == ({"codex": 1}, 2, 0)


def test_the_plain_rollout_is_read_where_both_are_there(codex, workspace):
    pack(codex.file, keep=True)
    codex.add_exporter("yaml").file.with_suffix(".jsonl.zst.1.tmp").write_bytes(packed.ZSTANDARD)
    done = ingest(workspace)
    assert (done.files, done.cases, done.notes) == ({"codex": 1}, 3, [])


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda whole: whole[:-9], "is cut short"),
        (lambda whole: whole[:4] + b"\xff" * 50, "is damaged"),
        (lambda whole: whole + compressed(b" " * 17 * 2**20), "unpacks to over 16 MB"),
    ],
    ids=range(3),
)
def test_a_damaged_file_is_an_error_if_named_and_a_note_otherwise(codex, repo, workspace, damage, cause):
    file = pack(codex.file)
    file.write_bytes(damage(file.read_bytes()))
    with pytest.raises(InputError, match=rf"rollout-s1\.jsonl\.zst {cause}"):
        ingest(workspace, [file])
    Codex(repo.path, "s2").add_exporter("yaml")
    for done in (ingest(workspace), ingest(workspace, [file.parent])):
        assert (done.cases, cause in done.notes[0]) == (1, True)


def test_frames_may_part_anywhere_and_no_cut_goes_unnoticed(codex, tmp_path):
    whole, records, file = codex.file.read_bytes(), list(read_records(codex.file)), tmp_path / "any-name.jsonl"

    @settings(max_examples=40)
    @given(st.integers(1, len(whole) - 1), st.integers(1, 9))
    def reads(place, lost):
        file.write_bytes(compressed(whole[:place]) + compressed(whole[place:]))
        assert list(read_records(file)) == records
        file.write_bytes(file.read_bytes()[:-lost])
        with pytest.raises(packed.DamagedFileError):
            list(read_records(file))

    reads()
