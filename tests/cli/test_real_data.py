"""The real wrist and knee recordings, where BONETRACK_TEST_DATA names them."""

import csv
import io
import shutil
import subprocess

import numpy as np
from PIL import Image
from support import (
    BIN,
    DATA,
    ProgramTest,
    needs_data,
    pose_of,
    read_poses,
    read_table,
    replace_text,
    write_poses,
)

IN_THE_BONE = (12, 12, -25)


def pillow_grey(path):
    # Pillow misreads 16-bit planes, so it reads the same picture's 8-bit form.
    with Image.open(path.with_name(path.name.replace("planar-16", "planar-08"))) as image:
        grey = np.array(
            (image.convert("RGB") if image.mode in ("P", "LA", "RGBA", "1") else image).convert("F")
        )
        premultiplied = image.tag_v2.get(338) == (1,) and image.mode == "RGBA"  # which Pillow undoes
        return grey * np.array(image.getchannel("A")) if premultiplied else grey


@needs_data
class RealData(ProgramTest):
    def costs(self, trial):
        table = self.run_program(
            "score", trial, "--poses", trial.parent / "Reference", "--cost", "ncc"
        ).stdout
        return np.array([row[2:] for row in list(csv.reader(io.StringIO(table)))[1:]], float)

    def test_both_calibration_formats_give_the_same_costs(self):
        trial = self.copy_data("wrist")
        new = self.costs(trial)
        self.assertGreater(new.size, 0)
        self.assertLess(new.max(), 2)  # neither NaN nor the mark of a missing view
        for camera in (1, 2):
            replace_text(trial, f"xr_calib_wrist_cam0{camera}.txt", f"mayacam1/cam{camera}_MayaCam.csv")
        np.testing.assert_allclose(self.costs(trial), new, atol=0.02)

    def test_wrist_is_tracked_from_rough_starts_and_called_ok(self):
        trial = self.copy_data("wrist")
        references = {path.name: read_poses(path) for path in trial.parent.glob("Reference/*.tra")}
        self.assertTrue(references)
        for name, poses in references.items():
            write_poses(trial.parent / "Tracking" / name, poses @ pose_of([2, -1, 1, 3, -2, 2]))
        self.run_program("track", trial, "--out", self.out)
        for name, poses in references.items():
            self.assert_near(read_poses(self.out / name), poses, 1, 3, IN_THE_BONE)
        report = read_table(self.out / "wrist_report.csv")
        self.assertEqual({row["status"] for row in report if row["bone"] != "mc3"}, {"ok"})
        # mc3 is a crop of mc2_mc3, so where the two are not at one pose, they cannot both be ok.
        part, whole = (read_poses(self.out / f"wrist_{bone}.tra") for bone in ("mc3", "mc2_mc3"))
        statuses = [row["status"] for row in report if row["bone"] == "mc3"]
        for status, own, other in zip(statuses, part, whole, strict=True):
            if status == "ok":
                self.assert_near(own, other, 1, 2, IN_THE_BONE)

    def test_batch_xml_with_pivots_and_filters(self):
        root = self.copy_data("wrist").parent
        reference = read_poses(root / "Reference/wrist_rad.tra")
        write_poses(root / "starts.tra", reference @ pose_of([0.8, -0.8, 0.5, 1, 0, 0]))
        for camera in (1, 2):
            shutil.copy(root / "xParameters/control_settings.vie", root / f"xr_calib_wrist_cam0{camera}.vie")
        (root / "batch.xml").write_text(
            '<Batch><GPUDevice Platform="3" Device="1"/><Trial>wrist.cfg</Trial>\n'
            '<Pivot id="0">1,0,0,0,0,1,0,0,0,0,1,0,-12,-12,25,1</Pivot>\n'
            '<TrackingData Matrix="1" Rows="1" Commas="1" cm="0" rad="0" interpolate="0">starts.tra</TrackingData>\n'
            '<TrackingOptions Start="0" End="0" Guess="0" Iterations="1"/></Batch>'
        )
        self.assertNotIn("own filters", self.run_program("batch", root / "batch.xml").stderr)
        self.assert_near(read_poses(root / "starts_tracked.tra")[0], reference[0], 1, 4, IN_THE_BONE)

    def test_knee_implant_is_found_without_a_start(self):
        trial = DATA / "knee/knee.cfg"
        self.run_program("track", trial, "--out", self.out)
        reference = read_poses(DATA / "knee/Reference/knee_femur.tra")
        self.assert_near(read_poses(self.out / "knee_femur.tra"), reference, 1.5, 2, (0, 0, 0))

    def test_real_tracking_files_and_calibrations_are_read(self):
        for path in (DATA / "files").iterdir():
            if path.suffix == ".txt":
                shutil.copyfile(path, self.root / "Calibration/camera1.txt")
                size = path.read_text().split()[2].replace(",", " x ")
                self.assertIn(size, self.run_program("info", self.trial, status=1).stderr)
            else:
                self.assertGreater(self.run_json("convert", path, self.folder / "plain.tra")["frames"], 1)
        self.run_program("convert", DATA / "files/wrist_xmalab_layout.csv", self.folder / "plain.tra")
        reference = read_poses(DATA / "wrist/Reference/wrist_rad.tra")
        self.assert_near(read_poses(self.folder / "plain.tra")[0], reference[0], 1e-3, 1e-3)

    def test_tiff_forms_decode_as_pillow_does(self):
        compared = 0
        for path in sorted((DATA / "tiff").glob("*.tif*")):
            with self.subTest(path.name):
                done = self.run_decoder(path)
                if "separated" in path.name or "logluv" in path.name:
                    self.assertIn("CMYK or LogLuv", done.stderr)
                    continue
                self.assertEqual(done.returncode, 0, done.stderr)
                try:
                    grey = pillow_grey(path)
                except OSError:
                    continue  # a form that Pillow lacks
                ours = np.array(Image.open(self.folder / "decoded.tif"))
                self.assertEqual(ours.shape, grey.shape)
                self.assertGreater(np.corrcoef(ours.ravel(), grey.ravel())[0, 1], 0.999)
                compared += 1
        self.assertGreater(compared, 30)

    def run_decoder(self, path):
        return subprocess.run(
            [BIN / "../tests/bin/decode_image", path, self.folder / "decoded.tif"],
            capture_output=True,
            text=True,
        )
