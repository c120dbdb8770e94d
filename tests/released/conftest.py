"""Each released version, unpacked from the history. .ci/run asks for these tests by name."""

import io
import os
import subprocess
import sys
import zipfile
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
RELEASES = {"version 1": "99cd4de"}


@dataclass
class Release:
    folder: Path

    def python(self, *arguments):
        """Run a script with the package as it was released."""
        env = os.environ | {"PYTHONPATH": str(self.folder)}
        subprocess.run([sys.executable, *arguments], cwd=self.folder, env=env, check=True)


@pytest.fixture(scope="session", params=RELEASES)
def release(request, tmp_path_factory):
    command = ["git", "archive", "--format=zip", RELEASES[request.param]]
    folder = tmp_path_factory.mktemp("release")
    zipfile.ZipFile(io.BytesIO(subprocess.check_output(command, cwd=ROOT))).extractall(folder)
    return Release(folder)
