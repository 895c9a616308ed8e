import subprocess

import numpy as np
import pytest

import tuff
from recording import record

HIT_FIELDS = "flags distance point normal cell block part entity".split()


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    scene, place, heading, command = record(tmp_path_factory.mktemp("recording"))
    return scene, place, heading, subprocess.check_output(command("bits"))


@pytest.mark.parametrize("threads, order", [(1, "C"), (3, "F")])
@pytest.mark.parametrize("backend", tuff.backends())
def test_python_gives_the_c_library_s_bits(recorded, backend, threads, order):
    scene, place, heading, expected = recorded
    tuff.set_backend(backend)
    tuff.set_threads(threads)
    assert tuff.backend() == backend
    world, entities, mover = scene.world, scene.entities.copy(), tuff.Mover(step=0.6)
    place, heading = np.asarray(place, order=order), np.asarray(heading, order=order)
    casts = [tuff.cast_rays(world, place, heading, 64, entities=entities),
             tuff.cast(world, place[:1000], heading[:1000], tuff.Sphere(0.4), 8, entities=entities),
             tuff.cast_cameras(world, place[:8], entities=entities)]
    moved = tuff.move(world, place[:1000], (0.3, 0.9, 0.3), heading[:1000], mover=mover,
                      entities=entities)
    for _ in range(20):
        entities.tick(world, mover=mover, out=())
    got = [getattr(hits, field) for hits in casts for field in HIT_FIELDS]
    got += moved.center, moved.flags, moved.velocity
    got.append(np.array([world.hash(), entities.hash()], np.uint64))
    assert set(casts[0].block) == {0, 1, 2, 3} and casts[0].entity.any()
    is_same = b"".join(array.tobytes() for array in got) == expected
    assert is_same
