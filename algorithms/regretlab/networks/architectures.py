"""The provided architectures: descriptions, which a policy builds for its own dimension and seed."""

import math
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module

from regretlab import checks
from regretlab.networks.base import Network
from regretlab.networks.perceptron import Perceptron
from regretlab.stateful import Stateful

_LEAKS = {"relu": 0.0, "leaky_relu": 0.01}


@dataclass(frozen=True)
class MLP(Stateful):
    """Fully connected hidden layers of these widths, then one output.

    Xu et al. use (100,), (50, 50, 50) and (20, 20, 20). It runs in NumPy unless the policy is given a device.
    """

    hidden: Sequence[int] = (100,)
    activation: str = "relu"
    dtype: str = "float32"

    def __post_init__(self) -> None:
        object.__setattr__(self, "hidden", _widths("hidden", self.hidden))
        checks.one_of("activation", self.activation, _LEAKS)
        checks.one_of("dtype", self.dtype, ("float32", "float64"))


@dataclass(frozen=True)
class ConvNet(Stateful):
    """3×3 convolutions of stride 2, a dense layer, and an output for each arm. It needs torch.

    A row is a block context: an image of this shape (channels, height, width) in the block of its arm.
    """

    shape: Sequence[int] = (3, 32, 32)
    channels: Sequence[int] = (16, 32, 32)
    hidden: int = 64

    def __post_init__(self) -> None:
        object.__setattr__(self, "shape", _widths("shape", self.shape))
        object.__setattr__(self, "channels", _widths("channels", self.channels))
        object.__setattr__(self, "hidden", checks.whole("hidden", self.hidden))
        if len(self.shape) != 3:
            raise ValueError(f"shape must be (channels, height, width), not {self.shape}")


def build_network(model: object, dim: int, device: object = None) -> Network:
    """The network for an `MLP`, a `ConvNet` or a torch module, on rows of width `dim`."""
    if isinstance(model, MLP):
        plain = Perceptron(dim, tuple(model.hidden), _LEAKS[model.activation], model.dtype)
        if device is None:
            return plain
        _require_torch("a device")
        from regretlab.networks.modules import DevicePerceptron

        return DevicePerceptron(plain, device)
    if isinstance(model, ConvNet):
        arms, left_over = divmod(dim, math.prod(model.shape))
        if left_over:
            raise ValueError(f"dim must be a whole number of images of shape {model.shape}, but is {dim}")
        _require_torch("ConvNet")
        from regretlab.networks.modules import ImageNetwork

        return ImageNetwork(arms, tuple(model.shape), tuple(model.channels), model.hidden, device)
    torch = sys.modules.get("torch")  # whoever made a module has imported it
    if torch is None or not isinstance(model, torch.nn.Module):
        raise TypeError(
            f"a neural model must be an MLP, a ConvNet or a torch.nn.Module, not {type(model).__name__}"
        )
    from regretlab.networks.autograd import TorchNetwork

    return TorchNetwork(model, dim, device)


def _require_torch(what: str) -> None:
    try:
        import_module("torch")
    except ImportError as error:
        raise ImportError(f"{what} needs torch: pip install 'regretcheck[neural]'") from error


def _widths(name: str, values: object) -> tuple[int, ...]:
    if not isinstance(values, list | tuple):
        raise TypeError(f"{name} must be a tuple of whole numbers, not {type(values).__name__}")
    if not values:
        raise ValueError(f"{name} must not be empty")
    return tuple(checks.whole(f"each of {name}", value) for value in values)
