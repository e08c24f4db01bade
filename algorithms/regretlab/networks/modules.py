"""The provided architectures as torch modules. Importing this module imports torch."""

import math
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

from regretlab import checks
from regretlab.arms import Arms, dense
from regretlab.history import Reals
from regretlab.networks.autograd import TorchNetwork
from regretlab.networks.perceptron import Perceptron


class _Layer(nn.Module):
    """A hidden layer of the MLP, laid out as `Perceptron` has it. It ignores a constant after its inputs."""

    def __init__(self, shape: tuple[int, int], leak: float) -> None:
        super().__init__()
        self.matrix, self.leak = nn.Parameter(torch.empty(shape)), leak

    def forward(self, inputs: Tensor) -> Tensor:
        weight, bias = self.matrix[:-1], self.matrix[-1]
        return nn.functional.leaky_relu(torch.addmm(bias, inputs[:, : len(weight)], weight), self.leak)


class DevicePerceptron(TorchNetwork):
    """A `Perceptron` on a torch device. Its θ and its inputs are the same, so a saved one can move."""

    def __init__(self, plain: Perceptron, device: object) -> None:
        with torch.device("meta"):
            hidden = [_Layer(shape, plain.leak) for shape in plain.shapes[:-1]]
            module = nn.Sequential(*hidden, nn.Linear(plain.hidden_width, 1)).to(getattr(torch, plain.dtype))
        super().__init__(_zeroed(module), plain.input_width, device)
        self._plain = plain

    def initial(self, rng: np.random.Generator) -> Reals:
        return self._plain.initial(rng)

    def inputs(self, arms: Arms) -> Reals:
        return self._plain.inputs(arms)


class _Convolutions(nn.Module):
    """Reads an image followed by the one-hot code of an arm. The arms share all but the last layer."""

    def __init__(self, shape: tuple[int, ...], channels: tuple[int, ...], hidden: int, arms: int) -> None:
        super().__init__()
        self.arms = arms
        layers: list[nn.Module] = [nn.Unflatten(1, shape)]
        for fan_in, fan_out in pairwise((shape[0], *channels)):
            layers += [nn.Conv2d(fan_in, fan_out, 3, stride=2, padding=1), nn.LeakyReLU()]
        pixels = math.prod(math.ceil(side / 2 ** len(channels)) for side in shape[1:])
        self.trunk = nn.Sequential(
            *layers, nn.Flatten(), nn.Linear(channels[-1] * pixels, hidden), nn.LeakyReLU()
        )
        self.head = nn.Linear(arms * (hidden + 1), 1, bias=False)

    def forward(self, inputs: Tensor) -> Tensor:
        image, arm = inputs[:, : -self.arms], inputs[:, -self.arms :]
        features = nn.functional.pad(self.trunk(image), (0, 1), value=1.0)
        outputs: Tensor = self.head((arm[:, :, None] * features[:, None]).flatten(1))
        return outputs


class ImageNetwork(TorchNetwork):
    """The convolutional network. It stores a block context as its image and its arm, without the zeros."""

    def __init__(
        self, arms: int, shape: tuple[int, ...], channels: tuple[int, ...], hidden: int, device: object
    ) -> None:
        with torch.device("meta"):
            module = _Convolutions(shape, channels, hidden, arms)
        super().__init__(_zeroed(module), math.prod(shape) + arms, device)
        self._arms, self.hidden_width = arms, hidden

    def initial(self, rng: np.random.Generator) -> Reals:
        layers = [layer for layer in self._module.modules() if isinstance(layer, nn.Linear | nn.Conv2d)]
        fans = [layer.weight[0].numel() for layer in layers for _ in layer.parameters()]
        bounds = np.repeat(np.array(fans) ** -0.5, self._sizes)
        return rng.uniform(-bounds, bounds).astype(self.dtype)

    def inputs(self, arms: Arms) -> Reals:
        blocks = dense(arms).reshape(arms.shape[0], self._arms, -1)
        used = blocks.any(axis=2)
        for row in np.flatnonzero(used.sum(axis=1) > 1)[:1]:
            raise ValueError(
                f"ConvNet reads one image in one block of a row, but row {row} fills several blocks"
            )
        return self.cast("a feature", np.hstack((blocks.sum(axis=1), used)))


def _zeroed(module: nn.Module) -> nn.Module:
    """Memory for a module built on the meta device, where torch's global generator is left alone."""
    checks.room_for("the network", sum(parameter.numel() for parameter in module.parameters()))
    for parameter in module.to_empty(device="cpu").parameters():
        nn.init.zeros_(parameter)
    return module
