"""Project-wide pytest hooks. pyproject.toml loads them, so they also reach chapters/."""

import os
import tempfile
from pathlib import Path

import pytest

KERNEL_STARTUP = f"""
import runpy
runpy.run_path({str(Path(__file__).with_name("sweep.py"))!r})["sweep_each_displayed_explorer"]()
del runpy
"""


def pytest_configure(config):
    folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
    config.add_cleanup(folder.cleanup)
    startup = Path(folder.name, "profile_default", "startup")
    startup.mkdir(parents=True)
    (startup / "sweep.py").write_text(KERNEL_STARTUP, encoding="utf-8")
    config.notebook_ipython_dir = folder.name


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item):
    """nbval never moves a slider, so its kernels start with a hook that does."""
    with pytest.MonkeyPatch.context() as patch:
        if item.path.suffix == ".ipynb":
            patch.setenv("IPYTHONDIR", item.config.notebook_ipython_dir)
        return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _no_skips_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _no_skips_in_ci((yield))


def _no_skips_in_ci(report):
    if report.skipped and os.environ.get("CI") and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", f"CI allows no skips. {report.longrepr[-1]}"
    return report
