"""Every command, by its group in `--help`, with the module of this package that defines it.

A module is imported only when its command runs. It defines a function or a `typer.Typer` named after the
command, with `_command` added.
"""

MAIN = {
    "detect": ("detect", "Find the work that keeps succeeding, and prove its steps"),
    "list": ("patterns", "List the patterns"),
    "propose": ("proposals", "Open a draft pull request that appends a pattern to a skill"),
    "show": ("patterns", "Explain a pattern: its witnesses, and what was held"),
    "check": ("check", "Say what a change lacks, going by the merged entries"),
}

GROUPS = {
    "Look": {
        "demo": "demo",
        "backtest": "backtest",
        "report": "report",
        "stats": "stats",
        "log": "stats",
        "graph": "graph",
        "doctor": "doctor",
    },
    "Review": {
        "sync": "proposals",
        "ignore": "proposals",
        "restore": "proposals",
        "approve": "approve",
    },
    "Sessions": {
        "ingest": "cases",
        "cases": "cases",
        "hook": "hook",
        "push": "push",
        "forget": "cases",
    },
    "Agents": {
        "recall": "recall",
        "mcp": "mcp",
        "context": "recall",
        "procedure": "recall",
        "observe": "agents",
        "feedback": "agents",
        "teach": "agents",
        "related": "graph",
        "status": "agents",
    },
    "Upkeep": {
        "audit": "upkeep",
        "consolidate": "upkeep",
        "regress": "upkeep",
        "revise": "entries",
        "retire": "entries",
        "rollback": "entries",
        "pause": "entries",
        "resume": "entries",
        "pin": "entries",
    },
    "Transfer": {
        "export": "transfer",
        "import": "transfer",
        "discover": "transfer",
        "publish": "transfer",
    },
    "GitHub App": {
        "setup": "app",
        "serve": "app",
        "worker": "app",
        "token": "tokens",
    },
}

MODULES = {name: module for name, (module, _) in MAIN.items()} | {
    name: module for group in GROUPS.values() for name, module in group.items()
}
