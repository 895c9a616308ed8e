import re
import subprocess
import sys
from pathlib import Path

from PIL import Image

PACKAGE = Path(__file__).parents[1]


def run(folder, *arguments):
    return subprocess.check_output([sys.executable, *arguments], cwd=folder, text=True)


def test_the_readme_s_examples_print_what_they_say(tmp_path):
    code = "".join(re.findall(r"```python\n(.*?)```", (PACKAGE / "README.md").read_text(), re.S))
    promised = re.findall(r"^print.*  # (.*)", code, re.M)
    assert promised and run(tmp_path, "-c", code).splitlines() == promised


def test_the_agents_example_saves_a_picture(tmp_path):
    said = run(tmp_path, PACKAGE / "examples/agents.py", "--agents", "20", "--steps", "5")
    assert "steps a second" in said
    with Image.open(tmp_path / "agents.png") as picture:
        assert len(picture.getcolors(1 << 20)) > 100
