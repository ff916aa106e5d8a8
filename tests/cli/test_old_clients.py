"""PyAutoscoper, as scripts and 3D Slicer use it. Its port is fixed, so these tests run one at a time."""

import importlib.util
import os
import subprocess
import time
import unittest

import numpy as np
from support import BIN, ProgramTest, pose_of, read_poses, six_numbers

PORT = 30007
HAVE_CLIENT = importlib.util.find_spec("PyAutoscoper") is not None


@unittest.skipUnless(
    HAVE_CLIENT or os.environ.get("BONETRACK_REQUIRE_CLIENT"), "PyAutoscoper IS NOT INSTALLED"
)
class OldClients(ProgramTest):
    def open_client(self):
        from PyAutoscoper.connect import AutoscoperConnection

        client = AutoscoperConnection()
        self.addCleanup(client.socket.close)
        return client

    def test_every_method(self):
        from PyAutoscoper.connect import AutoscoperServerError

        self.serve(port=PORT)
        client = self.open_client()
        self.assertTrue(client.is_connected)
        client.loadTrial(str(self.trial))
        self.assertEqual((client.getNumVolumes(), client.getNumFrames()), (2, len(self.truth["upper"])))
        client.loadTrackingData(1, str(self.root / "Truth/phantom_lower.tra"))
        self.assert_near(pose_of(client.getPose(1, 4)), self.truth["lower"][4], 1e-5, 1e-4)
        client.saveTracking(1, str(self.out / "six.tra"), save_as_matrix=False, convert_to_cm=True)
        saved = np.loadtxt(self.out / "six.tra", delimiter=",")[4] * [10, 10, 10, 1, 1, 1]
        np.testing.assert_allclose(saved, six_numbers(self.truth["lower"][4]), atol=1e-4)

        right = six_numbers(self.truth["upper"][2])
        wrong = [right[0] + 1.5, right[1] - 1.0, *right[2:]]
        client.setFrame(2)
        client.setPose(0, 2, wrong)
        np.testing.assert_allclose(client.getPose(0, 2), wrong, atol=1e-9)
        plain = client.getNCC(0, right)
        blocks = [
            f"{name}_begin\nSobelFilter_begin\nScale 0\nBlend 3\nSobelFilter_end\n{name}_end\n"
            for name in ("RadFilters", "DrrFilters")
        ]
        (self.folder / "edges.vie").write_text("".join(blocks))
        client.loadFilters(0, str(self.folder / "edges.vie"))
        self.assertEqual([a == b for a, b in zip(client.getNCC(0, right), plain, strict=True)], [False, True])
        client.loadFilters(1, str(self.folder / "edges.vie"))
        start = sum(client.getNCC(0, wrong))
        self.assertLess(sum(client.getNCC(0, right)), start)

        client.optimizeFrame(0, 2, 1, 30, -2, 2, 5, 1, 0, 0, 0)
        self.assertLess(sum(client.getNCC(0, client.getPose(0, 2))), start)
        client.trackingDialog(0, 3, 5, opt_method=1)
        middle = np.array([10, 10, -15, 1])
        for frame in (2, 3, 4):
            self.assertLess(
                np.linalg.norm((pose_of(client.getPose(0, frame)) - self.truth["upper"][frame]) @ middle), 1
            )
        client.saveFullDRR()
        self.assertEqual(len(list(self.root.glob("phantom_upper_*_drr.tif"))), 2)
        unmasked = client.getNCC(0, right)
        client.setBackground(0.45)
        self.assertNotEqual(client.getNCC(0, right), unmasked)
        with self.assertRaises(AutoscoperServerError):
            client.setFrame(999)
        client = self.open_client()  # it hangs up after an error
        self.assertEqual(client.getNumVolumes(), 2)
        client.closeConnection()
        # It leaves most of this reply unread, which spoils its connection.
        self.assertEqual(self.open_client().getImageCropped(0, 1, right)[:2], [512, 512])

    @unittest.skipUnless((BIN / "slicer").exists(), "the window is not built")
    def test_slicer_launches_loads_and_kills(self):
        server = self.start(
            "Xvfb", "-displayfd", 1, "-nolisten", "tcp", stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        self.addCleanup(server.terminate)
        self.env |= {
            "DISPLAY": f":{server.stdout.readline().strip()}",
            "XDG_CACHE_HOME": str(self.folder / "cold"),
        }
        window = self.start(BIN / "slicer/autoscoper-OpenCL", cwd=BIN / "slicer", stderr=subprocess.DEVNULL)
        time.sleep(4)
        self.assertIsNone(window.poll())
        client = self.open_client()
        client.loadTrial(str(self.trial))
        (self.folder / "none.vie").write_text("RadFilters_begin\nRadFilters_end\n")
        for camera in (0, 1):
            client.loadFilters(camera, str(self.folder / "none.vie"))
        client.setPose(1, 7, six_numbers(self.truth["lower"][7]))
        client.closeConnection()
        time.sleep(0.5)
        window.kill()
        window.wait()

        self.assertTrue(np.isnan(read_poses(self.root / "Tracking/phantom_lower.tra")[7]).all())
        recovered = self.connect(self.serve(self.trial, "--recover")[1])("get_pose", bone=1, frame=7)
        self.assert_near(pose_of(recovered), self.truth["lower"][7], 1e-6, 1e-4)
