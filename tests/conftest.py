from pathlib import Path

import pytest
from hypothesis import settings

from tablecam.words import language

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    folder = tmp_path / "home"
    monkeypatch.setenv("TABLECAM_HOME", str(folder))
    return folder


@pytest.fixture(autouse=True)
def english(monkeypatch):
    """Whatever the system's language is, and whatever the last test's command chose."""
    monkeypatch.setenv("LANGUAGE", "en")
    language.choose(None)


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "data").is_dir():
        pytest.skip("the shared test data is not beside the project")
    return SHARED
