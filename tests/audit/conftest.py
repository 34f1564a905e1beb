import pytest

from tests.support.stored import Store


@pytest.fixture
def store(tmp_path):
    with Store(f"sqlite:///{tmp_path / 'rollbook.db'}") as store:
        yield store
