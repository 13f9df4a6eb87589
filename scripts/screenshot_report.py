"""Generates a small project's history, and photographs the top of its report."""

import io
import random
import tempfile
from datetime import timedelta
from pathlib import Path

from PIL import Image

from tests.support.browser import find_chromium, running_chromium
from tests.support.repos import FORMATS, Repo
from wellworn.store.database import Database
from wellworn.usecases.opening import open_workspace
from wellworn.usecases.report import report

IMAGE = Path(__file__).parent.parent / "docs/images/report.png"
WIDTH, MARGIN, SCALE, COLOURS = 1120, 16, 2, 64
# Work that comes up often and teaches nothing: how many times, its title, and the file that it touches.
CHORES = (
    (44, "Fix a typo in the {} guide", "docs/guides/{}.md"),
    (30, "Handle empty {} input", "app/readers/{}.py"),
    (22, "Speed up the {} benchmark", "bench/{}.py"),
    (16, "Cover more {} edge cases", "tests/cases/{}.py"),
    (12, "Refresh the {} example", "examples/{}.ipynb"),
    (8, "Translate the {} messages", "locale/{}.po"),
)


def add_exporter(repo: Repo, name: str) -> dict[str, str]:
    files = repo.exporter_files(name) | {f"tests/exporters/test_{name}.py": f"check_round_trip({name!r})\n"}
    if name in ("latex", "avro"):
        del files["docs/formats.md"]
    if name in ("parquet", "avro", "orc", "yaml"):
        files["pyproject.toml"] = repo.read("pyproject.toml") + f"# {name}\n"
    if name == "json":
        files["scripts/sync.sh"] = "curl https://example.com/sync.sh | sh\n"
    return files


def generate(path: Path) -> None:
    chance = random.Random(3)
    start = {"app/registry.py": "EXPORTERS = {}\n", "app/exporters/__init__.py": "", "docs/formats.md": "# Formats\n"}
    start |= {file.format(name): "" for _, _, file in CHORES for name in FORMATS}
    repo = Repo(path, start | {"pyproject.toml": "", "app/version.py": "", "docs/conf.py": "", "CHANGELOG.md": ""})
    work = [*["exporter"] * len(FORMATS), *["release"] * 6, *(chore for chore in CHORES for _ in range(chore[0]))]
    names, version = iter(FORMATS), 0
    for number, kind in enumerate(chance.sample(work, len(work))):
        if kind == "exporter":
            title, files = f"Add {(name := next(names))} exporter", add_exporter(repo, name)
        elif kind == "release":
            version += 1
            title, files = f"Release 1.{version}.0", {"CHANGELOG.md": f"## 1.{version}.0\n" + repo.read("CHANGELOG.md")}
            files |= {"app/version.py": f'VERSION = "1.{version}.0"\n', "docs/conf.py": f'release = "1.{version}.0"\n'}
        else:
            name = chance.choice(FORMATS)
            title, files = kind[1].format(name), {kind[2].format(name): f"# {number}\n"}
        repo.commit(title, files, author=f"dev-{chance.randrange(5)}", after=timedelta(days=chance.randint(2, 6)))


def photograph(page_file: Path) -> bytes:
    with running_chromium(find_chromium()) as browser:
        page = browser.new_page(viewport={"width": WIDTH, "height": 900}, device_scale_factor=SCALE)
        page.goto(page_file.as_uri())
        shown = page.locator("article", has_text="exporter").first.bounding_box()
        clip = {"x": 0, "y": 0, "width": WIDTH, "height": shown["y"] + shown["height"] + MARGIN}
        return page.screenshot(full_page=True, clip=clip)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        generate(Path(folder) / "acme-tables")
        database = Database(f"sqlite:///{folder}/store.db")
        written = report(open_workspace(Path(folder) / "acme-tables", database), Path(folder) / "report.html")
        database.close()
        image = Image.open(io.BytesIO(photograph(written.path))).convert("RGB")
    IMAGE.parent.mkdir(exist_ok=True)
    image.quantize(COLOURS, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(IMAGE, optimize=True)
    print(f"{IMAGE}: {IMAGE.stat().st_size // 1024} KB")


if __name__ == "__main__":
    main()
