import subprocess
import sys

from tests.support.served import run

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


def test_help_is_wrapped_to_the_terminal_and_not_as_the_source_is():
    lines = [line.strip() for line in run("publish", "--help").stdout.splitlines()]
    assert any("exit status is 1." in line for line in lines)


def test_a_missing_file_is_named_in_words(tmp_path):
    missing = tmp_path / "missing.csv"
    done = run("grade", missing, "--out", tmp_path / "graded.csv")
    assert (done.exit_code, done.stderr) == (1, f"Error: {missing}: No such file or directory\n")
