"""The one hash. It stands alone so that reading an entry's marker loads nothing else."""

import hashlib


def digest(*parts: str, length: int = 12) -> str:
    """A short hash that is the same on every machine. Markers in skills and pull requests rely on it."""
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:length]
