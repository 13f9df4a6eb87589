"""What wellworn knows of common programs: which only look, which check, and which run something else."""

import re
from collections.abc import Sequence

LOOKERS = frozenset(
    ": [ ack ag awk basename bat cat clear cmp column cut date df diff dir dirname du echo egrep env exit false fd "
    "fgrep file find free grep head help hexdump history hostname id jq less ll locate ls lsof man md5sum more netstat "
    "nl od pgrep printenv printf ps pwd readlink realpath rg sed set sha256sum sleep sort ss stat strings tail test "
    "top tr tree true type uname uniq uptime wait wc whereis which whoami xxd yq "
    "get-childitem get-content get-location select-object select-string test-path write-host write-output".split()
)
IN_PLACE = re.compile(r"-[a-zA-Z]?i(?:\.\w+)?|--in-?place\S*")
# Git's bookkeeping goes with every task, so it says nothing of any one.
LOOKING_SUBCOMMAND = re.compile(
    r"git (?:(?:-[Cc] \S+|--no-pager) )*(?:add|blame|branch|cat-file|check-ignore|checkout|commit|describe|diff"
    r"|fetch|grep"
    r"|log|ls-\w+|merge-base|reflog|remote(?= -v|$| show| get-url)|reset|restore|rev-\w+|shortlog|show|show-ref|stash"
    r"|status|switch|worktree|config(?: --\w+)? (?:--get\S*|--list|-l|[\w.]+$)|tag(?=$| -l| --list| --sort)"
    r"|push(?=$| -u | --set-upstream ))(?: |$)"
    r"|gh \w+ (?:list|view|diff|status|checks|watch)\b|gh search\b|gh api(?!.* (?:-[XfF]|--(?:method|field|input)))"
    r"|(?:docker|podman)(?:[ -]compose)? (?:ps|images|logs|inspect|info)\b|kubectl (?:get|describe|logs|top|explain)\b"
    r"|(?:(?:python[\d.]* -m |uv )?pip3?|npm|pnpm|yarn|brew|conda|poetry|helm) (?:list|ls|show|view|info|freeze"
    r"|why)(?: |$)"
    r"|go (?:env|list|doc)\b|cargo (?:tree|search|metadata)\b|systemctl status\b|command -v "
    r"|(?!make )\S+ (?:version|help|-V)$"
    r"|.* (?:--help|--version|-h)$"
)
INTERPRETER = re.compile(r"(?:.*/)?(?:python[\d.]*|node|ruby|perl|php|(?:ba|z)?sh|deno|bun|tsx|ts-node|source|\.)")
TASK_RUNNERS = frozenset("make just task rake gradle ./gradlew mvn tox nox invoke".split())
DISPATCHERS = frozenset(
    "aws az bundle bunx cargo docker dotnet eval exec gcloud gh git go helm kubectl npm npx pip pipx pnpm poetry "
    "terraform uv uvx xargs yarn".split()
)
SWITCH = re.compile(
    r"-[qvxsy]+|-(?:rf|fr|it)|--no-[\w-]+|--(?:all|all-features|all-files|all-targets|check|ci|detach|dry-run|fix|force"
    r"|frozen|frozen-lockfile|locked|offline|quiet|release|rm|silent|strict|upgrade|verbose|wait|workspace|write|yes)"
)
ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
LAUNCHER = re.compile(
    r"(?>\w+=\S* |sudo |(?:uv|poetry|pipenv|pdm|hatch) run (?:--\S+ )*|(?:bundle|pnpm|npm) exec |npx |bunx |uvx "
    r"|\S*python[\d.]* (?:-m )?|(?:ba)?sh |(?:cd|export|source|\.) \S+ && )*+"
)
CHECK_WORD = r"(?:tests?|runtests|checks?|lint|verify|validate|smoke|typecheck|e2e|ci|vet|clippy|spec)"
CHECK = re.compile(
    r"(?:\S*/)?(?:pytest|py\.test|unittest|tox|nox|mypy|pyright|flake8|pylint|eslint|tsc|jest|vitest|mocha|rspec|rubocop"
    r"|phpunit|ctest|bats|shellcheck|golangci-lint|staticcheck|lint-imports|pre-commit run|ruff(?! format)"
    r"|node --test)(?: |$)"
    r"|(?!npm ci\b)(?:\S*/)?(?:make|just|mise|task|rake|gradlew?|mvnw?|npm|pnpm|yarn|bun|deno|go|cargo|dotnet"
    r"|mix|swift|bazel|helm"
    rf"|terraform|composer|playwright|twine|manage\.py)(?: -\S+)*(?: run)? (?:\w+[:_-])?{CHECK_WORD}(?![a-z])"
    rf"|(?=\S*[./])(?:\S*[/_-])?{CHECK_WORD}(?:[_-][\w-]+)?(?:\.\w+)?(?: |$)|.* --check(?: |$)"
)


