from wellworn.report.findings import Standing
from wellworn.usecases.proposals.outlook import Forecast
from wellworn.usecases.proposals.pacing import preview_due

POLICY = {"CONTRIBUTING.md": "# Contributing\n\nWe do not accept AI-generated contributions.\n"}


def test_a_project_that_refuses_work_by_ai_gets_only_what_is_asked_for(team_of, project):
    project.commit("Say what we take", POLICY)
    team = team_of(project)
    for paced in (team.due(), team.due(dry_run=True), preview_due(team.workspace, 3)):
        assert (paced.opened, "CONTRIBUTING.md, line 3, refuses" in paced.waiting) == ([], True)
    outlook = Forecast(team.workspace).of(team.stored())
    assert (outlook.standing, outlook.why) == (Standing.ASKED, paced.waiting)
    # To opt in would not bring a chore.
    assert Forecast(team.workspace).of(team.stored().but(aside="it is a chore")).why == "it is a chore"
    assert team.propose().url


def test_a_settings_file_shows_that_someone_chose_wellworn(team_of, project):
    project.commit("Say what we take", {**POLICY, ".github/wellworn.yml": "# The defaults.\n"})
    assert team_of(project).due().opened
