"""Test the package's installation, and the imports allowed between its parts."""

import ast
import asyncio
import shutil
import subprocess
import sys
import tomllib
from collections import defaultdict
from importlib.util import resolve_name

import pytest
import yaml
from packaging.requirements import Requirement
from support.course import ROOT

from metricwise.own_data.kernel_manager import LocalKernelManager

# The parts listed in CONTRIBUTING.md. Each may import itself and CORE_MODULES, the lessons' helper.
CORE_MODULES = {"exercises", "explorers", "metrics", "plots", "templates"}
CORE_MODULES |= {"datasets", "exceptions", "formatting", "ipython_shell", "parameters"}
OTHER_ALLOWED_IMPORTS = {
    "classroom": ("io",),
    "own_data": ("io",),
    "cli": ("classroom", "own_data"),
}
MODULE_PATHS = sorted(ROOT.glob("src/metricwise/**/*.py"))


def read_toml(name):
    return tomllib.loads((ROOT / name).read_text(encoding="utf-8"))


def test_environment_yml_pins_locked_versions():
    project = read_toml("pyproject.toml")
    locked_versions = defaultdict(list)
    for package in read_toml("uv.lock")["package"]:
        locked_versions[package["name"]].append(package["version"])
    requirements = project["project"]["dependencies"] + project["dependency-groups"]["dev"]
    # Markers are dropped, except those that select between the two XGBoost distributions.
    expected = {
        f"{requirement.name}=={locked_versions[requirement.name][0]}"
        + (f"; {requirement.marker}" if "xgb" in requirement.name else "")
        for requirement in map(Requirement, requirements)
        if len(locked_versions[requirement.name]) == 1  # pip resolves platform-specific versions.
    }
    environment = yaml.safe_load((ROOT / "environment.yml").read_text(encoding="utf-8"))
    assert environment["dependencies"][-1]["pip"] == [*sorted(expected), "-e ."]


# Windows on ARM runs the x86-64 Python, because pyarrow has no wheel for it.
PLATFORMS = [
    "x86_64-unknown-linux-gnu",
    "aarch64-unknown-linux-gnu",
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
    "x86_64-pc-windows-msvc",
]
PYTHON_VERSIONS = "3.13", "3.14", "3.15"


@pytest.mark.skipif(not shutil.which("uv"), reason="This test requires `uv` on PATH.")
@pytest.mark.parametrize("platform", PLATFORMS)
def test_lock_installs_from_wheels_on_supported_pythons(platform, tmp_path):
    def run_uv(*arguments):
        process = subprocess.run(
            ["uv", "--offline", *arguments], cwd=ROOT, capture_output=True, text=True
        )
        assert process.returncode == 0, process.stderr

    lock_path = tmp_path / "pylock.toml"
    run_uv("export", "--frozen", "--no-emit-project", "--format=pylock.toml", "-o", lock_path)
    for python_version in PYTHON_VERSIONS:
        target_options = f"--python-version={python_version}", f"--python-platform={platform}"
        run_uv(
            "pip",
            "install",
            "--dry-run",
            "--no-build",
            "-t",
            tmp_path,
            "-r",
            lock_path,
            *target_options,
        )


@pytest.mark.skipif(not shutil.which("uv"), reason="This test requires `uv` on PATH.")
def test_default_install_has_pytest_but_no_linter_stubs_or_browser_driver():
    command = ["uv", "--offline", "export", "--frozen", "--no-hashes", "--no-annotate"]
    output = subprocess.check_output(command, cwd=ROOT, text=True)
    installed = {line.partition("==")[0] for line in output.splitlines()}
    assert "pytest" in installed
    assert not installed & {"mypy", "ruff", "pandas-stubs", "scipy-stubs", "playwright"}


def test_wheel_includes_all_packages():
    packages = {
        ".".join(path.parent.relative_to(ROOT / "src").parts) for path in ROOT.glob("src/**/*.py")
    }
    assert packages <= set(read_toml("pyproject.toml")["tool"]["setuptools"]["packages"])


@pytest.mark.parametrize("path", MODULE_PATHS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_module_imports_only_allowed_parts(path):
    *package, module = path.relative_to(ROOT / "src").with_suffix("").parts
    own_part = [*package, module][1]
    allowed = tuple(
        f"metricwise.{part}."
        for part in (own_part, *CORE_MODULES, *OTHER_ALLOWED_IMPORTS.get(own_part, ()))
    )
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.level:
            source = resolve_name("." * node.level + (node.module or ""), ".".join(package))
            assert all(f"{source}.{name.name}.".startswith(allowed) for name in node.names)


@pytest.mark.parametrize("number", ["00", "03", "08"])
def test_lesson_imports_neither_classroom_nor_own_data(number):
    script = f"""
import sys
import matplotlib
from support.course import run_lesson
import metricwise
matplotlib.use("agg")
run_lesson({number!r})
metricwise.record, metricwise.progress
print(*sys.modules)
"""
    output = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT / "tests", text=True)
    assert "metricwise.exercises" in output.split()
    assert not {"metricwise.classroom", "metricwise.own_data"} & set(output.split())


def test_report_kernel_connection_is_encrypted():
    async def get_connection_info():
        manager = LocalKernelManager()
        await manager.start_kernel()
        info = manager.get_connection_info()
        await manager.shutdown_kernel(now=True)
        return info

    assert "curve_publickey" in asyncio.run(get_connection_info())


@pytest.mark.parametrize(
    ("code", "forbidden_modules"),
    [
        ("from metricwise import *", {"xgboost", "IPython", "nbformat", "papermill", "jupyterlab"}),
        ("import metricwise.cli", {"numpy", "pandas", "jupyterlab"}),
    ],
)
def test_import_does_not_load_heavy_dependencies(code, forbidden_modules):
    script = f"{code}; import sys; print(*sys.modules)"
    loaded_modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "metricwise" in loaded_modules
    assert not forbidden_modules.intersection(loaded_modules)
