"""Neural reward models. Wherever one of these is taken, so is any `torch.nn.Module` with one output."""

from regretlab.networks.architectures import MLP, ConvNet

__all__ = ["MLP", "ConvNet"]
