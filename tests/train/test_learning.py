"""The parts of training that need PyTorch. They skip without the `train` extra."""

import json
import shutil
import sys
from functools import cache
from importlib import import_module
from pathlib import Path

import cv2
import numpy as np
import pytest

from tablecam.art.library import Art
from tablecam.train import __main__ as command
from tablecam.train import dataset
from tablecam.train.pile.dtypes import FILM_DTYPE
from tablecam.train.pile.metrics import answers_for, pairs
from tablecam.train.pile.textures import draw_textures
from tablecam.vision import quads
from tablecam.vision.crops import STRIDE
from tablecam.vision.networks import Networks

torch = pytest.importorskip("torch")
pytest.importorskip("onnx")
batches, evaluation, learner, loop, pile_export, pile_losses = (
    import_module(f"tablecam.train.{name}")
    for name in ("batches", "evaluation", "learner", "loop", "pile.export", "pile.losses")
)
ROOT = Path(__file__).parents[2]


@cache
def chunk():
    return next(dataset.chunks(3, dataset.DataSources(Art(), 0, draw_textures(Art(), decks=1)), command.NETWORKS))


def trained(name):
    return learner.load_net(name, ROOT / "weights" / f"{name}.pt").eval().requires_grad_(False)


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


@pytest.mark.parametrize("name", command.NETWORKS)
def test_a_few_steps_from_nothing_lower_the_loss(name):
    torch.manual_seed(0)
    samples = [torch.from_numpy(part[: 1 if name == "pile" else 8]) for part in chunk()[name]]
    student = learner.Learner(name, None, False, torch.device("cpu"), 30_000_000)
    student.add(samples)
    task = learner.TASKS[name]
    shown, truth = task.batch(*samples)

    def loss():
        with torch.no_grad():
            return sum(task.loss(student.net(shown), truth).values())

    before = loss()
    for _ in range(4):
        student.step(2e-3)
    assert loss() < 0.95 * before


def test_films_from_games_keep_their_share_of_a_batch_however_many_are_traced():
    student = learner.Learner("pile", None, False, torch.device("cpu"), 10_000)
    student.add([torch.zeros(500, 1)], games=[torch.ones(1, 1)])
    [batch] = student._draw()
    assert batch.mean() == learner.GAME_SHARES[0]


@pytest.mark.parametrize(("name", "model"), [("card", Networks.cards), ("index", Networks.indices)])
def test_a_classifiers_float_weights_answer_as_its_model_does(name, model):
    crops = chunk()[name][0]
    floats, shipped = (
        trained(name)(torch.from_numpy(crops))[0].numpy(),
        model(Networks(ROOT / "models"), list(crops))[0],
    )
    assert np.abs(floats - shipped).mean() < 0.05 * np.abs(shipped).mean()


def test_the_pile_networks_float_weights_answer_as_its_models_do_and_as_a_new_export_does(tmp_path):
    net, stored = trained("pile"), chunk()["pile"][0]
    films = stored.view(FILM_DTYPE)[:, 0]
    floats = net(pile_losses.pile_batch(torch.from_numpy(stored))[0])[0].numpy()
    pixels, lean = (torch.from_numpy(np.concatenate(part)[::8]) for part in zip(*map(pairs, films), strict=True))
    shutil.copytree(ROOT / "models", tmp_path, ignore=shutil.ignore_patterns("pile*"), dirs_exist_ok=True)
    pile_export.export_pile(net, pixels, lean, tmp_path)
    for models in (ROOT / "models", tmp_path):
        answers = answers_for(Networks(models), films).reshape(floats.shape)
        assert np.abs(answers - floats).mean() < 0.04 * np.abs(floats).mean()


def test_a_batch_of_films_holds_their_truth_by_name():
    stored = chunk()["pile"][0]
    films, ((pixels, _), truth) = stored.view(FILM_DTYPE)[:, 0], pile_losses.pile_batch(torch.from_numpy(stored))
    assert np.array_equal(pixels[2], pairs(films[2])[0])
    assert np.array_equal(truth["cells"], films["cells"][:, 1:])
    for name in films["truth"].dtype.names:
        assert np.array_equal(truth[name], films["truth"][name][:, 1:])


