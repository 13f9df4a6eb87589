"""Commands, errors, corrections and entries, chosen to pass through each rule that shapes a claim's key."""

COMMANDS = [
    "make docs",
    "pytest -q -x tests/",
    "python3 -m pytest -xq ./tests",
    "python -m mypy --strict",
    "python3 -m build --wheel",
    "pip3 install --upgrade -r requirements.txt",
    "npm run test -- --watch=false",
    "npm run build",
    "docker-compose up --detach db",
    "./scripts/generate.sh --out=gen --force",
    "./configure --prefix /opt/app",
    "TZ=UTC LANG=C make fixtures",
    "GOCACHE=/tmp/cache go test ./...",
    "sudo apt-get install -y graphviz",
    "cargo build --release --no-default-features --target wasm32",
    "cp b.toml a.toml",
    "rm -rf build/",
    "time make bundle",
    "timeout 60 make smoke",
    "env nice nohup make serve",
    "bash -lc 'make schema && make docs'",
    "cd web && pnpm install --frozen-lockfile",
    "cd /srv/checkout && ruff format /srv/checkout/app",
    "make test 2>&1 | tail -20",
    "make lint | tee lint.log",
    "make assets > /dev/null",
    "python gen.py > app/table.py",
    "cat schema.sql | psql --quiet app",
    "pandoc guide.md -o /tmp/x1/guide.html",
    "make clean || true",
    "git status; make icons; ls",
    "sed -i 's/old/new/' setup.cfg",
    "find . -name '*.pyc' -delete",
    'git tag -a "next" -m "The next one"',
    "make   übersetzen",
]

ERRORS = [
    "ModuleNotFoundError: No module named 'yaml'",
    "Error: Cannot find module 'left-pad'",
    "main.go:4:2: no required module provides package example.com/colour",
    "zsh: command not found: protoc",
    "sh: 1: protoc: not found",
    "error: Failed to spawn: `protoc`",
    "error: the lock file needs to be updated",
    "go: updates to go.mod needed",
    "sqlite3.OperationalError: no such table: orders",
    'ERROR: relation "orders" does not exist',
    "OSError: [Errno 98] Address already in use",
    "Error: connect ECONNREFUSED",
    "bash: ./gen.sh: Permission denied",
    "FileNotFoundError: [Errno 2] No such file or directory: 'gen/table.json'",
    "fatal: Cannot allocate memory",
    "would reformat app/table.py",
    "2 snapshots failed",
    "AssertionError: 3 != 4",
    "error: no",
    "\x1b[31merror\x1b[0m: the Schema Cache is stale",
    "error[E0432]: unresolved import `colour` in src/main.rs at 12",
    "src/a.ts(3,1): error TS2304: Cannot find name 'Order'. Did you mean 'order'?",
    "Error: catalogue 0x1f is behind by 3 versions, run the updater",
    "fatal: index is damaged (code 7)",
    "panic: templates changed - please rebuild",
    "Traceback (most recent call last):\nKeyError: 'a'\nSettingsError: locale list is empty\nmore\nlines",
    "error: first trouble here\nerror: second trouble here",
    "error: one two three four five six seven eight nine ten eleven twelve thirteen fourteen",
    "the generated client differs\nmake: *** [check] Error 1",
]

