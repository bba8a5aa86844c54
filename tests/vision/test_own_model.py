"""`--detector`, with files laid out as Ultralytics exports them, whose answer is fixed."""

import cv2
import numpy as np
import onnx
import pytest

from cardref.referee.cards import DECK
from cardref.vision.own_model import ModelError, OwnModel, card_named
from cardref.vision.photo import UserModels, find_cards
from tests.support.fixtures import DEAL, DEAL_CARDS

NAMES = [str(card).replace("T", "10").capitalize() for card in DECK]
SIDE = 640


def model(path, answers, names=NAMES, batch=1, channels=3, **about):
    tensor = onnx.helper.make_tensor_value_info
    value = onnx.numpy_helper.from_array(np.array([answers] * batch, np.float32))
    graph = onnx.helper.make_graph(
        [onnx.helper.make_node("Constant", [], ["output0"], value=value)],
        "own",
        [tensor("images", onnx.TensorProto.FLOAT, [batch, channels, SIDE, SIDE])],
        [tensor("output0", onnx.TensorProto.FLOAT, None)],
    )
    made = onnx.helper.make_model(
        graph, ir_version=8, opset_imports=[onnx.helper.make_opsetid("", 17)]
    )
    about |= {"names": str(dict(enumerate(names))), "imgsz": str([SIDE, SIDE])}
    onnx.helper.set_model_props(made, about)
    onnx.save(made, path)
    return OwnModel(path)


@pytest.mark.parametrize(
    ("layout", "shape"),
    [
        *((layout, {}) for layout in ("grid", "sifted", "detr", "sifted detr")),
        *(("grid", shape) for shape in ({"batch": 4}, {"channels": 1})),
    ],
    ids=str,
)
def test_a_corner_index_model_names_a_card_once_for_both_its_corners(tmp_path, layout, shape):
    picture = cv2.imread(str(DEAL))
    (four,) = (s for s in find_cards(picture) if s.reading and str(s.reading.named) == "4H")
    corners = (0.85 * four.quad[[0, 2]] + 0.15 * four.centre) * SIDE / picture.shape[1]
    queen = NAMES.index("Qs")
    scores, boxes = np.eye(52)[queen] * 0.9, np.array([[*corner, 10, 10] for corner in corners])
    answers = {
        "grid": np.array([[*box, *scores] for box in boxes]).T,
        "sifted": [[*(corner - 5), *(corner + 5), 0.9, queen] for corner in corners],
        "detr": [[*box / SIDE, *scores] for box in boxes],
        "sifted detr": [[*box / SIDE, 0.9, queen] for box in boxes],
    }[layout]
    found = find_cards(picture, UserModels(model=model(tmp_path / "own.onnx", answers, **shape)))
    names = sorted(str(seen.reading.named) for seen in found if seen.reading)
    assert names == sorted({*DEAL_CARDS, "QS"} - {"4H"})


def test_a_model_of_other_things_is_refused(tmp_path):
    with pytest.raises(ModelError, match="classes that are not cards"):
        model(tmp_path / "own.onnx", np.zeros((8, 1)), ["person", "bicycle", "car", "bus"])


def test_a_model_that_fails_on_a_picture_is_refused_as_it_loads(tmp_path):
    with pytest.raises(ModelError, match="fails on a blank picture"):
        model(tmp_path / "own.onnx", np.zeros((56, 1)), channels=5)


@pytest.mark.parametrize("name", ["10h", "TH", "H10", "ten_of_hearts", "10 hearts", "Ten-Heart"])
def test_a_class_may_be_named_in_any_common_way(name):
    assert str(card_named(name)) == "TH"