def test_a_mirrored_film_is_taught_mirrored_truth():
    torch.manual_seed(0)
    stored = torch.from_numpy(chunk()["pile"][0]).repeat(3, 1)
    ((pixels, _), truth), ((varied, _), taught) = pile_losses.pile_batch(stored), pile_losses.varied_pile_batch(stored)

    def likeness(one, other):
        return np.corrcoef(one.float().mean(3).ravel(), other.float().mean(3).ravel())[0, 1]

    mirrored = [likeness(new, old.flip(2)) > likeness(new, old) for new, old in zip(varied, pixels, strict=True)]
    assert set(mirrored) == {True, False}
    for film, turned in enumerate(mirrored):
        across = torch.tensor([-1 if turned else 1, 1])
        assert torch.equal(taught["chairs"][film], truth["chairs"][film] * across)
        assert torch.equal(taught["centre"][film], truth["centre"][film] * across)
        assert torch.equal(taught["turn"][film], truth["turn"][film] * across.flip(0))
        cells = truth["cells"][film].unflatten(1, (10, 10))
        assert torch.equal(taught["cells"][film], (cells.flip(2) if turned else cells).flatten(1, 2))


def test_a_run_can_keep_only_a_share_of_what_it_learned(tmp_path):
    start, run = ROOT / "weights" / "index.pt", tmp_path / "index.pt"
    new = learner.load_net("index", None)
    learner.save_net(new, run)
    learner.blend(run, start, 0.25)
    for kept, old, learned in zip(
        *(net.parameters() for net in (learner.load_net("index", run), trained("index"), new)), strict=True
    ):
        assert torch.allclose(kept, 0.75 * old + 0.25 * learned, rtol=0.01, atol=0.001)


def test_an_interrupted_run_goes_on_from_its_checkpoint(tmp_path, capsys):
    learner.save_net(learner.load_net("index", None), tmp_path / "index.pt")
    (tmp_path / "progress.json").write_text('{"networks": ["index"], "done": 0.75}')
    plan, sources = loop.TrainingPlan(8, float("inf"), 1, 1, None), dataset.DataSources(Art(), 0)
    with pytest.raises(FileExistsError, match="holds a run of index"):
        loop.train(plan, sources, {"card": None}, tmp_path)
    loop.train(plan, sources, {"index": None}, tmp_path)
    printed = capsys.readouterr().out
    assert f"from {tmp_path / 'index.pt'}" in printed
    assert "100% done, 2 steps" in printed
    assert json.loads((tmp_path / "progress.json").read_text())["done"] == 1


@pytest.mark.parametrize("better", [True, False])
def test_a_finished_run_replaces_a_model_only_if_it_scores_better(better, tmp_path, monkeypatch):
    models, weights, run = shutil.copytree(ROOT / "models", tmp_path / "models"), tmp_path / "weights", tmp_path / "run"
    run.mkdir()
    for name in ("card", "index"):
        good, bad = trained(name), learner.load_net(name, None)
        evaluation.export(bad if better else good, chunk()[name][0][:20], models / f"{name}.onnx")
        learner.save_net(good if better else bad, run / f"{name}.pt")
    (run / "progress.json").write_text('{"networks": ["card", "index"], "done": 1}')
    monkeypatch.setattr(command, "load_art", lambda cache: Art())
    monkeypatch.setitem(command.EFFORTS, "full", command.EFFORTS["tiny"])
    words = f"train --only card index --fresh --rendered 0 --models {models} --weights {weights} --out {run}"
    monkeypatch.setattr(sys, "argv", words.split())
    command.main()
    assert ((models / "card.onnx").read_bytes() == (run / "card.onnx").read_bytes()) == better
    assert (weights / "card.pt").exists() == better
    assert ("no better" not in (run / "scores.txt").read_text("utf-8")) == better
