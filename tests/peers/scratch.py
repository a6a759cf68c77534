"""A test case that runs shell commands in a folder of its own."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


class ScratchCase(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="ndutils-test.")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        # Neither the make that runs the tests nor the user's settings may reach the commands.
        self.env = {name: value for name, value in os.environ.items() if "MAKE" not in name}
        self.env |= {"HOME": folder.name, "ROOT": str(ROOT)}

    def attempt(self, command):
        return subprocess.run(
            ["bash", "-o", "pipefail", "-c", command],
            cwd=self.folder,
            env=self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=120,
            check=False,
        )

    def shell(self, command):
        """Returns the stdout of a command that must succeed."""
        done = self.attempt(command)
        self.assertEqual(done.returncode, 0, f"{command}\n{done.stderr}")
        return done.stdout

    def files(self, name):
        """The content of each file under a folder, hidden ones included, by relative name."""
        top = self.folder / name
        paths = (path for path in top.rglob("*") if path.is_file())
        return {str(path.relative_to(top)): path.read_bytes() for path in paths}

    def assert_all_whole(self, found, whole):
        """Each file that has a visible name is the one that an undisturbed run makes."""
        for name, content in found.items():
            if not name.startswith("."):
                self.assertTrue(content == whole.get(name), f"{name} is partial or wrong")
