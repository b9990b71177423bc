"""Replay the forward and backward passes as CUDA graphs. At small batches, launching kernels outlasts running them."""

from collections.abc import Callable

import torch
from torch import Tensor

from snli_augmented.training.network import Batch


class GraphedBackward:
    """Adds a batch's gradients to the weights' own, which must stay in place. It records one graph for each shape."""

    def __init__(self, loss: Callable[[Batch], Tensor], weights: list[Tensor]) -> None:
        self._loss, self._weights = loss, weights
        self._gradients = [torch.zeros_like(weight) for weight in weights]
        for weight, gradient in zip(weights, self._gradients, strict=True):
            weight.grad = gradient
        self._stream, self._pool = torch.cuda.Stream(), torch.cuda.graph_pool_handle()
        self._graphs: dict[tuple[torch.Size, ...], tuple[torch.cuda.CUDAGraph, Batch, Tensor]] = {}

    def __call__(self, batch: Batch) -> Tensor:
        shapes = tuple(tensor.shape for tensor in batch.values())
        if shapes not in self._graphs:
            # A resumed run records at other steps, so recording must not use up random numbers.
            with torch.random.fork_rng(devices=[torch.cuda.current_device()]):
                self._graphs[shapes] = self._record({name: tensor.clone() for name, tensor in batch.items()})
        graph, inputs, loss = self._graphs[shapes]
        for name, tensor in batch.items():
            inputs[name].copy_(tensor)
        graph.replay()
        return loss.clone()  # The graphs share their memory, so the next one may overwrite it.

    def _record(self, inputs: Batch) -> tuple[torch.cuda.CUDAGraph, Batch, Tensor]:
        self._stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(self._stream):  # Libraries set themselves up on first use, which cannot be recorded.
            torch.autograd.grad(self._loss(inputs), self._weights)
        torch.cuda.current_stream().wait_stream(self._stream)
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph, pool=self._pool, stream=self._stream):
            loss = self._loss(inputs)
            torch._foreach_add_(self._gradients, list(torch.autograd.grad(loss, self._weights)))
        return graph, inputs, loss.detach()
