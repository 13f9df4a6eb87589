import argparse
import os
import shutil
import sys
import tempfile
from pathlib import Path

from scripts.pin_release.claims import record_claims, record_imports
from scripts.pin_release.practices import record_practices
from scripts.pin_release.story import record_story
from tests.released.release import FOLDER, PRACTICES
from wellworn import __version__


def main():
    parser = argparse.ArgumentParser(prog="scripts/pin", description="Record what this version of wellworn writes.")
    parser.add_argument("folder", nargs="?", type=Path, default=FOLDER / __version__, help="by default, for the tests")
    folder = parser.parse_args().folder
    if folder.exists():
        parser.error(f"{folder} exists, and what a release wrote never changes. Raise the version first.")
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary).resolve()
        _leave_the_user_out(work)
        files = record_claims(work / "claims") | record_story(work / "story")
        files |= record_imports(work / "imports", files)
        practices = record_practices(work / PRACTICES)
        practices |= record_imports(work / "imported-practices", practices)
        files |= {f"{PRACTICES}/{name}": text for name, text in practices.items()}
        for name, text in files.items():
            local = [place for place in (work, FOLDER.parents[1], sys.executable) if str(place) in text]
            assert not local, f"{name} holds a path of this machine: {local}"
            (path := work / "written" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode())
        shutil.copytree(work / "written", folder)
    print(f"Wrote {len(files)} files in {folder}.")


def _leave_the_user_out(home):
    os.environ.setdefault("HF_HOME", str(Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "huggingface")))
    for name in list(os.environ):
        if name.startswith(
            ("WELLWORN_", "GITHUB_", "GH_", "XDG_", "CLAUDE_", "CODEX_", "GEMINI_", "COPILOT_", "OPENCODE_", "CURSOR_")
        ):
            del os.environ[name]
    os.environ.update(HOME=str(home), GIT_CONFIG_NOSYSTEM="1")


main()
