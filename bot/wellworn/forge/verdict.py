"""What a pull request's state means. Closed is not always rejected."""

from collections.abc import Sequence
from datetime import timedelta

from wellworn.forge.answers import Event, Pull
from wellworn.forge.marker import deleting_rejects, was_moved_to, withdrawn_at
from wellworn.model.proposal import State

# GitHub closes a pull request by itself for these, in the name of whoever caused them.
BASE_LOST = ("base_ref_deleted", "base_ref_force_pushed")
BRANCH_DELETED = "head_ref_deleted"
AT_ONCE = timedelta(seconds=5)


def verdict(pull: Pull, events: Sequence[Event]) -> tuple[State, str | None]:
    """Its state, and who closed it. In doubt it is rejected: `restore` undoes that, and nothing undoes nagging."""
    if pull.state == "open":
        return "open", None
    closings = [index for index, event in enumerate(events) if event.event == "closed"]
    closing = events[closings[-1]] if closings else None
    closer = closing.actor if closing else None
    login = closer.login if closer else None
    if pull.merged_at:
        return "merged", login
    if (closer and closer.type == "Bot") or withdrawn_at(pull.body) == max(len(closings), 1):
        return "withdrawn", login
    opened = max((index for index, event in enumerate(events) if event.event == "reopened"), default=0)
    excuses = BASE_LOST if deleting_rejects(pull.body) else (*BASE_LOST, BRANCH_DELETED)
    if closing and any(event.event in excuses and _caused(event, closing) for event in events[opened:]):
        return "withdrawn", login
    return "rejected", login


def _caused(event: Event, closing: Event) -> bool:
    """By their times, not their order: GitHub can list a branch's deletion after the closing that it caused, in the
    same second. A person who closes and then deletes leaves the same two events, further apart."""
    is_just_before = timedelta(0) <= closing.created_at - event.created_at <= AT_ONCE
    return is_just_before and event.actor == closing.actor


def base_was_chosen(pull: Pull, events: Sequence[Event]) -> bool:
    """By a person, who wants it there though it is not the default branch."""
    return any(event.event == "base_ref_changed" for event in events) and not was_moved_to(pull.body, pull.base.ref)


def branch_was_restored(events: Sequence[Event]) -> bool:
    """Since the last closing. A person restores the branch in order to reopen, so it must not be deleted again."""
    names = [event.event for event in events if event.event in ("closed", "head_ref_deleted", "head_ref_restored")]
    return names[-1:] not in ([], ["closed"])
