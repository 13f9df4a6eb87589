"""`setup`, `serve` and `worker`."""

from pathlib import Path
from typing import Annotated

import typer

from wellworn.cli.terminal import Json, emit, tell

EnvFile = Annotated[Path | None, typer.Option(metavar="FILE", help="Also read settings from this file.")]
LogsAreJson = Annotated[bool, typer.Option("--json", help="Changes nothing: the logs on stderr are always JSON.")]


def setup_command(
    url: Annotated[str, typer.Argument(metavar="URL", help="The address at which GitHub will reach your server.")],
    org: Annotated[str | None, typer.Option(help="The organization that will own the App, if not you.")] = None,
    name: Annotated[str | None, typer.Option(help="The App's name, which must be unique on GitHub.")] = None,
    output: Annotated[Path, typer.Option(metavar="FILE", help="Where the credentials go.")] = Path("wellworn.env"),
    github_url: Annotated[
        str, typer.Option(envvar="WELLWORN_GITHUB_URL", metavar="URL", help="GitHub's REST API.")
    ] = "https://api.github.com",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port of the local page. 0 takes a free one.")] = 0,
    as_json: Json = False,
) -> None:
    """Register a GitHub App in your browser, and save its credentials where only you can read them.

    \b
    Example:
      wellworn setup https://wellworn.example.com --org acme
    """
    from wellworn.server.setup import ManifestFlow, register

    flow = ManifestFlow(url, github_url, org, name, output)
    app = register(flow, port, lambda page: tell(f"Open this page in a browser that is signed in to GitHub:\n  {page}"))
    summary = (
        f"Registered App {app.app_id}. Its credentials are in {app.path}.\n"
        f"Start it:    wellworn serve --env-file {app.path}\n"
        f"Install it:  {app.install_url}"
    )
    emit(app, as_json, summary)


def serve_command(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on.")] = 8000,
    env_file: EnvFile = None,
    worker: Annotated[bool, typer.Option(help="Run jobs too. Without, start `wellworn worker` elsewhere.")] = True,
    _json: LogsAreJson = False,
) -> None:
    """Run the GitHub App: take webhooks, mine repositories and open draft pull requests.

    Needs WELLWORN_APP_ID, WELLWORN_PRIVATE_KEY and WELLWORN_WEBHOOK_SECRET, which `wellworn setup` writes to a file.

    \b
    Example:
      wellworn serve --env-file wellworn.env --port 8000
    """
    from wellworn.server.settings import read_app_settings

    settings = read_app_settings(env_file)
    from wellworn.server.serve import serve

    serve(settings, host, port, with_worker=worker)


def worker_command(env_file: EnvFile = None, _json: LogsAreJson = False) -> None:
    """Run the App's jobs, with the same settings and database as the server. Start as many as you need.

    \b
    Example:
      WELLWORN_DATABASE_URL=postgresql://wellworn@db/wellworn wellworn worker --env-file wellworn.env
    """
    from wellworn.server.settings import read_app_settings

    settings = read_app_settings(env_file)
    from wellworn.server.worker import run_worker

    run_worker(settings)
