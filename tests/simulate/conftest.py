import pytest

from tablecam.simulate.render.context import NoOpenGLError
from tablecam.simulate.render.renderer import shared_renderer


@pytest.fixture(scope="session")
def renderer():
    try:
        return shared_renderer(1)
    except NoOpenGLError as error:
        pytest.skip(str(error))
