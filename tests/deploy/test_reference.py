import json
import re

import jsonschema
import pytest
import yaml

from deploy.reference.generate import ROOT, generated_files
from tests.support.served import QUESTION, answer, api_fixture, grade  # noqa: F401

PACKAGES = ("gradestream", "models", "rubric_store", "streams")
SCHEMAS = ROOT / "deploy" / "schemas"


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def sources():
    return [path.read_text("utf-8") for name in PACKAGES for path in (ROOT / name).rglob("*.py")]


def test_generated_files_are_current():
    files = generated_files()
    stale = [path.name for path, content in files.items() if path.read_text("utf-8") != content]
    assert stale == [], "run `make reference`"
    assert set(SCHEMAS.iterdir()) <= set(files)


def test_every_setting_is_listed():
    names = set()
    for source in sources():
        names |= set(re.findall(r"GRADESTREAM_[A-Z_]*[A-Z]\b", source))
        for body in re.findall(r"^class \w+\(Base\w*Settings\):\n((?:(?: .*)?\n)*)", source, re.M):
            fields = re.findall(r"^    ([a-z_]+): ", body, re.M)
            names |= {f"GRADESTREAM_{field.upper()}" for field in fields}
    assert {"GRADESTREAM_STANDBY_REPLICAS", "GRADESTREAM_CACHE"} <= names
    assert set(re.findall(r"`(GRADESTREAM_[A-Z_]+)`", page("settings.md"))) == names


def test_every_route_is_listed(api):
    paths = api.get("/openapi.json").json()["paths"]
    routes = {f"{method.upper()} {path}" for path in paths for method in paths[path]}
    assert set(re.findall(r"`((?:GET|POST) /[^`?]+)", page("events.md"))) == routes


def test_real_messages_fit_the_schemas(api):
    events = [QUESTION | {"scale": "semeval-3way"}, answer(), answer("b", "old"), grade()]
    api.apply(*events)
    outputs = [api.rebuild(), api.post("/v1/answers", json=answer("c")).json()]
    outputs += api.get("/v1/reviews").json()
    assert [each["type"] for each in outputs] == ["rubric", "result", "review"]
    for message in (*events, *outputs):
        schema = json.loads((SCHEMAS / f"{message['type']}.json").read_text())
        jsonschema.validate(message, schema)
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate(message | {"question_id": None}, schema)


def test_asyncapi_has_the_contracts_topics():
    document = yaml.safe_load((ROOT / "deploy" / "asyncapi.yaml").read_text())
    contract = "questions answers grades erasures results rubrics reviews dead-letters"
    assert set(contract.split()) <= {each["address"] for each in document["channels"].values()}
    for message in document["components"]["messages"].values():
        assert (ROOT / "deploy" / message["payload"]["$ref"]).is_file()
