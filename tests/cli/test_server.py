"""A real serve process, through JSON-RPC, under load and under kill -9."""

import random
import time
from pathlib import Path

import numpy as np
from support import ProgramTest, RemoteError, pose_of, read_poses, six_numbers


class Server(ProgramTest):
    def test_track_score_report_and_save(self):
        call = self.connect(self.serve()[1])
        with self.assertRaisesRegex(RemoteError, "missing.cfg"):
            call("load_trial", path="missing.cfg")
        self.assertEqual(call("load_trial", path=str(self.trial))["bones"], ["upper", "lower"])
        fits = call("track")["fits"]
        self.assertEqual(len(fits), 2 * len(self.truth["upper"]))
        self.assertEqual(call.progress[-1]["done"], len(fits))
        self.assertEqual(call("report")["fits"], fits)
        pose = call("get_pose", bone="lower", frame=5)
        self.assert_near(pose_of(pose), self.truth["lower"][5])
        right, wrong = call("score", bone="lower", frame=5, poses=[pose, [pose[0] + 2, *pose[1:]]])
        self.assertLess(sum(right), sum(wrong))
        call("save")
        self.assert_tracked(self.root / "Tracking")

    def test_cancel_keeps_what_is_finished(self):
        call = self.connect(self.serve(self.trial)[1])
        call.send("track", method="pso", cost="gradient", max_stall=3)
        self.assertEqual(call.receive()["method"], "progress")
        call.send("cancel")
        while (message := call.receive()).get("id") != "track":
            pass
        self.assertTrue(message["result"]["cancelled"])
        self.assertIn(len(message["result"]["fits"]), range(1, 20))

    def test_busy_port(self):
        port = self.serve()[1]
        self.assertIn(str(port), self.run_program("serve", "--port", port, status=1).stderr)

    def test_memory_is_flat(self):
        process, port = self.serve()
        call = self.connect(port)
        pose = six_numbers(self.truth["upper"][0])

        def megabytes_after(loads):
            for _ in range(loads):
                call("load_trial", path=str(self.trial))
                call("track", last=0, bones=[0])
                for i in range(67):
                    call("set_frame", frame=i % 3)
                    call("set_pose", bone=0, pose=[pose[0] + i / 100, *pose[1:]])
                    call("get_pose", bone=0) if i % 8 else call("score", bone=0, poses=[pose], cost="ncc")
            return int(Path(f"/proc/{process.pid}/statm").read_text().split()[1]) / 256

        settled = megabytes_after(15)
        self.assertLess(megabytes_after(50), 1.15 * settled)

    def test_kill_loses_nothing_older_than_half_a_second(self):
        chance = random.Random(1)
        for number in range(6):
            trial = self.copy_sample(f"killed{number}")
            process, port = self.serve(trial)
            call = self.connect(port)
            times = []
            end = time.monotonic() + chance.uniform(0.7, 1.2)
            while time.monotonic() < end:
                call("set_pose", bone=0, frame=1, pose=[len(times), 0, 0, 0, 0, 0])
                times.append(time.monotonic())
                if number % 2 and chance.random() < 0.05:
                    call("save")
            if number % 2:
                call.send("save")
                time.sleep(chance.uniform(0, 0.004))
            killed = time.monotonic()
            process.kill()
            process.wait()
            self.assertEqual(
                len(read_poses(trial.parent / "Tracking/phantom_upper.tra")), len(self.truth["upper"])
            )
            recovered = self.connect(self.serve(trial, "--recover")[1])("get_pose", bone=0, frame=1)
            self.assertGreaterEqual(round(recovered[0]), np.searchsorted(times, killed - 0.5) - 1)
            self.assertEqual(recovered[1:], [0] * 5)

    def test_two_processes_on_one_trial_keep_both_results(self):
        calls = [self.connect(self.serve(self.trial)[1]) for _ in range(2)]
        for x, call in enumerate(calls):
            call("set_pose", bone=0, frame=1, pose=[x, 0, 0, 0, 0, 0])
            call("save")
        self.assertEqual(read_poses(self.root / "Tracking/phantom_upper.tra")[1, 0, 3], 1)
        self.assertEqual(read_poses(self.root / "Tracking/phantom_upper.tra.1.bak")[1, 0, 3], 0)
