"""Makes an exported network take a picture's own bytes, which is a quarter quicker.

The first layer was the slowest, since onnxruntime has no quick way to convolve three channels. It
is given a fourth that counts for nothing, and bytes need neither rounding nor transposing.
"""

import numpy as np
import onnx
from onnx import helper
from onnx.numpy_helper import from_array, to_array

from cardref.models.outputs import WHITE

CHANNELS = 4


def taking_pixels(exported: bytes) -> bytes:
    """From a network in eight bits that takes `loop.as_tensor`, one that takes `crops.as_input`."""
    model = onnx.load_from_string(exported)
    graph, pictures = model.graph, model.graph.input[0]
    if pictures.type.tensor_type.elem_type == onnx.TensorProto.UINT8:
        return exported
    rounding = next(node for node in graph.node if pictures.name in node.input)
    restoring = next(node for node in graph.node if rounding.output[0] in node.input)
    first = next(node for node in graph.node if restoring.output[0] in node.input)
    weights, bias = (next(n for n in graph.node if name in n.output) for name in first.input[1:])
    values = {each.name: to_array(each) for each in graph.initializer}

    scale, zero = restoring.input[1:]
    growth = np.float32(2 / WHITE) / values[scale]
    changed = {
        scale: values[scale] * growth,
        zero: np.array(WHITE // 2, np.uint8),
        weights.input[0]: np.pad(values[weights.input[0]], [(0, 0), (0, 1), (0, 0), (0, 0)]),
        # A bias is stored in steps of the input's scale times the weights'.
        bias.input[0]: (values[bias.input[0]] / growth).round().astype(np.int32),
        bias.input[1]: values[bias.input[1]] * growth,
    }
    for each in graph.initializer:
        if each.name in changed:
            each.CopyFrom(from_array(np.asarray(changed[each.name]), each.name))
    rounding.CopyFrom(
        helper.make_node("Transpose", [pictures.name], rounding.output, perm=[0, 3, 1, 2])
    )
    batch, _, height, width = (
        side.dim_param or side.dim_value for side in pictures.type.tensor_type.shape.dim
    )
    shape = [batch, height, width, CHANNELS]
    pictures.CopyFrom(helper.make_tensor_value_info(pictures.name, onnx.TensorProto.UINT8, shape))
    del graph.value_info[:]
    return bytes(model.SerializeToString())
