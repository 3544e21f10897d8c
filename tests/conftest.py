import os

import pytest
from hypothesis import HealthCheck, settings

from tests.support.workspace import Workspace
from trimreview.review.seen import AGENT_VARIABLES

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_home(tmp_path_factory, monkeypatch):
    """Shut out the user's git config, trimreview config and cache."""
    home = tmp_path_factory.mktemp("home")
    for name in [name for name in os.environ if name.startswith(("GIT_", "XDG_", "TRIMREVIEW_"))]:
        monkeypatch.delenv(name)
    for name in ("CLAUDE_PROJECT_DIR", "EMAIL", "NO_COLOR", "FORCE_COLOR", *AGENT_VARIABLES):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    return home


@pytest.fixture
def work(tmp_path):
    return Workspace.create(tmp_path / "work")
