from tests.proof.conftest import second  # noqa: F401
