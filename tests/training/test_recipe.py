"""Training's labels and its loop, on plain art and a toy network."""

from importlib.util import find_spec
from types import SimpleNamespace

import cv2
import numpy as np
import PIL.Image
import pytest

from cardref.models.outputs import WHITE
from cardref.vision import quads
from training.art import patterns
from training.art.deck import HEIGHT, WIDTH, Deck
from training.chance import pick
from training.scene.labels import SIZE
from training.scene.stills import render_still


@pytest.fixture(scope="module")
def stills():
    rng = np.random.default_rng(0)
    faces = np.full((4, 13, HEIGHT, WIDTH, 3), 255, np.uint8)
    deck = Deck(faces, faces[0, 0], patterns.card_back(rng))
    hand = np.zeros((200, 100, 4), np.uint8)
    hand[5:, 15:85] = 120, 150, 200, 255
    return [render_still(rng, deck, [patterns.wood(rng)], [hand]) for _ in range(12)]


def test_each_card_shows_only_within_its_labelled_corners(stills):
    checked = 0
    for still in stills:
        owners = still.owners()
        for owner, label in enumerate(still.labels, start=1):
            if label.visible > 0.5 and quads.thickness(label.quad) > 25:
                pixels = np.argwhere(owners == owner)[:, ::-1]
                on_card = quads.transform(np.linalg.inv(quads.card_to_picture(label.quad)), pixels)
                assert -0.05 < on_card.min() < on_card.max() < 1.05
                checked += 1
    assert checked > 10


def test_the_detectors_targets_decode_to_cards(stills):
    pytest.importorskip("torch")
    from cardref.models import outputs  # noqa: PLC0415
    from cardref.vision.detector import outlines  # noqa: PLC0415
    from training.nets.detector import GRID, cell_targets  # noqa: PLC0415

    for still in stills:
        corners = np.array([label.quad for label in still.labels]).reshape(-1, 4, 2)
        kinds, offsets, applies, *_ = cell_targets(
            still, corners + 0.5, still.owners()[4:192:8, 4:192:8].ravel()
        )
        cells = np.hstack(
            [kinds * 20 - 10, applies * 20 - 10, offsets.reshape(-1, 16) / outputs.CORNER_UNIT]
        )
        found = outlines(cells.T.reshape(-1, GRID, GRID), scale=1)
        assert bool(found) == applies.any()
        assert all(quads.distances(outline.quad, corners).min() < 0.1 for outline in found)


def test_the_hand_finders_targets_decode_to_hands(stills):
    pytest.importorskip("torch")
    from cardref.models.outputs import CORNER_UNIT  # noqa: PLC0415
    from cardref.vision.hands import hands_in  # noqa: PLC0415
    from training.nets.hands import GRID, TILE, cell_targets  # noqa: PLC0415

    scale, decoded = TILE / SIZE, 0
    for still in (still for still in stills if len(still.hands) == 1):
        owners = cv2.resize(still.owners(), (TILE, TILE), interpolation=cv2.INTER_NEAREST)
        targets = cell_targets(still, scale * np.eye(2, 3), owners)
        logits = np.where(targets.weights > 0, 10, -10)
        offsets = targets.points.reshape(-1, 4) / CORNER_UNIT
        cells = np.column_stack([logits, logits, offsets, targets.forearms])
        for hand in hands_in(cells.T.reshape(-1, GRID, GRID), scale):
            assert abs(hand.grip - complex(*still.hands[0].points[0])) < 3
            decoded += 1
    assert decoded


def test_training_resumes_and_learns(tmp_path):
    torch = pytest.importorskip("torch")
    from training.nets.loop import Task, train  # noqa: PLC0415

    seen = []

    def losses(network, rng):
        inputs = torch.from_numpy(rng.normal(size=(16, 4))).float()
        seen.append(((network(inputs) - inputs[:, :1]) ** 2).mean())
        return {"error": seen[-1]}

    torch.manual_seed(0)
    for steps in (600, 601):
        network = torch.nn.Sequential(torch.nn.Linear(4, 8), torch.nn.Linear(8, 1))
        train(Task("toy", network, losses, (1, 1)), tmp_path / "toy.pt", steps, 0.004)
    assert len(seen) == 601
    assert seen[-1] < seen[0] / 20


@pytest.mark.parametrize("name", ["detector", "hands", "reader", "index"])
def test_a_shipped_network_is_restored_with_its_answers(name, stills, monkeypatch):
    torch = pytest.importorskip("torch")
    if name in {"detector", "hands"} and not find_spec("ultralytics"):
        pytest.skip("the detector is built by ultralytics")
    monkeypatch.setattr("PIL.Image.open", PIL.Image.open)  # which ultralytics replaces
    from cardref.models import network  # noqa: PLC0415
    from training.nets.mining import Miner  # noqa: PLC0415
    from training.nets.restore import restore  # noqa: PLC0415
    from training.recipe import ROOT, task_for  # noqa: PLC0415

    shards = SimpleNamespace(sample=lambda rng: pick(rng, stills))
    task, batches = task_for(name, shards, Miner(ROOT / "models" / "detector.onnx")), []
    restore(task, ROOT / "models" / f"{name}.onnx")
    with task.network.register_forward_pre_hook(lambda _, inputs: batches.extend(inputs)):
        task.losses(task.network, np.random.default_rng(1))
    with torch.no_grad():
        answers = task.network.eval()(batches[0]).numpy()
    pixels = ((batches[0].permute(0, 2, 3, 1).numpy() + 1) * WHITE / 2).round().astype(np.uint8)
    shipped = network.run(name, np.pad(pixels, [(0, 0)] * 3 + [(0, 1)]))
    # Rounding to eight bits between the layers moves the index reader's answers by about 6%.
    assert np.abs(answers - shipped).mean() < 0.1 * np.abs(shipped).mean()
