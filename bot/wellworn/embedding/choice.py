"""Which model embeds text: the pinned default, or the one that `WELLWORN_MODEL` names."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from wellworn.errors import InputError, WellwornError
from wellworn.model.hashes import digest

MODEL_VARIABLE = "WELLWORN_MODEL"
DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
DEFAULT_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
DEFAULT_WIDTH = 384
EXTRA_PREFIX = "sentence-transformers:"
HUB_NAME = re.compile(r"(?P<name>\w[\w.-]*(/\w[\w.-]*)?)(@(?P<revision>\w[\w.-]*))?")


class ModelError(WellwornError):
    """The embedding model cannot be had, or does not run."""


@dataclass(frozen=True)
class ModelChoice:
    runtime: Literal["onnx", "sentence-transformers"]
    name: str
    """A name on the Hugging Face Hub, or a folder."""
    revision: str
    """For a folder, a hash of its files' sizes and times, so that replacing the model re-embeds."""
    is_folder: bool = False

    @property
    def identity(self) -> str:
        return f"{self.runtime}:{self.name}@{self.revision}"


def chosen_model() -> ModelChoice:
    """Reads `[sentence-transformers:]FOLDER` or `[sentence-transformers:]OWNER/NAME[@REVISION]`."""
    given = os.environ.get(MODEL_VARIABLE, "").strip() or DEFAULT_MODEL
    name = given.removeprefix(EXTRA_PREFIX)
    runtime: Literal["onnx", "sentence-transformers"] = "onnx" if name == given else "sentence-transformers"
    if name == DEFAULT_MODEL:
        return ModelChoice(runtime, name, DEFAULT_REVISION)
    folder = Path(os.path.expanduser(name))  # noqa: PTH111 - Path.expanduser raises for an unknown user.
    if name and folder.is_dir():
        return ModelChoice(runtime, str(folder.resolve()), _stamp(folder), is_folder=True)
    if on_hub := HUB_NAME.fullmatch(name):
        return ModelChoice(runtime, on_hub["name"], on_hub["revision"] or "main")
    raise InputError(f"{MODEL_VARIABLE} is '{given}', which is neither a folder nor a model's name such as OWNER/NAME.")


def _stamp(folder: Path) -> str:
    files = sorted(path for path in (*folder.glob("*"), *folder.glob("onnx/*")) if path.is_file())
    return digest(*(f"{path.name} {path.stat().st_size} {path.stat().st_mtime_ns}" for path in files))
