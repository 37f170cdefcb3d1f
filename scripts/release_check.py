"""Installs the project as users would, each time in a new environment, and runs a comparison.

First it checks that an install needs no compiler, wherever the README promises that.
The arguments are the Pythons to install on, oldest first.
"""

import os
import re
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent
PYTHONS = "3.11", "3.12", "3.13", "3.14"
EVERYWHERE = "cluster", "demo", "lemma", "wordnet"
EXTRAS = *EVERYWHERE, "documents", "transformer"
PLATFORMS = {
    "x86_64-manylinux_2_28": (PYTHONS, EXTRAS),
    "aarch64-manylinux_2_28": (PYTHONS, EXTRAS),
    "x86_64-pc-windows-msvc": (PYTHONS, EXTRAS),
    "aarch64-apple-darwin": (PYTHONS, EXTRAS),
    "x86_64-apple-darwin": (PYTHONS[:3], EVERYWHERE),
    "aarch64-pc-windows-msvc": (PYTHONS[3:], EVERYWHERE),
}
"""The Pythons and the extras for which all dependencies have wheels."""
sys.path.insert(0, str(ROOT / "tests"))


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def check_wheels(platform, python, extras):
    """pip takes the newest version even if it has to build it, so wheels alone must give the same.

    uv does the resolving, since pip reads the requirements' markers for this machine only.
    """
    command = [sys.executable, "-m", "uv", "pip", "compile", ROOT / "pyproject.toml"]
    command += ["--no-header", "--no-annotate", *(f"--extra={extra}" for extra in extras)]
    command += ["--python-platform", platform, "--python-version", python]
    macos = "14.0" if python == "3.14" else "13.0"  # the oldest for which onnxruntime has wheels
    variables = os.environ | {"MACOSX_DEPLOYMENT_TARGET": macos}
    newest, wheels = (
        set(run(*command, *more, env=variables).split()) for more in ([], ["--only-binary=:all:"])
    )
    if built := sorted(newest - wheels):
        sys.exit(f"On {platform} with Python {python}, pip would build {', '.join(built)}.")
    return f"ok: wheels on {platform} with Python {python}, for {', '.join(extras)}"


def lowest_versions():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    return [requirement.replace(">=", "==") for requirement in project["dependencies"]]


def adapters_in(folder):
    return {path.name for path in folder.rglob("adapters/*.safetensors")}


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
        eras, usage = ("--by=era", "--groups=Early,Late", "--dim=12"), "--method=usage"
        run(command, "compare", texts, *eras, usage, "-o", "out", **options)
        run(command, "explain", "out", "mouse", "--figures", "figures", **options)
        years = "--by=year", "--every=20", "--dim=12"
        run(command, "timeline", texts, *years, usage, "-o", "timeline", **options)
        run(command, "train", texts, "--model=counts", "--dim=8", "-o", "space", **options)
        run(command, "compare", texts, *eras, "--encoder", encoder, "-o", "senses", **options)
        assert adapters_in(package) == adapters_in(ROOT / "src")
        assert "<mark>mouse</mark>" in (place / "out/report.html").read_text("utf-8")
        assert {path.name for path in home.glob(".cache/*")} <= {
            "matplotlib",
            "numba",
            "fontconfig",
        }
        assert set(package.rglob("*")) == before
        run("chmod", "-R", "u+w", package)
    print(f"ok: {name} on {python}", flush=True)


def main(pythons):
    import tiny
    import toy

    # An extra may hold a dependency back, so the README's first install is also checked alone.
    with ThreadPoolExecutor(8) as pool:  # they mostly wait for the index
        checks = [
            pool.submit(check_wheels, platform, python, extras)
            for platform, (versions, offered) in PLATFORMS.items()
            for python in versions
            for extras in (["demo"], offered)
        ]
        for check in checks:
            print(check.result(), flush=True)
    with TemporaryDirectory() as folder:
        toy.table().write_csv(texts := Path(folder, "texts.csv"))
        encoder = tiny.write(Path(folder))
        run(sys.executable, "-m", "build", "--outdir", folder, ROOT)
        (wheel,), (sdist,) = (Path(folder).glob(pattern) for pattern in ("*.whl", "*.tar.gz"))
        installs = {
            "the wheel, with the lowest dependencies": [wheel, *lowest_versions()],
            "the sdist": [sdist],
            "the last commit": [f"git+{ROOT.as_uri()}"],
            "the wheel": [wheel],
        }
        for turn in range(max(len(installs) - 1, len(pythons))):
            name, requirements = list(installs.items())[min(turn, len(installs) - 1)]
            try_install(name, pythons[turn % len(pythons)], requirements, texts, encoder)


if __name__ == "__main__":
    main(sys.argv[1:] or [sys.executable])