_FORMS = [
    "Use pnpm, not npm.",
    "No, use `uv` instead of `pip` here please",
    "Instead of printing, use the logger",
    "Rather than mocks use real servers",
    "Don't use npm. Use pnpm.",
    "Don’t edit generated files; change the template",
    "Never commit snapshots because they drift",
    "Stop adding comments (they rot)",
    "Switch from requests to httpx",
    "Replace os.path with pathlib from now on",
    "Prefer fixtures over setUp()",
    "Write tables in place of lists",
    "Keep imports sorted, and never wrap them",
    "Call close() not dispose()",
    "Moment is deprecated, pick Temporal",
    "Actually, you should squash migrations in this repo",
    "I told you to remember to bump versions, thanks",
    "That's wrong. We quote paths!",
    "Hmm, could you make sure to sort keys?",
    "Do not push unless asked",
    "Avoid sleeping. Poll the socket. Never retry twice.",
    "请使用制表符",
]
# What a stemmer or a stop list might treat otherwise, were it changed or merged with another.
_WORDS = """
a about above after again against all also always am an and any are as at be been before being below between both by
can can't cannot could did do does doesn't doing don't dont down during each either else ever every except few fix for
from further get go had has have having he her here him his how i if in into is it it's its itself just let like made
make many may me might more most much must my need new no nor now of off ok on once one ones only onto or other our
out own per please right run running runs same shall she should some still such than that that's the their them then
there these they thing this those through to too try under unless until up upon us use used uses using very via want
was we were what when where whether which while who whom why will with within without work works would wrong yes yet
you your add added adding adds change changes create edit file files remove update write
tests testing tested caches cached caching cache libraries library copied copies classes class boxes stopped stopping
quickly migration migrations formatter formatted happiness readable agreed goes bus gas red sing ties axes uses2
Fixtures README setUp() snake_cases kebab-cases app/tests v2 cafés naïve
""".split()
CORRECTIONS = _FORMS + [f"Prefer tabs {' '.join(_WORDS[n : n + 12])} x over spaces" for n in range(0, len(_WORDS), 12)]

WRITTEN_ONLY = [
    "create: app/exporters/<name>.py",
    "add: ./docs/<folder>/<page-name>.md",
    "edit: `app/registry.py`",
    "modify: Übersicht.md",
    "delete: legacy/<name>/",
    "write: app/registry.py: EXPORTERS['<name>'] = load( '<Name>', );",
    'write: app/<name>/about.py: VERSION = "<version>"  # <other>',
    "run: make migration NAME=<name>",
    "run: pytest <path> -q",
    "run: make <target>  &&  make docs",
]

# Each as it fails, and as it works.
_RESPELT = [
    ("python …", "python3 …"),
    ("pytest …", "uv run pytest …"),
    ("wrap bun run …", "bun run …"),
    ("bun test …", "bun run test …"),
    ("timeout <seconds> go test …", "go test …"),
    ("cargo test --lib …", "cargo test …"),
    ("go test …", "go test -tags=e2e …"),
    ("cargo test …", "cargo test --features full …"),
    ("go test …", "GOCACHE=<tmp> go test …"),
    ("CI=1 pnpm test …", "pnpm test …"),
    ("npm test …", "cd web && npm test …"),
    ("make docs", "mkdocs build"),
    ("make all", "make  clean && make all"),
]
_REMEDIES = [
    "make migrate",
    "uv run ruff format …",
    "source .venv/bin/activate",
    "export DB=sqlite",
    "pip3 install -qU x",
]
_FAILS = "`make test` fails with `Error: no such table: …`"
_ENTRIES = [
    *((_FAILS, f"- Run `{working}` instead of `{failing}`.") for failing, working in _RESPELT),
    (_FAILS, "- Run `cargo test <name>` once for each name, instead of `cargo test <name> <name>`."),
    *((_FAILS, f"- Run `{command}`, then try again.") for command in _REMEDIES),
    ("a command fails with `no database is set`", "- Run `make database`, then try again."),
    ("you see `no database is set`", "- Run `make database`, then try again."),
    ("you are about to commit", "1. Run `just fmt`.\n2. Verify with `cargo clippy <arguments>`."),
    (
        "you are about to commit",
        "- If users will notice the change, update CHANGELOG.md.\n\nAdd a line to its `Unreleased` section.",
    ),
    ("you open a pull request", "1. Run `make screenshots`."),
    ("you work on any task here", "1. Run `make setup`."),
    ("a change adds `plugins/<name>.py`", "1. Create `docs/<name>.md`.\n2. Register it in `plugins/all.py`."),
    ("a change touches `locales/en.json`", "1. Usually, update every one of `locales/*.json`."),
    ("a change touches `api/*.proto`", "1. Run `make proto` to regenerate `gen/**`. Never edit them by hand."),
    (
        'a change titled "fix" or "feat" touches `src/**` or `api/**`, except `src/vendor/`',
        "1. Create a file that matches `changes/*.md`.",
    ),
]
ENTRIES = [f"### Do the work\n\nWhen: {when}.\n\n{steps}" for when, steps in _ENTRIES]
