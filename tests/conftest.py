import os
import shutil

import pytest
from helpers import ROOT
from hypothesis import HealthCheck, settings

# FUZZ=20000 pytest tests/readers/test_properties.py searches at random, and for longer.
FUZZ = int(os.environ.get("FUZZ", 0))
settings.register_profile(
    "svmloss",
    max_examples=FUZZ or 100,
    derandomize=not FUZZ,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("svmloss")


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    """Every test runs in a folder of its own, with the samples, 80 columns wide."""
    shutil.copytree(ROOT / "samples", tmp_path / "samples", copy_function=shutil.copyfile)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("LINES", "25")
    for name in ("FORCE_COLOR", "NO_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)
