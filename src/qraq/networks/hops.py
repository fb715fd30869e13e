"""The hops of a memory network.

    p_h = softmax_i(u_{h-1} . m_i)        u_h = tanh(H (sum_i p_hi m_i + u_{h-1}))

Autograd would build a memory-sized gradient twice for each hop. The backward pass here builds one in all,
which halves the cost of training.
"""

from typing import Any

import torch
from torch import Tensor

from qraq.networks.base import softmax


def _is_small(memory: Tensor) -> bool:
    """Below this size ``bmm`` leaves BLAS for a plain loop, which is slower than multiplying and summing."""
    return memory.shape[1] * memory.shape[2] < 400


def match(vector: Tensor, memory: Tensor) -> Tensor:
    """Each memory's dot product with a vector. Shapes: ``[B, d]`` and ``[B, S, d]`` to ``[B, S]``."""
    if _is_small(memory):
        return (vector[:, None] * memory).sum(2)
    return torch.bmm(vector[:, None], memory.mT)[:, 0]


def blend(weights: Tensor, memory: Tensor) -> Tensor:
    """Shapes: ``[B, S]`` and ``[B, S, d]`` to ``[B, d]``."""
    if _is_small(memory):
        return (weights.contiguous()[:, :, None] * memory).sum(1)
    return torch.bmm(weights.contiguous()[:, None], memory)[:, 0]


class _Hops(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, question: Tensor, memory: Tensor, absent: Tensor, weight: Tensor, hops: int
    ) -> tuple[Tensor, Tensor]:
        states, attentions, reads = [question.contiguous()], [], []
        doubled = 2 * weight.T
        for _ in range(hops):
            attentions.append(softmax(match(states[-1], memory).add_(absent)))
            reads.append(blend(attentions[-1], memory).add_(states[-1]))
            # tanh x = 2 sigmoid(2x) - 1, and torch's sigmoid is many times faster on CPU.
            states.append((reads[-1] @ doubled).sigmoid_().mul_(2).sub_(1))
        attention = torch.stack(attentions, 1)
        ctx.save_for_backward(memory, weight, attention, *states, *reads)
        ctx.mark_non_differentiable(attention)
        return torch.stack(states[1:], 1), attention

    @staticmethod
    def backward(ctx: Any, of_states: Tensor, _: Tensor) -> tuple[Tensor, Tensor, None, Tensor, None]:
        memory, weight, attention, *saved = ctx.saved_tensors
        hops = attention.shape[1]
        states, reads = saved[: hops + 1], saved[hops + 1 :]
        of_state, of_weight = torch.zeros_like(states[0]), torch.zeros_like(weight)
        by_sentence, by_width = [], []
        for hop in reversed(range(hops)):
            of_inner = torch.ops.aten.tanh_backward(of_state + of_states[:, hop], states[hop + 1])
            of_weight = torch.addmm(of_weight, of_inner.T, reads[hop])
            of_read = of_inner @ weight
            weighted = match(of_read, memory).mul_(attention[:, hop])
            of_match = torch.addcmul(weighted, attention[:, hop], weighted.sum(1, keepdim=True), value=-1)
            of_state = blend(of_match, memory).add_(of_read)
            by_sentence += [attention[:, hop], of_match]
            by_width += [of_read, states[hop]]
        of_memory = torch.bmm(torch.stack(by_sentence, 1).mT, torch.stack(by_width, 1))
        return of_state, of_memory, None, of_weight, None


def run_hops(question: Tensor, memory: Tensor, absent: Tensor, weight: Tensor, hops: int) -> tuple[Tensor, Tensor]:
    """The states ``[B, hops, d]`` and attention ``[B, hops, S]``. ``absent`` is added to the matches."""
    states, attention = _Hops.apply(question, memory, absent, weight, hops)
    return states, attention


def _outer(by_sentence: Tensor, by_width: Tensor) -> Tensor:
    return by_sentence.contiguous()[:, :, None] * by_width[:, None]


class _Match(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, vector: Tensor, memory: Tensor) -> Tensor:
        ctx.save_for_backward(vector, memory)
        return match(vector, memory)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor | None]:
        vector, memory = ctx.saved_tensors
        return blend(gradient, memory), _outer(gradient, vector) if ctx.needs_input_grad[1] else None


class _Blend(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, weights: Tensor, memory: Tensor) -> Tensor:
        ctx.save_for_backward(weights, memory)
        return blend(weights, memory)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor]:
        weights, memory = ctx.saved_tensors
        return match(gradient, memory), _outer(weights, gradient)


# The same two products for use under autograd, whose own backward pass takes slow paths through bmm.
def trainable_match(vector: Tensor, memory: Tensor) -> Tensor:
    return _Match.apply(vector, memory)


def trainable_blend(weights: Tensor, memory: Tensor) -> Tensor:
    return _Blend.apply(weights, memory)
