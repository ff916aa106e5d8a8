"""A run says what it is doing, and what to check when it finds nothing."""

import contextlib
import os
import pty
import shutil

import numpy as np
from PIL import Image
from support import BIN, ProgramTest


class Guidance(ProgramTest):
    def test_a_terminal_shows_that_a_bone_is_being_located(self):
        shutil.rmtree(self.root / "Tracking")
        ours, terminal = pty.openpty()
        options = ("--bones", "upper", "--frames", 0, "--out", self.out)
        self.start(BIN / "bonetrack", "track", self.trial, *options, stdout=terminal, stderr=terminal)
        os.close(terminal)
        shown = b""
        # Reading fails once the program has ended.
        with open(ours, "rb", buffering=0) as screen, contextlib.suppress(OSError):
            while b"Locating" not in shown and (text := screen.read(4096)):
                shown += text
        self.assertIn(b"Locating", shown)

    def test_a_run_that_loses_every_frame_says_what_to_check(self):
        options = ("--frames", 0, "--out", self.out)
        self.assertNotIn("BrightBones", self.run_program("track", self.trial, *options).stderr)
        for spoil in (np.invert, np.zeros_like):
            for path in self.root.glob("Radiographs/*/0000.tif"):
                Image.fromarray(spoil(np.array(Image.open(path)))).save(path)
            self.assertIn("BrightBones", self.run_program("track", self.trial, *options).stderr)
        self.assertIn("BrightBones", self.connect(self.serve(self.trial)[1])("track", last=0)["messages"][0])
