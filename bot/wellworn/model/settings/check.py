from wellworn.model.settings.section import Section


class CheckSettings(Section):
    """The App's check run on pull requests. It reads these from the branch that a pull request goes into."""

    enabled: bool = True
    """Whether the App checks pull requests. `wellworn check` always works."""
    fail_on_warnings: bool = False
    """Whether the run fails on a warning, or on a change that cannot be read. Otherwise it is neutral then."""
