"""What agents act on when they load a skill. Each form works inside a code span too.

No escape is read alike by every agent, so wellworn writes no text that has one of these.
"""

import re
from collections.abc import Iterable

FORMS = {
    "run a command in it (an exclamation mark beside a backtick)": re.compile(r"!`|```!"),
    "put an argument or a variable in its place (a dollar sign)": re.compile(
        r"\$(?:\d|ARGUMENTS|\{(?:CLAUDE_|user_config\.))"
    ),
    # Claude Code takes any word that starts with the sign, and OpenCode also one after punctuation.
    # A placeholder by itself, as in a changelog's `@<author>`, names no file.
    "attach the file that it names (an at sign)": re.compile(
        r"(?<![^\s。、？！])@(?!<\w+>[.,;:)\]`]*(?!\S))\S|(?<![\w`])@[\w~./-]+(?![^\s`,])"
    ),
    "think at length for it (a keyword)": re.compile(r"\bultrathink\b", re.IGNORECASE | re.ASCII),
}
OPEN_COMMAND = re.compile(r"(?<!\S)!`[^`]*\Z|```!(?:(?!```).)*\Z", re.DOTALL)


def loader_syntax(markdown: str, arguments: Iterable[str] = ()) -> list[str]:
    """What an agent would do with this text but read it. `arguments` are those that its skill declares."""
    acts = [act for act, form in FORMS.items() if form.search(markdown)]
    # For a loader, a word ends at any letter that is not ASCII.
    if any(re.search(rf"\${re.escape(name)}(?!\w)", markdown, re.ASCII) for name in arguments):
        acts.append("put one of the skill's `arguments` in its place")
    return [f"an agent that loads the skill would {act}" for act in acts]


def unfit_for_a_skill(markdown: str) -> list[str]:
    """Reasons not to write this text, just as it stands, into any skill."""
    from wellworn.safety.screen import screen  # It loads the models, which reading a skill does not need.

    return [*screen(markdown), *loader_syntax(markdown)]


def leaves_a_command_open(text: str) -> bool:
    """Whether the next backticks would end a command, and so make all that is before them a part of it."""
    return OPEN_COMMAND.search(text) is not None
