import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("module", "option", "extra"),
    [("torch", "--encoder=x", "transformer"), ("distributed", "--scheduler=x", "cluster")],
)
def test_a_missing_extra_gives_the_install_command(toy_csv, tmp_path, module, option, extra):
    program = f"import sys; sys.modules[{module!r}] = None; import senseshift.__main__"
    command = [sys.executable, "-c", program, "compare", toy_csv, toy_csv, option, "-o", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, f'pip install ".[{extra}]"' in done.stderr) == (2, True)
