"""What a person sees who runs a tool in a terminal."""

import os
import pty
import select
import subprocess
import tempfile
import unittest
from pathlib import Path


def watch(command, until):
    """Returns what the command has shown on a terminal by the time that it shows `until`."""
    screen, terminal = pty.openpty()
    shown = b""
    with subprocess.Popen(command, stdout=terminal, stderr=terminal) as tool:
        while until not in shown and tool.poll() is None and select.select([screen], [], [], 20)[0]:
            shown += os.read(screen, 4096)
        tool.kill()
    os.close(screen)
    os.close(terminal)
    return shown


class Terminal(unittest.TestCase):
    def test_a_rare_record_is_shown_at_once_and_progress_follows_it(self):
        with tempfile.TemporaryDirectory() as folder:
            record, blank = Path(folder, "r"), Path(folder, "b")
            record.write_text('{"a":null}\n')
            blank.write_bytes(b"\n" * (32 << 20))
            shown = watch(["ndstrip", record] + [blank] * 5000, until=b" left")
        self.assertRegex(shown, rb"^\{\}\r\n\rndstrip: \[[#.]{20}\] +\d+% .* left")
