"""Installs the project as users would, each time in a new environment, and runs a comparison.

First it checks that an install needs no compiler on any platform.
The arguments are the Pythons to install on, oldest first.
"""

import os
import re
import subprocess
import sys
import tomllib
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent
PLATFORMS = (
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
    "x86_64-pc-windows-msvc",
    "aarch64-apple-darwin",
    "x86_64-apple-darwin",
)
PYTHONS = "3.11", "3.12", "3.13"
sys.path.insert(0, str(ROOT / "tests"))


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def check_wheels(platform, python):
    """pip takes the newest version even if it has to build it, so wheels alone must give the same.

    uv does the resolving, since pip reads the requirements' markers for this machine only.
    """
    command = [
        sys.executable,
        "-m",
        "uv",
        "pip",
        "compile",
        ROOT / "pyproject.toml",
        "--extra=demo",
    ]
    command += [
        "--no-header",
        "--no-annotate",
        "--python-platform",
        platform,
        "--python-version",
        python,
    ]
    newest, wheels = (set(run(*command, *more).split()) for more in ([], ["--only-binary=:all:"]))
    if built := sorted(newest - wheels):
        sys.exit(f"On {platform} with Python {python}, pip would build {', '.join(built)}.")
    print(f"ok: wheels on {platform} with Python {python}", flush=True)


def lowest_versions():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    return [requirement.replace(">=", "==") for requirement in project["dependencies"]]


def try_install(name, python, requirements, texts, encoder):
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
        eras, usage = ("--by=era", "--groups=Early,Late"), "--method=usage"
        run(command, "compare", texts, *eras, usage, "-o", "out", **options)
        run(command, "explain", "out", "mouse", "--figures", "figures", **options)
        run(
            command,
            "timeline",
            texts,
            "--by=year",
            "--every=20",
            usage,
            "-o",
            "timeline",
            **options,
        )
        run(command, "train", texts, "--model=counts", "--dim=8", "-o", "space", **options)
        run(command, "compare", texts, *eras, "--encoder", encoder, "-o", "senses", **options)
        assert len(list(package.rglob("adapters/*.safetensors"))) == 2
        assert "<mark>mouse</mark>" in (place / "out/report.html").read_text("utf-8")
        assert set(package.rglob("*")) == before
        run("chmod", "-R", "u+w", package)
    print(f"ok: {name} on {python}", flush=True)


def main(pythons):
    import tiny
    import toy

    for platform, python in product(PLATFORMS, PYTHONS):
        check_wheels(platform, python)
    with TemporaryDirectory() as folder:
        toy.table().write_csv(texts := Path(folder, "texts.csv"))
        encoder = tiny.write(Path(folder))
        run(sys.executable, "-m", "build", "--outdir", folder, ROOT)
        (wheel,), (sdist,) = (Path(folder).glob(pattern) for pattern in ("*.whl", "*.tar.gz"))
        installs = {
            "the wheel, with the lowest dependencies": [wheel, *lowest_versions()],
            "the sdist": [sdist],
            "the last commit": [f"git+{ROOT.as_uri()}"],
        }
        for number, (name, requirements) in enumerate(installs.items()):
            try_install(name, pythons[number % len(pythons)], requirements, texts, encoder)


if __name__ == "__main__":
    main(sys.argv[1:] or [sys.executable])
