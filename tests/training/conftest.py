import pytest

from tests.training.toy_stores import toy_store


@pytest.fixture(scope="session")
def toy(tmp_path_factory):
    return toy_store(tmp_path_factory.mktemp("stores") / "toy", rows=40)
