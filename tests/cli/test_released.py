"""What release 0.1.0 saved and offered still works.

tests/released/0.1.0 holds what that release wrote, and is never edited. Its trial is the sample, so the
cameras, radiographs and volumes are not kept twice. Its filter file is the same as one of Autoscoper's
sample data, so it lies with the real recordings.
"""

import json
import re
import shutil

import numpy as np
from support import BONES, DATA, SOURCE, ProgramTest, needs_data, pose_of, read_poses, read_table

RELEASED = SOURCE / "tests/released/0.1.0"
INTERFACE = json.loads((RELEASED / "interface.json").read_text())


class Released(ProgramTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(RELEASED / "trial", self.root, dirs_exist_ok=True)

    def assert_columns_kept(self, path, released):
        old = list(read_table(RELEASED / "trial" / released)[0])
        self.assertEqual(list(read_table(path)[0])[: len(old)], old)

    def test_every_flag_is_offered(self):
        self.assertEqual(len(INTERFACE["flags"]), 14)
        for command, flags in INTERFACE["flags"].items():
            with self.subTest(command):
                # An option starts its line; a description or an example may merely mention one.
                names = re.findall(r"^  (-\S+)", self.run_program(command, "--help").stdout, re.MULTILINE)
                self.assertEqual(set(flags) - set(re.findall(r"--[\w-]+", " ".join(names))), set())

    def test_every_json_key_is_printed(self):
        self.assertEqual(len(INTERFACE["json_keys"]), 4)
        for command, keys in INTERFACE["json_keys"].items():
            with self.subTest(command):
                self.assertEqual(set(keys) - set(self.run_json(*command.split(), cwd=self.root)), set())
        self.assert_columns_kept(self.root / "results/phantom_report.csv", "results/phantom_report.csv")

    def assert_session_opens_whole(self):
        call = self.connect(self.serve()[1])
        self.assertEqual(call("load_trial", path=str(self.trial))["warnings"], [])
        for bone in BONES:
            poses = [pose_of(call("get_pose", bone=bone, frame=frame)) for frame in range(12)]
            self.assert_near(poses, [pose_of(pose) for pose in INTERFACE["poses"][bone]], 1e-6, 1e-4)
        fits = call("report")["fits"]
        self.assertEqual(len(fits), 23)
        for fit, old in zip(fits, INTERFACE["fits"], strict=True):
            np.testing.assert_allclose(fit["pose"], old["pose"], atol=1e-6)
            self.assertEqual({key: fit[key] for key in old} | {"pose": old["pose"]}, old)

    def test_the_session_opens_with_its_poses_and_fits(self):
        self.assert_session_opens_whole()

    @needs_data
    def test_the_session_opens_beside_its_filter_file(self):
        (self.root / "xParameters").mkdir(exist_ok=True)
        name = "xParameters/control_settings.vie"
        shutil.copyfile(DATA / "released/f0f8ddc/trial" / name, self.root / name)
        self.assert_session_opens_whole()

    def test_results_are_resumed_without_tracking(self):
        results = self.root / "results"
        summary = self.run_json("track", self.trial, "--out", results, "--resume")
        self.assertEqual(summary["bone_frames"], 0)
        for bone in BONES:
            name = f"results/phantom_{bone}.tra"
            self.assert_near(read_poses(self.root / name), read_poses(RELEASED / "trial" / name), 1e-6, 1e-4)
        self.run_program("report", self.trial, "--poses", results, "--out", self.folder / "page.html")
        self.assertIn("pthread-skylake-avx512", (self.folder / "page.html").read_text())

    def test_results_give_the_same_joint_angles(self):
        path = self.folder / "angles.csv"
        joint = ("--reference", "upper", "--moving", "lower")
        self.run_program("kinematics", self.trial, "--poses", self.root / "results", *joint, "--out", path)
        self.assert_columns_kept(path, "angles.csv")
        released = read_table(RELEASED / "trial/angles.csv")
        self.assertEqual(len(released), 12)
        for row, old in zip(read_table(path), released, strict=True):
            for column, text in old.items():
                if text and column.endswith(("_deg", "_mm")):
                    # The gap is measured on a sampled surface.
                    delta = 0.02 if column == "closest_distance_mm" else 1e-4
                    self.assertAlmostEqual(float(row[column]), float(text), delta=delta, msg=column)
