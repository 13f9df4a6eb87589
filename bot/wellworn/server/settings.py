"""The App's own settings, from the environment."""

import io
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from wellworn.encoding import decode
from wellworn.errors import InputError

PREFIX = "WELLWORN_"
MAX_KEY_BYTES = 64 * 1024


def plain_address(given: str) -> str:
    url = urlsplit(given.strip())
    if url.scheme not in ("http", "https") or not url.hostname or url.username or url.query or url.fragment:
        raise ValueError("an address starts with https://, and has no user name or query")
    return url.geturl().rstrip("/")


class AppSettings(BaseSettings):
    """Each is set by its name in capitals, after `WELLWORN_`."""

    model_config = SettingsConfigDict(
        env_prefix=PREFIX, env_ignore_empty=True, use_attribute_docstrings=True, hide_input_in_errors=True, frozen=True
    )

    app_id: str = Field(pattern=r"^[\w.]+$")
    """The App's id."""
    private_key: SecretStr
    """The App's private key: the PEM text, in which `\\n` may stand for a line break, or the path of its file."""
    webhook_secret: SecretStr
    """The secret with which GitHub signs webhooks."""
    github_url: Annotated[str, AfterValidator(plain_address)] = "https://api.github.com"
    """The REST API's address. For GitHub Enterprise Server it is `https://HOST/api/v3`."""
    max_open_proposals: int = Field(10, ge=0)
    """The most proposals that may be open at once across one installation."""
    jobs: int = Field(2, ge=1, le=12)
    """How many jobs each worker runs at once. Give every worker the same number."""
    fold_seconds: float = Field(10, ge=0.1, le=3600)
    """Events for one repository within this time become one job."""
    retry_seconds: float = Field(15, gt=0, le=3600)
    """The wait before a failed job's first retry. It doubles each time, up to six hours."""
    reconcile_seconds: float = Field(3600, ge=1, le=86_400)
    """How often every installation is compared with GitHub, to catch lost webhooks."""
    heartbeat_seconds: float = Field(10, ge=0.1, le=600)
    """How often a worker says that it lives. After six missed beats its jobs go to other workers."""
    github_timeout_seconds: float = Field(30, gt=0, le=600)
    """How long to wait for GitHub's answer to one request."""

    @field_validator("private_key")
    @classmethod
    def _usable_key(cls, given: SecretStr) -> SecretStr:
        from cryptography.exceptions import UnsupportedAlgorithm
        from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey
        from cryptography.hazmat.primitives.serialization import load_pem_private_key

        text = given.get_secret_value().strip().strip("'\"")
        pem = text.replace("\\n", "\n") if "-----BEGIN" in text else _read_key(text)
        try:
            key = load_pem_private_key(pem.encode(), password=None)
        except (ValueError, TypeError, UnsupportedAlgorithm):
            key = None
        if not isinstance(key, RSAPrivateKey):
            raise ValueError("it is not an RSA private key in PEM form, without a passphrase")
        return SecretStr(pem)


def read_app_settings(env_file: Path | None = None) -> AppSettings:
    if env_file:
        load_env_file(env_file)
    try:
        return AppSettings()
    except ValidationError as invalid:
        errors = invalid.errors()
    faults = [
        f"{PREFIX}{str(error['loc'][0]).upper()}"
        + (" is not set." if error["type"] == "missing" else f": {error['msg'].removeprefix('Value error, ')}.")
        for error in errors
    ]
    if any(error["type"] == "missing" for error in errors):
        faults.append("`wellworn setup` registers an App and writes its settings to a file, for --env-file.")
    raise InputError(" ".join(faults))


def _read_key(path: str) -> str:
    # The message must not quote the value: it may be a key that lost its first line.
    try:
        with Path(path).expanduser().open("rb") as file:
            return decode(file.read(MAX_KEY_BYTES), "the key's file")
    except (OSError, ValueError, RuntimeError, InputError):
        raise ValueError("it is neither a key in PEM form nor the path of a readable file that holds one") from None


def load_env_file(path: Path) -> None:
    """Adds the file's variables to the environment, so that the store and the worker see them too."""
    from dotenv import load_dotenv

    try:
        text = decode(path.read_bytes(), str(path))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    load_dotenv(stream=io.StringIO(text), interpolate=False)
