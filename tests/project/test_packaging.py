"""What gets installed, and what it loads."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import trimreview
from tests.support.commands import PROMISE, drop
from trimreview.cli.root import root

PROJECT = Path(__file__).parents[2]
SCREEN_PACKAGES = ("tui", "screens", "widgets")


def python(*arguments, cwd=PROJECT, **variables):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, env=os.environ | variables)


def shipped(folder: Path) -> set[str]:
    """The path in the wheel of each file under the four source folders."""
    names = set()
    for source in ("trimreview", *SCREEN_PACKAGES):
        for parent, _, files in os.walk(folder / source):  # which does not follow the links to the screen's folders
            paths = [Path(parent, file).relative_to(folder) for file in files if Path(parent).name != "__pycache__"]
            names |= {(path if source == "trimreview" else "trimreview" / path).as_posix() for path in paths}
    return names


def test_the_core_never_imports_textual():
    modules = [name.removesuffix(".py").replace("/", ".") for name in shipped(PROJECT) if name.endswith(".py")]
    core = [
        name.removesuffix(".__init__") for name in modules if name.split(".")[1] not in (*SCREEN_PACKAGES, "__main__")
    ]
    assert "trimreview.judging.judge" in core
    done = python("-c", f"import sys, {', '.join(sorted(core))}; print('textual' in sys.modules)")
    assert done.stdout == "False\n", done.stderr


@pytest.mark.parametrize("form", ["text", "json", "markdown"])
def test_scan_never_imports_textual(work, form):
    drop(work, PROMISE)
    script = "import sys; from trimreview.cli import run; print(run(sys.argv[1:]), 'textual' in sys.modules)"
    done = python("-c", script, "-C", work.root, "scan", "--format", form)
    assert done.stdout.endswith("\n1 False\n"), done.stderr


@pytest.fixture
def copy(tmp_path):
    """The committed files, with nothing left over from an earlier build."""
    listed = subprocess.run(["git", "-c", "safe.directory=*", "ls-files", "-z"], cwd=PROJECT, capture_output=True)
    if listed.returncode or not listed.stdout:
        pytest.skip("not a git checkout")
    copy = tmp_path / "source"
    for name in listed.stdout.decode().split("\0")[:-1]:
        if os.path.lexists(PROJECT / name):
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(PROJECT / name, copy / name, follow_symlinks=False)
    return copy


def test_the_sdist_holds_all_that_its_tests_need(copy, tmp_path):
    built = python("-m", "build", "--sdist", "--no-isolation", "--outdir", tmp_path / "dist", cwd=copy)
    assert built.returncode == 0, built.stdout + built.stderr
    subprocess.run(["tar", "-xf", *(tmp_path / "dist").glob("*.tar.gz")], cwd=tmp_path, check=True)
    unpacked = tmp_path / f"trimreview-{trimreview.__version__}"
    # Every test file is imported, and those that read the docs and the snapshots run.
    ran = python("-m", "pytest", "-q", "-k", "test_docs or test_snapshots and narrow", cwd=unpacked)
    assert ran.returncode == 0, ran.stdout


def test_the_wheel_holds_every_source_file_under_one_name(copy, tmp_path):
    expected = shipped(copy)
    assert {"trimreview/py.typed", "trimreview/demo/night.toml", "trimreview/tui/__init__.py"} <= expected

    built = python("-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path / "dist", cwd=copy)
    assert built.returncode == 0, built.stdout + built.stderr
    about = f"trimreview-{trimreview.__version__}.dist-info/"
    with zipfile.ZipFile(next((tmp_path / "dist").glob("*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if not name.startswith(about)} == expected
        assert "trimreview = trimreview.cli:main" in wheel.read(f"{about}entry_points.txt").decode()
        assert f"{about}licenses/LICENSE" in wheel.namelist()


def test_help_names_every_command():
    done = python("-m", "trimreview", "--help")
    listed = {line.split()[0] for line in done.stdout.partition("Commands:\n")[2].splitlines()}
    assert (done.returncode, listed) == (0, set(root.commands))
    assert {"scan", "restore", "guard", "demo"} <= listed


def test_version():
    done = python("-m", "trimreview", "--version")
    assert (done.returncode, done.stdout) == (0, f"trimreview {trimreview.__version__}\n")


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_a_shell_gets_its_completion_script(shell):
    done = python("-m", "trimreview", _TRIMREVIEW_COMPLETE=f"{shell}_source")
    assert done.returncode == 0, done.stderr
    assert f"_TRIMREVIEW_COMPLETE={shell}_complete" in done.stdout


@pytest.mark.parametrize(
    ("typed", "offered"), [("si", "signoff"), ("restore --in", "--in-place"), ("scan --format m", "markdown")]
)
def test_completion_offers_commands_flags_and_choices(typed, offered):
    words = {"COMP_WORDS": f"trimreview {typed}", "COMP_CWORD": str(len(typed.split()))}
    done = python("-m", "trimreview", _TRIMREVIEW_COMPLETE="bash_complete", **words)
    assert (done.returncode, done.stdout) == (0, f"plain,{offered}\n")
