"""A repository's settings, as written in `.github/wellworn.yml`."""

from pydantic import Field

from wellworn.model.file_roles import SETTINGS_PATH as SETTINGS_PATH
from wellworn.model.settings.check import CheckSettings
from wellworn.model.settings.mining import MiningSettings
from wellworn.model.settings.proposals import ProposalSettings
from wellworn.model.settings.recall import RecallSettings
from wellworn.model.settings.section import Section
from wellworn.model.settings.upkeep import UpkeepSettings


class Settings(Section):
    """wellworn's settings for one repository."""

    mining: MiningSettings = Field(default_factory=MiningSettings)
    proposals: ProposalSettings = Field(default_factory=ProposalSettings)
    check: CheckSettings = Field(default_factory=CheckSettings)
    recall: RecallSettings = Field(default_factory=RecallSettings)
    upkeep: UpkeepSettings = Field(default_factory=UpkeepSettings)
