import subprocess
import sys
from pathlib import Path

import gradestream
from tests.support.served import api_fixture  # noqa: F401

APPLICATION = """
import sys
import models, streams, gradestream

def loaded(*names):
    return [name for name in names if name in sys.modules]

print(models.OURS, loaded("httpx", "kafka", "pydantic_settings"))
with gradestream.Client(sys.argv[1]) as client:
    print(client.ask("q", "The switch opens the circuit.").label)
import gradestream.kafka_transport
print(loaded("torch", "numpy", "sklearn", "spacy", "faust", "rubric_store"))
"""


def test_it_works_in_an_application_with_its_own_models_and_stays_light(api, tmp_path):
    (tmp_path / "models.py").write_text("OURS = 'ours'")
    (tmp_path / "streams.py").touch()
    (tmp_path / "app.py").write_text(APPLICATION)
    output = subprocess.check_output([sys.executable, tmp_path / "app.py", api.url], text=True)
    assert output.splitlines() == ["ours []", "correct", "[]"]


def test_every_public_name_is_documented():
    page = (Path(__file__).parents[2] / "docs" / "events.md").read_text("utf-8")
    assert [name for name in gradestream.__all__ if f"`{name}" not in page] == []
