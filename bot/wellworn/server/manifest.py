"""What the App asks of GitHub. `app.yml` says the same, and a test keeps the two alike."""

from typing import Any

PERMISSIONS = {
    "checks": "write",
    "contents": "write",
    "issues": "write",
    "metadata": "read",
    "pull_requests": "write",
    "statuses": "read",
}
EVENTS = ["pull_request", "push", "repository"]
DESCRIPTION = "Finds work that keeps succeeding, and proposes it as a skill, by draft pull request."


def manifest(name: str, server_url: str, redirect_url: str) -> dict[str, Any]:
    return {
        "name": name,
        "description": DESCRIPTION,
        "url": server_url,
        "hook_attributes": {"url": f"{server_url}/webhook", "active": True},
        "redirect_url": redirect_url,
        "public": False,
        "default_permissions": PERMISSIONS,
        "default_events": EVENTS,
    }
