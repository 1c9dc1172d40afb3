import pytest
from piloting import until_the_app_rests


@pytest.fixture(autouse=True)
def quick_pilot(monkeypatch):
    monkeypatch.setattr("textual.app.wait_for_idle", until_the_app_rests)
    monkeypatch.setattr("textual.constants.TEXTUAL_ANIMATIONS", "none")