def only_looks(words: Sequence[str]) -> bool:
    words = words[program_at(words) :]
    if not words:
        return True
    program = words[0].removeprefix("/usr").removeprefix("/bin/").lower()
    if program in ("sed", "yq"):
        return not any(map(IN_PLACE.fullmatch, words))
    if program == "find":
        runs = [words[place + 1 :] for place, word in enumerate(words) if word in ("-exec", "-execdir")]
        return "-delete" not in words and all(run and run[0] in LOOKERS - {"sed"} for run in runs)
    if program == "xargs":
        return next((word for word in words[1:] if word[0].isalpha()), "echo") in LOOKERS - {"sed"}
    return program in LOOKERS or bool(LOOKING_SUBCOMMAND.match(" ".join(words)))


def is_filter(words: Sequence[str]) -> bool:
    """At the end of a pipeline, it only shapes or keeps a copy of the output."""
    if words[0] == "tee":
        return all(word.startswith(("-", "<tmp>")) or word.endswith((".log", ".out")) for word in words[1:])
    return only_looks(words) or tuple(words[1:]) == ("-m", "json.tool")


def is_scratch(words: Sequence[str]) -> bool:
    """Runs or makes something that is gone after the session."""
    program, *arguments = words[program_at(words) :] or [""]
    if program in ("rm", "mkdir", "touch", "chmod"):
        return any("<tmp>" in word for word in arguments) and all(
            word.startswith(("-", "+", "<tmp>")) for word in arguments
        )
    script = (
        next((word for word in arguments if not word.startswith("-")), "") if INTERPRETER.fullmatch(program) else ""
    )
    return program in ("apply_patch", "kill") or program.startswith("<tmp>") or script.startswith("<tmp>")


def is_switch(flag: str) -> bool:
    """Whether the flag is known to take no value."""
    return bool(SWITCH.fullmatch(flag))


def verifies(text: str) -> bool:
    """Whether the command is a test, a linter or another check."""
    launcher = LAUNCHER.match(text)
    return bool(CHECK.match(text, launcher.end() if launcher else 0))


def program_at(words: Sequence[str]) -> int:
    """The index of the program, after any variables and `sudo`."""
    return next((at for at, word in enumerate(words) if word != "sudo" and not ASSIGNMENT.match(word)), len(words))


def without_wrappers(words: Sequence[str]) -> Sequence[str]:
    while len(words) > 1:
        if words[0] in ("time", "nohup", "nice", "env") and not words[1].startswith("-"):
            words = words[1:]
        elif words[0] == "timeout" and len(words) > 2 and words[1][0].isdigit():
            words = words[2:]
        else:
            break
    return words


def same_program(words: Sequence[str]) -> Sequence[str]:
    """One spelling for the usual ways to start the same thing."""
    at = program_at(words)
    head, rest = sorted(words[:at]), list(words[at:])
    if rest[:1] in (["python3"], ["pip3"]):
        rest[0] = rest[0][:-1]
    if rest[:2] == ["python", "-m"] and rest[2:3] in (["pytest"], ["pip"], ["mypy"], ["ruff"], ["tox"], ["black"]):
        rest = rest[2:]
    elif rest[:3] == ["npm", "run", "test"]:
        del rest[1]
    elif rest[:1] == ["docker-compose"]:
        rest[:1] = ["docker", "compose"]
    elif rest and rest[0].startswith("./") and "/" in rest[0][2:]:
        rest[0] = rest[0][2:]
    return [*head, *rest]
