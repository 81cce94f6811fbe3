import os
import subprocess
import sys


def test_the_networks_leave_no_telemetry_behind(tmp_path):
    # ONNX Runtime keeps quiet by itself where variables tell of a CI machine, so none is passed on.
    environment = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ}
    environment |= dict.fromkeys(("HOME", "USERPROFILE", "LOCALAPPDATA"), str(tmp_path))
    load = "from tablecam.vision.networks import shipped; shipped()"
    subprocess.run([sys.executable, "-c", load], env=environment, check=True)
    assert list(tmp_path.rglob("*")) == []
