import subprocess
import sys

HELP = """
import sys
from streams.cli.main import app

app(["--help"], standalone_mode=False)
print(*sys.modules, file=sys.stderr)
"""


def test_help_loads_neither_pydantic_nor_numpy():
    done = subprocess.run([sys.executable, "-c", HELP], capture_output=True, text=True, check=True)
    assert "evaluate" in done.stdout
    assert not {"pydantic", "numpy"}.intersection(done.stderr.split())
