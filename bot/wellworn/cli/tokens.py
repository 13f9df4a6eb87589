"""`token create`, `token list` and `token revoke`, which the server's operator runs."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wellworn.cli.terminal import Json, columns, day, emit, tell

if TYPE_CHECKING:
    from wellworn.store.database import Database

token_command = typer.Typer(no_args_is_help=True)
EnvFile = Annotated[Path | None, typer.Option(metavar="FILE", help="The settings file that the server reads.")]


@token_command.callback()
def token() -> None:
    """Let a person push cases to the App, and their agents recall from it. Run this with the server's database.

    \b
    Example:
      wellworn token create acme/project dev-1
    """


@token_command.command()
def create(
    context: typer.Context,
    repository: Annotated[str, typer.Argument(metavar="OWNER/NAME", help="A repository that the App is installed on.")],
    person: Annotated[str, typer.Argument(metavar="LOGIN", help="The person's GitHub login.")],
    env_file: EnvFile = None,
    as_json: Json = False,
) -> None:
    """Print a new token for one person and one repository.

    \b
    Example:
      wellworn token create acme/project dev-1
    """
    from wellworn.usecases.app.tokens import create_token

    created = create_token(_database(context, env_file), repository, person)
    tell(f"Token {created.id} is for {created.actor} on {created.repository}. It is shown only this once.")
    emit(created, as_json, created.token)


@token_command.command("list")
def list_(context: typer.Context, env_file: EnvFile = None, as_json: Json = False) -> None:
    """List the tokens, and when each was last used.

    \b
    Example:
      wellworn token list
    """
    from wellworn.store import tokens

    grants = tokens.every(_database(context, env_file))
    rows = [(g.id, g.actor, day(g.created), day(g.used, "never"), g.name) for g in grants]
    table = columns([("ID", "PERSON", "CREATED", "USED", "REPOSITORY"), *rows]) if rows else "There are no tokens."
    emit([grant.model_dump(exclude={"repository"}) for grant in grants], as_json, table)


@token_command.command()
def revoke(
    context: typer.Context,
    token_id: Annotated[str, typer.Argument(metavar="ID", help="As `wellworn token list` shows it.")],
    forget: Annotated[bool, typer.Option("--forget", help="Also forget what that person sent for it.")] = False,
    env_file: EnvFile = None,
    as_json: Json = False,
) -> None:
    """Make a token useless at once.

    \b
    Example:
      wellworn token revoke 3f9a1c2e --forget
    """
    from wellworn.usecases.app.cases import revoke_and_forget

    done = revoke_and_forget(_database(context, env_file), token_id, forget=forget)
    emit(done, as_json, f"Revoked {done.actor}'s token for {done.repository}. Cases forgotten: {done.forgotten}.")


def _database(context: typer.Context, env_file: Path | None) -> "Database":
    from wellworn.store.database import Database

    if env_file:
        from wellworn.server.settings import load_env_file

        load_env_file(env_file)
    database = Database()
    context.call_on_close(database.close)
    return database
