"""The title of a pull request, which is also its commit's subject."""

from wellworn.forge.marker import Marker
from wellworn.mining.triggers.always import COMMITTING
from wellworn.model.trigger import PATH, TASK
from wellworn.text.markdown import inert
from wellworn.wording import counted

VERBS = {"revise": "Revise", "retire": "Retire", "rollback": "Roll back"}
IMPERATIVES = frozenset("Add Remove Update Fix Bump Release Prepare Cut Create Write Support Translate".split())


def title_of(marker: Marker) -> str:
    first, count = marker.subjects[0], len(marker.subjects)
    title = inert(first.title)
    if marker.kind != "append":
        return f'{VERBS[marker.kind]} "{title}"' if count == 1 else f"{VERBS[marker.kind]} {count} learned patterns"
    if first.trigger.family == "lesson":
        more = f" (and {counted(count - 1, 'more lesson')})" * (count > 1)
        moment = " before committing" * (first.trigger == COMMITTING and "commit" not in title)
        return f"Tell coding agents to {title[:1].lower()}{title[1:]}{moment}{more}"
    if count > 1:
        return f"Tell coding agents which files change together ({count} conventions)"
    if first.trigger.kind == PATH:
        return f"Tell coding agents to {title[:1].lower()}{title[1:]}"
    if first.trigger == TASK and title.partition(" ")[0] in IMPERATIVES:
        return f"Tell coding agents how to {title[0].lower()}{title[1:]}"
    return f'Add a note for coding agents: "{title}"'
