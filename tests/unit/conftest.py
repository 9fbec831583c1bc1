import pytest
from plugin_passes import forgetting_new_passes


@pytest.fixture
def own_passes():
    """For a test that registers passes."""
    with forgetting_new_passes():
        yield
