"""A memory network's reasoning, from sentence vectors to its final state ``u`` and each ``u . m_i``.

    p_h = softmax_i(u_{h-1} . m_i)        u_h = tanh(H (sum_i p_hi m_i + u_{h-1}))        u_0 = q
    base: u = u_K                         imp: u = sum_h z_h u_h,  z = softmax_h(q . u_h)

Autograd would build a memory-sized gradient for each of the ten uses of the memory. The backward pass here
builds one, which makes it twice as fast. Shapes: B stories, S sentences, d dimensions.
"""

from typing import Any, NamedTuple

import torch
from torch import Tensor

# For matrices with fewer elements, bmm leaves BLAS for a slow loop.
FAST_MEMORY_SIZE = 400


class Reading(NamedTuple):
    state: Tensor  # [B, d]
    matches: Tensor  # [B, S]
    attention: Tensor  # [hops, S, B]


def _match(vector: Tensor, memory: Tensor) -> Tensor:
    """``[S, B]``: a softmax down columns is several times faster than one along short rows."""
    return torch.bmm(vector.unsqueeze(1), memory.mT).squeeze(1).T.contiguous()


def _blend(weights: Tensor, memory: Tensor) -> Tensor:
    return torch.bmm(weights.T.contiguous().unsqueeze(1), memory).squeeze(1)


def _through_softmax(gradient: Tensor, shares: Tensor) -> Tensor:
    weighted = gradient * shares
    return torch.addcmul(weighted, shares, weighted.sum(0), value=-1)


class _Hops(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, memory: Tensor, absent: Tensor, weight: Tensor, hops: int, attend_over_hops: bool
    ) -> tuple[Tensor, Tensor, Tensor]:
        question = state = memory[:, 0].contiguous()
        doubled, minus_one = 2 * weight.T, weight.new_full((), -1)
        states, attentions, reads = [], [], []
        for _ in range(hops):
            attentions.append(_match(state, memory).add_(absent).softmax(0))
            reads.append(_blend(attentions[-1], memory).add_(state))
            # tanh x = 2 sigmoid(2x) - 1, and torch's sigmoid is many times faster on CPU.
            state = torch.add(minus_one, reads[-1].mm(doubled).sigmoid_(), alpha=2)
            states.append(state)
        stacked, attention, shares = torch.stack(states), torch.stack(attentions), None
        if attend_over_hops:
            shares = (stacked * question).sum(2).softmax(0)
            state = (shares.unsqueeze(2) * stacked).sum(0)
        ctx.save_for_backward(memory, weight, question, stacked, attention, shares, state, *reads)
        ctx.mark_non_differentiable(attention)
        return state, _match(state, memory), attention

    @staticmethod
    def backward(ctx: Any, of_final: Tensor, of_matches: Tensor, _: Tensor) -> tuple[Tensor | None, ...]:
        memory, weight, question, states, attention, shares, final, *reads = ctx.saved_tensors
        # The memory's gradient is the sum of the outer products of these pairs.
        by_sentence, by_width = [of_matches], [final]
        of_state = of_final = _blend(of_matches, memory).add_(of_final)
        of_question, of_weight = torch.zeros_like(question), torch.zeros_like(weight)
        if shares is not None:
            of_scores = _through_softmax((states * of_final).sum(2), shares).unsqueeze(2)
            of_state = torch.zeros_like(question)
        for hop in reversed(range(len(states))):
            if shares is not None:
                of_state.addcmul_(shares[hop].unsqueeze(1), of_final).addcmul_(of_scores[hop], question)
                of_question.addcmul_(of_scores[hop], states[hop])
            of_inner = torch.ops.aten.tanh_backward(of_state, states[hop])
            of_weight.addmm_(of_inner.T, reads[hop])
            of_read = of_inner.mm(weight)
            of_match = _through_softmax(_match(of_read, memory), attention[hop])
            of_state = _blend(of_match, memory).add_(of_read)
            by_sentence += [attention[hop], of_match]
            by_width += [of_read, states[hop - 1] if hop else question]
        of_memory = torch.bmm(torch.stack([part.T for part in by_sentence], 1).mT, torch.stack(by_width, 1))
        of_memory[:, 0] += of_question.add_(of_state)
        return of_memory, None, of_weight, None, None


def run_hops(memory: Tensor, absent: Tensor, weight: Tensor, hops: int, attend_over_hops: bool) -> Reading:
    """Row 0 of ``memory [B, S, d]`` is the question. ``absent [S, B]`` is added to the attention's scores."""
    state, matches, attention = _Hops.apply(memory, absent, weight, hops, attend_over_hops)
    return Reading(state, matches.T, attention)
