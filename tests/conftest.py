from pathlib import Path
from types import ModuleType

import pytest
from hypothesis import settings

from tablecam.words import language

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

TESTS = Path(__file__).parent
SHARED = TESTS.parents[1] / "shared"
QUICK = {"calls", "language", "record", "referee", "results", "rules", "test_settings.py"}
"""The parts of `tests` that see no picture. The rest need video, a browser, OpenGL or the networks, and are slow."""
SLOW_FIXTURES = {"browser", "renderer", "shared", "video"}
SLOW_IMPORTS = {"av", "cv2", "numpy", "subprocess"}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Marks each test that is slow by what it needs, so that a new test rarely has to say so itself."""
    for item in items:
        imports = {value.__name__ for value in vars(item.module).values() if isinstance(value, ModuleType)}
        part = item.path.relative_to(TESTS).parts[0]
        if part not in QUICK or SLOW_FIXTURES.intersection(item.fixturenames) or SLOW_IMPORTS & imports:
            item.add_marker("slow")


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
