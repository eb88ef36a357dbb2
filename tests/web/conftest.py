import pytest
from serving import serving


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("data")) as client:
        yield client
