"""Installs the project as users would, each time in a new environment, and runs a comparison.

The arguments are the Pythons to install on, oldest first.
"""

import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests"))


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stdout}{done.stderr}")


def lowest_versions():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    return [requirement.replace(">=", "==") for requirement in project["dependencies"]]


def try_install(name, python, requirements, texts):
    with TemporaryDirectory() as place:
        place = Path(place)
        environment, home = place / "environment", place / "home"
        run(python, "-m", "venv", environment)
        run(environment / "bin/pip", "install", "--no-compile", *requirements)

        # Root may write anywhere, so the install is also checked for new files afterwards.
        (package,) = environment.glob("lib/*/site-packages/senseshift")
        for folder in [package, *filter(Path.is_dir, package.rglob("*"))]:
            (folder / "__pycache__").touch()  # a file in its place: no cache can be made here
        run("chmod", "-R", "a-w", package)
        before = set(package.rglob("*"))
        variables = {k: v for k, v in os.environ.items() if not re.match("PYTHON|NUMBA|XDG", k)}
        options = {"cwd": place, "env": variables | {"HOME": str(home)}}
        command = environment / "bin/senseshift"
        run(command, "compare", texts, "--by=era", "--groups=Early,Late", "-o", "out", **options)
        run(command, "explain", "out", "mouse", "--figures", "figures", **options)
        run(command, "timeline", texts, "--by=year", "--every=20", "-o", "timeline", **options)
        run(command, "train", texts, "--model=counts", "--dim=8", "-o", "space", **options)
        assert "<mark>mouse</mark>" in (place / "out/report.html").read_text("utf-8")
        assert set(package.rglob("*")) == before
        run("chmod", "-R", "u+w", package)
    print(f"ok: {name} on {python}", flush=True)


def main(pythons):
    import toy

    with TemporaryDirectory() as folder:
        toy.table().write_csv(texts := Path(folder, "texts.csv"))
        run(sys.executable, "-m", "build", "--outdir", folder, ROOT)
        (wheel,), (sdist,) = (Path(folder).glob(pattern) for pattern in ("*.whl", "*.tar.gz"))
        installs = {
            "the wheel, with the lowest dependencies": [wheel, *lowest_versions()],
            "the sdist": [sdist],
            "the last commit": [f"git+{ROOT.as_uri()}"],
        }
        for number, (name, requirements) in enumerate(installs.items()):
            try_install(name, pythons[number % len(pythons)], requirements, texts)


if __name__ == "__main__":
    main(sys.argv[1:] or [sys.executable])
