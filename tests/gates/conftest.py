import pytest

from wellworn.usecases.measures.similarity import similarity_in


@pytest.fixture
def similarity(workspace):
    return similarity_in(workspace)
