import json

import pytest

from wellworn.mining.cited.catalogue import Catalogue
from wellworn.mining.cited.files import Files
from wellworn.mining.lessons.losses import Commit, losses

TARGET = {"Makefile": "db-schema:\n\t./go\n"}


def scripts(*names, **rest):
    return {"package.json": json.dumps({"scripts": dict.fromkeys(names, "node go.js"), **rest})}


def lost(command, *trees):
    files = (Files(tree, lambda paths, tree=tree: {path: tree[path].encode() for path in paths}) for tree in trees)
    then, now = (Commit(one, Catalogue(one, lambda *_: []).started_by) for one in files)
    return list(losses(command, lambda: then, now))


@pytest.mark.parametrize(
    ("command", "had", "has", "name"),
    [
        ("npm run seed", scripts("seed"), scripts("sow"), "the task seed"),
        ("pnpm db:seed", scripts("db:seed"), scripts(), "the task db:seed"),
        ("make db-schema", TARGET, {}, "the task db-schema"),
        ("python3 tools/seed.py --all", {"tools/seed.py": ""}, {"tools/sow.py": ""}, "tools/seed.py"),
        ("cd web && cargo test …", {"web/a.rs": ""}, {"site/a.rs": ""}, "web"),
    ],
)
def test_a_task_a_script_or_a_folder_can_be_lost(command, had, has, name):
    assert (lost(command, had, has), lost(command, had, had), lost(command, has, has)) == ([name], [], [])


@pytest.mark.parametrize(
    ("command", "had", "has"),
    [
        ("npm install", scripts("install"), scripts()),
        ("pnpm prisma generate", scripts("generate"), scripts()),
        ("yarn run prisma migrate", scripts("prisma"), scripts(dependencies={"prisma": "6"})),
        ("make db-schema", TARGET, {"Makefile": "include Makefile.common\n"}),
        ("make db-schema", TARGET, {"Makefile": "db-%:\n\t./go $*\n"}),
        ("just schema", {"justfile": "schema:\n  ./go\n"}, {"justfile": "import 'db.just'\n"}),
        ("./tools/seed.sh", {"tools/seed.sh": ""}, {"tools": "a link"}),
        ("sqlite3 db/dev.sqlite", {"db/dev.sqlite": ""}, {}),
    ],
)
def test_what_may_still_work_is_not_lost(command, had, has):
    assert lost(command, had, has) == []
