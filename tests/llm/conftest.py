import pytest

from tests.llm.players import erratic, save_tiny_model, serving


@pytest.fixture
def server():
    with serving(erratic) as running:
        yield running


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    return save_tiny_model(tmp_path_factory.mktemp("tiny_model"))
