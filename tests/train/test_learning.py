"""The parts of training that need PyTorch. They skip without the `train` extra."""

import json
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import pytest

from tablecam.art.library import Art
from tablecam.train import feed
from tablecam.vision import quads
from tablecam.vision.crops import STRIDE
from tablecam.vision.networks import Networks

torch = pytest.importorskip("torch")
batches, learner, loop, recover = (
    pytest.importorskip(f"tablecam.train.{name}") for name in ("batches", "learner", "loop", "recover")
)
ROOT = Path(__file__).parents[2]


def test_each_cell_of_a_turned_window_is_taught_the_corners_of_the_card_under_it():
    torch.manual_seed(0)
    window, card = np.zeros((224, 224, 3), np.uint8), np.array([[60, 50], [120, 60], [105, 150], [45, 140]])
    cv2.fillPoly(window, [card], (255, 255, 255))
    rows = np.zeros((32, 14), np.float32)
    rows[0, :9] = *card.ravel(), 1
    stored = [torch.from_numpy(np.stack([part] * 8)) for part in (window, np.zeros((56, 56), np.uint8), rows)]
    for pixels, truth in zip(*batches.locator_batch(*stored), strict=True):
        cells = np.flatnonzero(truth[:, 0] > 0)
        centres = np.column_stack([cells % 14, cells // 14]) * STRIDE + (STRIDE - 1) / 2
        taught = (truth[cells, 7:].numpy().reshape(-1, 4, 2) + centres[:, None]).astype(np.float32)
        assert len(cells) > 10
        assert np.ptp(taught, axis=0).max() < 0.01
        assert np.array_equal(quads.clockwise(taught), taught)
        x, y = quads.spots(taught[0], 0.85).round().astype(int).T
        assert pixels[y, x].mean(1).min() > 140


def test_weights_recovered_from_a_model_answer_as_it_does():
    crops = np.concatenate([chunk["index"][0] for chunk in islice(feed.chunks(3, Art(), 0, ["index"]), 1)])
    net = learner.load_net("index", None)
    recover.recover(net, ROOT / "models" / "index.onnx", torch.from_numpy(crops))
    recovered, shipped = net.eval()(torch.from_numpy(crops))[0], Networks(ROOT / "models").indices(list(crops))[0]
    assert np.abs(recovered.detach().numpy() - shipped).mean() < 0.05 * np.abs(shipped).mean()


def test_an_interrupted_run_goes_on_from_its_checkpoint(tmp_path, capsys):
    learner.save_net(learner.load_net("index", None), tmp_path / "index.pt")
    (tmp_path / "progress.json").write_text('{"done": 0.75}')
    loop.train(loop.Plan(8, float("inf"), 8, 0, 1, 1e-3), Art(), {"index": None}, tmp_path)
    printed = capsys.readouterr().out
    assert f"from {tmp_path / 'index.pt'}" in printed
    assert "100% done, 2 steps" in printed
    assert json.loads((tmp_path / "progress.json").read_text()) == {"done": 1}
