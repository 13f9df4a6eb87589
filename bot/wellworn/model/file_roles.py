"""What a file is for, as far as its name tells."""

import re

SETTINGS_PATH = ".github/wellworn.yml"
LOCK_FILE = re.compile(
    r"(^|/)([\w.-]+\.lockb?|[\w-]+[-.]lock\.(json|ya?ml|hcl)|go\.(work\.)?sum|npm-shrinkwrap\.json|Package\.resolved)$"
)
MANIFEST = re.compile(
    r"(^|/)(package\.json|jsr\.json|pyproject\.toml|setup\.(py|cfg)|Pipfile|[\w-]*(requirements|constraints)[\w-]*\.(txt|in)"
    r"|requirements/[\w-]+\.(txt|in)|Cargo\.toml|go\.mod|Gemfile|[\w-]+\.gemspec|composer\.json|mix\.exs|pom\.xml"
    r"|build\.gradle(\.kts)?|libs\.versions\.toml|flake\.nix|pubspec\.yaml|pnpm-workspace\.yaml)$"
)
CHANGELOG = re.compile(
    r"(^|/)(change(s|log)[\w-]*|history|news|release[-_]?notes)(\.(md|rst|txt|adoc))?$", re.IGNORECASE
)
FRAGMENT = re.compile(
    r"(^|/)(\.?(change(s|sets?|logs?)(\.d)?|news(\.d|[-_]?fragments)?|release[-_]?notes|unreleased|upcoming[-_]changes)"
    r"/(.*/)?([^/.]+|[^/]*\.(md|rst|txt|adoc|ya?ml|toml|json|bugfix|feature))|(docs?|whatsnew|change\w+)/fragments/[^/]+"
    r"|(newsfragments|changelog\.d)/[^/]+)$",
    re.IGNORECASE,
)
"""One change's part of the changelog. A release gathers these and deletes them."""
MIGRATION = re.compile(r"(^|[/_])(migrat(e|ions?)|alembic)/", re.IGNORECASE)
SOURCE_LOCALE = re.compile(r"(^|[/_.-])(en([-_](us|gb))?|english|default|base|values)[/.]|\.pot$", re.IGNORECASE)
DOCS = re.compile(r"(^|/)(doc(s|umentation)?|book)/")
CONTENTS = re.compile(r"(index|summary|contents|toc|_?sidebar)\.", re.IGNORECASE)
"""The name of the page that lists all the others."""
VIEW = re.compile(r"\.(s?css|vue|svelte|[jt]sx)$")
"""Such a file shows many things, and defines none."""
DATA = re.compile(r"\.(json|ya?ml|toml|xml|kdl|graphqls?|gql|proto|sql)$")
INDEX = re.compile(r"(__init__|index|mod|main|lib)\.(py|[jt]sx?|rs|go)$")
BUILT = re.compile(r"\.(html[\w-]*|css|js|json|ya?ml|out|golden|expected|stderr|stdout|txt|svg|png)$")
"""Where two files of one name change together, one with such an ending is more likely made from the other."""
TEST = re.compile(
    r"(^|[/_.-])(tests?|testing|e2e|specs?|testdata|fixtures?|__tests__|__snapshots__)([/_.-]|$)|[a-z]Tests?\.\w+$"
)
PROSE = re.compile(r"\.(md|mdx|rst|txt|adoc)$|(^|/)[A-Z]+$")
DOCUMENT = re.compile(rf"{PROSE.pattern}|\.[1-9]$|schema.*\.json$")
"""A page, a manual or a published schema."""
# Not `test_generated_columns.py`, `autogen.sh` or `code_gen.py`, which people write.
GENERATED_NAME = re.compile(
    r"(^|/)(_*generated_*/|zz_gen)|[._-]generated\.(go|[jt]sx?|d\.ts|rs|h)$|\.generated\.\w+$"
    r"|\.(gen|g|freezed)\.(go|[jt]sx?|dart|cs|rs|h)$|/LC_MESSAGES/[^/]+\.mo$"
    r"|\.pb(\.\w+)?\.\w+$|_pb2(_grpc)?\.pyi?$|\.(min\.\w+|snap|pot|([cm]?js|css)\.map)$"
    r"|(^|/)dist/.*\.([cm]?js|css|wasm|d\.[cm]?ts)$|(^|/)(public|static|web)/build/"
    r"|(^|/)_*snapshots_*/[^/]+\.[cm]?[jt]sx?\.md$"
)


def has_generated_name(path: str) -> bool:
    return bool(LOCK_FILE.search(path) or GENERATED_NAME.search(path))
