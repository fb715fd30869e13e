import pytest


@pytest.fixture(autouse=True)
def no_picture(monkeypatch):
    """Drawing takes as long as a tiny run does. tests/runs checks it."""
    monkeypatch.setattr("qraq.training.train.draw_curves", lambda *_: None)
