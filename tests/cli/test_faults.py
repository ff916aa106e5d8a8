"""Nothing finished is lost, and the message names the cause. Device faults are in tests/tracking."""

import os
import resource
import shutil
import signal
import subprocess
import time
import unittest.mock

import numpy as np
import support
from support import BIN, ProgramTest, read_poses, read_table


class Faults(ProgramTest):
    def lengthen(self, frames):
        """Plays the sample forwards and backwards."""
        count = len(self.truth["upper"])
        order = [abs((frame + count - 1) % (2 * count - 2) - count + 1) for frame in range(frames)]
        for folder in self.root.glob("Radiographs/*"):
            for frame in range(count, frames):
                (folder / f"{frame:04}.tif").symlink_to(f"{order[frame]:04}.tif")
        self.truth = {bone: poses[order] for bone, poses in self.truth.items()}

    def start_tracking(self):
        process = self.start(
            BIN / "bonetrack",
            "track",
            self.trial,
            "--out",
            self.out,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
        )
        while not (self.out / "phantom_run.json").exists():
            self.assertIsNone(process.poll())
            time.sleep(0.02)
        return process

    def test_corrupt_frame(self):
        path = self.root / "Radiographs/camera2/0004.tif"
        path.write_bytes(path.read_bytes()[:5000])
        self.assertIn(
            "camera2/0004.tif", self.run_program("track", self.trial, "--out", self.out, status=1).stderr
        )
        lost = {
            row["frame"] for row in read_table(self.out / "phantom_report.csv") if row["status"] == "lost"
        }
        self.assertEqual(lost, {"4"})
        self.assert_tracked(self.out, np.arange(len(self.truth["upper"])) != 4)

    def test_interrupted_and_killed_runs_resume(self):
        self.lengthen(5000)
        for stop in (signal.SIGINT, signal.SIGKILL):
            shutil.rmtree(self.out, ignore_errors=True)
            process = self.start_tracking()
            self.assertIn(
                "another process", self.run_program("track", self.trial, "--out", self.out, status=1).stderr
            )
            process.send_signal(stop)
            self.assertEqual("--resume" in process.communicate()[1], stop == signal.SIGINT)
            before = read_poses(self.out / "phantom_lower.tra")
            done = int(np.isfinite(before[:, 0, 0]).sum())
            self.assertGreater(done, 0)
            summary = self.run_json(
                "track", self.trial, "--out", self.out, "--resume", "--frames", f"0:{done + 5}"
            )
            self.assertGreater(summary["resumed"], 0)
            self.assertLess(summary["bone_frames"], 20)
            np.testing.assert_allclose(
                read_poses(self.out / "phantom_lower.tra")[:done], before[:done], atol=1e-6
            )
            self.assert_tracked(self.out, slice(0, done + 6))

    def test_full_disk_keeps_the_earlier_results(self):
        def limit_file_size():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

        self.run_program("track", self.trial, "--out", self.out)
        before = {path.name: path.read_bytes() for path in self.out.iterdir()}
        self.assertIn("phantom_upper.tra", before)
        message = self.run_program(
            "convert",
            self.root / "Truth/phantom_upper.tra",
            self.out / "phantom_upper.tra",
            status=1,
            preexec_fn=limit_file_size,
        ).stderr
        self.assertIn("free some space", message)
        self.assertEqual({path.name: path.read_bytes() for path in self.out.iterdir()}, before)

    def test_read_only_folder_is_refused_before_tracking(self):
        self.folder.chmod(0o755)
        self.out.mkdir(0o555)
        self.enterContext(unittest.mock.patch.object(support, "BIN", self.folder))
        shutil.copy(BIN / "bonetrack", self.folder)
        message = self.run_program(
            "track", self.trial, "--out", self.out, status=1, user=65534 if os.geteuid() == 0 else None
        ).stderr
        self.assertIn("Permission denied", message)
        self.assertNotIn("Device:", message)

    def test_without_opencl(self):
        (self.folder / "none").mkdir()
        env = {"OCL_ICD_VENDORS": str(self.folder / "none")}
        self.assertEqual(self.run_json("info", self.trial, env=env)["frames"], len(self.truth["upper"]))
        self.assertIn(
            "pocl-opencl-icd",
            self.run_program("track", self.trial, "--out", self.out, status=1, env=env).stderr,
        )
