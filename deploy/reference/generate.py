"""`make reference`: rewrites the files, and the parts of the docs, that the models decide."""

import json
import re
from pathlib import Path

import yaml

from deploy.reference.schemas import asyncapi, json_schemas
from deploy.reference.tables import tables

ROOT = Path(__file__).parents[2]
_MARKED = re.compile(r"(<!-- make reference: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def generated_files() -> dict[Path, str]:
    """What each file should hold."""
    files = {
        ROOT / "deploy" / "schemas" / f"{name}.json": json.dumps(schema, indent=2) + "\n"
        for name, schema in json_schemas().items()
    }
    files[ROOT / "deploy" / "asyncapi.yaml"] = yaml.safe_dump(asyncapi(), sort_keys=False)
    parts = tables()
    for page in sorted((ROOT / "docs").glob("*.md")):
        text, marked = _MARKED.subn(
            lambda found: f"{found[1]}{parts[found[2]]}\n{found[3]}", page.read_text("utf-8")
        )
        if marked:
            files[page] = text
    return files


if __name__ == "__main__":
    for path, content in generated_files().items():
        path.write_text(content, "utf-8")
