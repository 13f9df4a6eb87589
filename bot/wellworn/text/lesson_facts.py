"""The sentences in which a lesson says what the repository shows. They are none of its steps."""

from wellworn.text.forms import Form

EXCEPTION = Form("This is an exception to what {path} says about {subject}.")
DECLARED = Form("{program} is installed from {path}, and may not be on your PATH.")
UNRELEASED_BY_TYPE = Form("Add a line to its {section} section, under the heading that fits, such as {one} or {other}.")
UNRELEASED = Form("Add a line to its {section} section.")
FORMS = (EXCEPTION, DECLARED, UNRELEASED_BY_TYPE, UNRELEASED)


def states(text: str, *forms: Form) -> bool:
    return any(form.read(line.strip()) is not None for line in text.split("\n") for form in forms)


def without_facts(text: str) -> str:
    """Blank lines keep their places."""
    return "\n".join("" if states(line, *FORMS) else line for line in text.split("\n"))
