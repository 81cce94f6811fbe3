"""Float weights from an 8-bit model, for a network whose own were not kept."""

from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from tablecam.picture import Array

SIZE = 0.07
"""The root mean square at which hidden weights settle in training. The rate is made for that."""
CORNERS = 8


def _layers(model: Path, device: torch.device) -> list[tuple[Tensor, Tensor]]:
    """Each layer's weights and biases, in the order in which the network runs them."""
    graph = onnx.load(model).graph
    constants = {constant.name: numpy_helper.to_array(constant) for constant in graph.initializer}
    makers = {node.output[0]: node for node in graph.node}

    def value(name: str) -> Array:
        if name in constants:
            return np.array(constants[name], np.float32)
        steps, scale = (constants[part] for part in makers[name].input[:2])
        return np.array((steps.T * scale).T, np.float32)

    layers = []
    for node in graph.node:
        if node.op_type in ("Conv", "Gemm"):
            layers.append((value(node.input[1]), value(node.input[2])))
        elif node.op_type == "BatchNormalization":
            (weight, bias), (gain, shift, mean, variance) = layers.pop(), map(value, node.input[1:])
            gain = gain / np.sqrt(variance + 1e-5)
            layers.append((weight * gain[:, None], (bias - mean) * gain + shift))
    return [(torch.tensor(weight, device=device), torch.tensor(bias, device=device)) for weight, bias in layers]


def recover(net: nn.Module, model: Path, pixels: Tensor) -> None:
    """Make `net` answer as `model` does. Export folded each normalisation into its layer; `pixels` unfold it again."""
    *hidden, (last_weight, last_bias) = _layers(model, pixels.device)
    layers = iter(hidden)
    folded: list[tuple[Tensor, Tensor]] = []

    def fill(layer: nn.Module, _: object) -> None:
        weight, bias = next(layers)
        weight = weight[:, : layer.weight.shape[1]]
        gain = weight.flatten(1).square().mean(1).sqrt().clamp(min=1e-9) / SIZE
        layer.weight.copy_((weight.transpose(0, -1) / gain).transpose(0, -1))
        folded.append((gain, bias))

    def unfold(norm: nn.Module, inputs: tuple[Tensor]) -> None:
        gain, bias = folded.pop()
        variance, mean = torch.var_mean(inputs[0].transpose(0, 1).flatten(1), 1)
        norm.running_mean.copy_(mean), norm.running_var.copy_(variance)
        norm.weight.copy_(gain * (variance + norm.eps).sqrt()), norm.bias.copy_(bias + gain * mean)

    with torch.no_grad():
        hooks = []
        for module in net.modules():
            if isinstance(module, nn.Linear) and module is not net.last:
                module.bias.zero_()
            if isinstance(module, nn.Conv2d | nn.Linear) and module is not net.last:
                hooks.append(module.register_forward_pre_hook(fill))
            elif isinstance(module, nn.BatchNorm1d | nn.BatchNorm2d):
                hooks.append(module.register_forward_pre_hook(unfold))
        net.eval()(pixels)
        for hook in hooks:
            hook.remove()
        # An older locator has fewer answers before its corners. The new ones start from nothing.
        rows = torch.arange(len(last_bias))
        rows[-CORNERS:] += len(net.last.bias) - len(last_bias)
        net.last.weight[rows], net.last.bias[rows] = last_weight, last_bias
    net.train()
