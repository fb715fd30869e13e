"""One pass of the slot network through its stories.

Each sentence gathers the states ``x`` of its mentions and writes a gated update back to each:

    hidden = relu(drive + x Wx)      x <- x + sigmoid(hidden Wg + bg) * (clip(hidden Wc + bc) - x)

A written state has exactly one reader, the slot's next mention, so the backward pass is the same walk
in reverse. Autograd would copy every slot at every step instead.
"""

from itertools import accumulate
from typing import Any

import torch
from torch import Tensor, nn

from qraq.networks.mentions import MENTIONS, Chain, Mentions

_LIMIT = 3.0  # on a state, so that no length of story can overflow it


class _Sweep(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any,
        drive: Tensor,
        slots: Tensor,
        read: Tensor,
        gate: Tensor,
        gate_bias: Tensor,
        write: Tensor,
        write_bias: Tensor,
        spans: list[slice],
        along: Chain,
        against: Chain,
    ) -> tuple[Tensor, Tensor]:
        states, written, sources = _buffer(slots, along)
        hidden, steps = drive.clone(), []
        for span in spans:
            old = states.index_select(0, sources[span].view(-1)).view(-1, len(read))
            active = hidden[span].addmm_(old, read).relu_()
            gates = torch.addmm(gate_bias, active, gate).sigmoid_()
            new = torch.addmm(write_bias, active, write).clamp_(-_LIMIT, _LIMIT)
            torch.lerp(old, new, gates, out=written[span])
            if any(ctx.needs_input_grad):
                steps.append((span, old, gates, new))
        ctx.save_for_backward(hidden, read, gate, write)
        ctx.steps, ctx.against = steps, against
        return hidden, states.index_select(0, along.last)

    @staticmethod
    def backward(ctx: Any, of_hidden: Tensor, of_slots: Tensor) -> tuple[Tensor | None, ...]:
        hidden, read, gate, write = ctx.saved_tensors
        of_states, of_old, readers = _buffer(of_slots, ctx.against)
        of_drive = torch.empty_like(hidden)
        of_read, of_gate, of_write = (torch.zeros_like(weight) for weight in (read, gate, write))
        of_gate_bias, of_write_bias = of_gate.new_zeros(2, len(read))
        aten = torch.ops.aten
        for span, old, gates, new in reversed(ctx.steps):
            active = hidden[span]
            of_written = of_states.index_select(0, readers[span].view(-1)).view_as(old)
            through_gate = of_written * gates
            of_new = aten.hardtanh_backward(through_gate, new, -_LIMIT, _LIMIT)
            of_gates = aten.sigmoid_backward((new - old).mul_(of_written), gates)
            of_active = torch.addmm(of_hidden[span], of_gates, gate.T).addmm_(of_new, write.T)
            of_inner = aten.threshold_backward.grad_input(of_active, active, 0, grad_input=of_drive[span])
            torch.sub(of_written, through_gate, out=of_old[span]).addmm_(of_inner, read.T)
            of_read += old.T @ of_inner
            of_gate += active.T @ of_gates
            of_write += active.T @ of_new
            of_gate_bias += of_gates.sum(0)
            of_write_bias += of_new.sum(0)
        of_entry = of_states.index_select(0, ctx.against.last)
        return of_drive, of_entry, of_read, of_gate, of_gate_bias, of_write, of_write_bias, None, None, None


def _buffer(slots: Tensor, chain: Chain) -> tuple[Tensor, Tensor, Tensor]:
    """A row for each mention and then each slot; the mentions' rows and their sources, by sentence."""
    mentions = len(chain.before)
    rows = slots.new_empty(mentions + len(slots), slots.shape[1])
    rows[mentions:] = slots
    return rows, rows[:mentions].view(mentions // MENTIONS, -1), chain.before.view(-1, MENTIONS)


class Sweep(nn.Module):
    def __init__(self, width: int, hidden: int, backwards: bool) -> None:
        super().__init__()
        self.backwards = backwards
        self.norm = nn.LayerNorm(hidden)
        self.drive = nn.Linear(hidden, hidden)
        self.read = nn.Linear(MENTIONS * width, hidden, bias=False)
        self.gate = nn.Linear(hidden, MENTIONS * width)
        self.write = nn.Linear(hidden, MENTIONS * width)

    def forward(self, sentences: Tensor, slots: Tensor, mentions: Mentions) -> tuple[Tensor, Tensor]:
        """Update ``sentences [N, hidden]`` and ``slots [slots, width]``."""
        ends = list(accumulate(mentions.step_sizes))
        spans = list(map(slice, [0, *ends], ends))
        along, against = mentions.forward, mentions.backward
        if self.backwards:
            spans, along, against = spans[::-1], against, along
        drive = self.drive(self.norm(sentences))
        weights = (
            self.read.weight.T,
            self.gate.weight.T,
            self.gate.bias,
            self.write.weight.T,
            self.write.bias,
        )
        inputs = (tensor.to(drive.dtype).contiguous() for tensor in (slots, *weights))
        hidden, slots = _Sweep.apply(drive, *inputs, spans, along, against)
        return sentences + hidden, slots
