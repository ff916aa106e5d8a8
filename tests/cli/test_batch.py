"""Many trials, and batch XML files."""

import subprocess

import numpy as np
from support import BONES, ProgramTest, read_poses


class Batch(ProgramTest):
    def three_trials(self):
        trials = [self.trial, self.copy_sample("broken"), self.copy_sample('it\'s "$HOME" `x`')]
        (trials[1].parent / "Volumes/upper.tif").unlink()
        return trials

    def test_goes_on_past_a_failure_on_two_devices_and_resumes(self):
        trials = self.three_trials()
        rows = self.run_json("batch", *trials, status=1, env={"POCL_DEVICES": "pthread pthread"})["files"]
        self.assertEqual([row["state"] for row in rows], ["done", "failed", "done"])
        self.assertIn("upper.tif", rows[1]["message"])
        if len(self.run_json("devices")["devices"]) == 1:
            self.assertNotEqual(rows[0]["device"], rows[2]["device"])
        self.assert_tracked(trials[2].parent / "Results")
        rows = self.run_json("batch", *trials, "--resume", status=1)["files"]
        self.assertEqual([row["state"] for row in rows], ["skipped", "failed", "skipped"])

    def test_trials_of_one_name_never_share_results(self):
        other = self.copy_sample("other")
        first, second = (
            self.run_json("batch", trial, "--out", self.out, "--resume")["files"][0]
            for trial in (self.trial, other)
        )
        self.assertEqual(second["state"], "done")
        self.assertNotEqual(first["message"], second["message"])
        self.assertIn(
            "another trial",
            self.run_program("track", other, "--out", first["message"], "--resume", status=1).stderr,
        )

    def test_slurm_scripts_keep_paths_intact(self):
        trials = self.three_trials()
        self.run_program("batch", *trials, "--slurm", self.out)
        for task in (1, 2):
            subprocess.run(
                self.out / "task.sh", env={**self.env, "SLURM_ARRAY_TASK_ID": str(task)}, capture_output=True
            )
        self.assert_tracked(trials[2].parent / "Results")
        summary = subprocess.run(self.out / "summary.sh", capture_output=True, text=True)
        self.assertEqual(summary.returncode, 1)
        self.assertRegex(summary.stdout, "(?s)never ran.*upper.tif.*done.*1 of 3 succeeded")

    def test_xml_with_the_default_tracker(self):
        starts = np.hstack(
            [read_poses(self.root / f"Tracking/phantom_{bone}.tra").reshape(-1, 16) for bone in BONES]
        )
        np.savetxt(self.root / "starts.tra", starts, delimiter=",")
        batch = self.root / "batch.xml"
        batch.write_text(
            '<Batch><Trial>phantom.cfg</Trial><TrackingData Matrix="1" Rows="1" Commas="1">starts.tra</TrackingData>\n'
            '<TrackingOptions Start="0" End="3" Guess="1" Iterations="1"/></Batch>'
        )
        self.run_program("batch", batch, "--auto")
        self.assert_near(read_poses(self.root / "starts_tracked.tra")[1:8:2], self.truth["lower"][:4])
        batch.write_text(batch.read_text().replace('End="3"', 'End="300"'))
        self.assertIn("300", self.run_program("batch", batch, status=1).stdout)
