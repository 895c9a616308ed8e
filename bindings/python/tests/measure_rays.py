"""Times 65,536 rays from Python and from C in turns, and fails above 1.2 times the C call."""
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import tuff
from recording import record

TURNS, ALLOWED = 60, 1.2

with tempfile.TemporaryDirectory() as folder:
    scene, place, heading, command = record(Path(folder))
    buffers = tuff.cast_rays(scene.world, place, heading, 64)
    cases = [("distances", "d", ["distance"]), ("all fields, into buffers", "a", buffers),
             ("all fields, as new arrays", "a", None)]
    ratios = []
    with subprocess.Popen(command("time"), stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          text=True) as c:
        for name, request, out in cases:
            in_c, in_python = [], []
            for _ in range(TURNS):
                print(request, file=c.stdin, flush=True)
                in_c.append(float(c.stdout.readline()))
                start = time.thread_time()
                tuff.cast_rays(scene.world, place, heading, 64, out=out)
                in_python.append(time.thread_time() - start)
            ratios.append(min(in_python) / min(in_c))
            print(f"{name}, on {tuff.backend()}: C {min(in_c) * 1000:.2f} ms, "
                  f"Python {min(in_python) * 1000:.2f} ms, {ratios[-1]:.2f} times")
sys.exit(max(ratios) > ALLOWED)
