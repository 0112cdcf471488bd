import pytest

from streams.evaluation import methods
from tests.support.papers import tiny_wordnet


@pytest.fixture(autouse=True, scope="module")
def own_caches_and_tiny_wordnet(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cache")
    net = tiny_wordnet(folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(methods, "cache_folder", lambda: folder)
        patch.setattr(methods, "WordNet", lambda: net)
        yield
