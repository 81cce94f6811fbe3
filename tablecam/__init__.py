"""tablecam: a camera referee for the card games Speed and Spit."""

import os

# ONNX Runtime starts reporting to its maker as it is imported, before `disable_telemetry_events` can be called.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
# OpenCV would print several lines of its own beside our one message about a camera. It too reads this as it loads.
os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
