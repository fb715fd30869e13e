"""Fine-tune a small language model on demonstrations, and evaluate it with and without them.

    python examples/finetune.py runs/smol

Run the same command again to resume. It needs the hf extra. See docs/language_models.md.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import sysconfig
from pathlib import Path

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

# The model's own template adds a system message, which would be a tenth of all the tokens.
CHAT_TEMPLATE = (
    "{% for message in messages %}<|im_start|>{{ message.role }}{{ '\\n' }}"
    "{% if message.role == 'assistant' %}{% generation %}{{ message.content }}<|im_end|>{% endgeneration %}"
    "{% else %}{{ message.content }}<|im_end|>{% endif %}{{ '\\n' }}{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant{{ '\\n' }}{% endif %}"
)
BATCH, WINDOW, WARM_UP, SAVE_EVERY = 4, 100, 20, 50
# PyTorch keeps a CPU kernel for each shape that it meets, and here nearly every batch has a new one.
os.environ.update(LRU_CACHE_CAPACITY="32", ONEDNN_PRIMITIVE_CACHE_CAPACITY="32")


def batches(path, tokenizer):
    """Dialogues of nearly one length go together, so that little is spent on padding."""
    dialogues = [json.loads(line)["messages"] for line in path.read_text().splitlines()]
    for start in range(0, len(dialogues), WINDOW):
        window = tokenizer.apply_chat_template(
            dialogues[start : start + WINDOW], return_assistant_tokens_mask=True
        )
        rows = sorted(
            zip(window["input_ids"], window["assistant_masks"], strict=True), key=lambda r: len(r[0])
        )
        groups = [rows[first : first + BATCH] for first in range(0, len(rows), BATCH)]
        random.Random(start).shuffle(groups)
        for group in groups:
            yield [
                torch.nn.utils.rnn.pad_sequence(list(map(torch.tensor, column)), batch_first=True)
                for column in zip(*group, strict=True)
            ]


def loss_and_flawless(model, tokens, spoken):
    """The loss on the assistant's tokens, and the share of dialogues in which it predicts every one."""
    targets, learned = tokens[:, 1:], spoken[:, 1:].bool()
    with torch.autocast(model.device.type, torch.bfloat16):
        states = model.base_model(tokens[:, :-1], use_cache=False).last_hidden_state
        logits = model.lm_head(states[learned]).float()
    wrong = learned.masked_scatter(learned, logits.argmax(1) != targets[learned])
    return torch.nn.functional.cross_entropy(logits, targets[learned]), 1 - wrong.any(1).float().mean()


def train(name, folder, steps, lr):
    tokenizer = AutoTokenizer.from_pretrained(name, chat_template=CHAT_TEMPLATE)
    # On a CPU, plain attention has the quicker backward pass at these lengths.
    model = AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32, attn_implementation="eager")
    model.to("cuda" if torch.cuda.is_available() else "cpu").get_input_embeddings().requires_grad_(False)
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW(weights, lr, betas=(0.9, 0.98), weight_decay=0, fused=True)
    state, done, recent = folder / "state.pt", 0, []
    if state.exists():
        saved = torch.load(state)
        model.load_state_dict(saved.pop("model"))
        optimizer.load_state_dict(saved.pop("optimizer"))
        done = saved["step"]
    for step, batch in zip(range(1, steps + 1), batches(folder / "demos.jsonl", tokenizer), strict=False):
        if step <= done:
            continue
        # The rate rises, stays, and falls to nothing over the second half.
        optimizer.param_groups[0]["lr"] = lr * min(step / WARM_UP, 1, 2 * (steps + 1 - step) / steps)
        loss, flawless = loss_and_flawless(model, *(part.to(model.device) for part in batch))
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights, 1)
        optimizer.step()
        optimizer.zero_grad()
        recent.append([loss.item(), flawless.item()])
        if step % SAVE_EVERY == 0 or step == steps:
            partial = state.with_suffix(".partial")
            torch.save(
                {"model": model.state_dict(), "optimizer": optimizer.state_dict(), "step": step}, partial
            )
            partial.replace(state)
            loss, flawless = torch.tensor(recent).mean(0)
            print(f"step {step} of {steps}: loss {loss:.4f}, flawless dialogues {flawless:.0%}", flush=True)
            recent = []
    model.bfloat16().save_pretrained(folder / "model.partial")
    tokenizer.save_pretrained(folder / "model.partial")
    (folder / "model.partial").rename(folder / "model")


def run(program, *arguments, **options):
    subprocess.run([Path(sysconfig.get_path("scripts"), program), *arguments], check=True, **options)


def evaluate(model, run_dir, data, limit, *settings):
    agent = ["agent=llm", f"llm.model='{model}'", "llm.concurrency=32", *settings]
    run("qraq-evaluate", *agent, f"data={data}", f"limit={limit}", f"run_dir='{run_dir}'", "resume=true")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct", help="one that uses ChatML")
    parser.add_argument("--steps", type=int, default=600)
    parser.add_argument("--lr", type=float, default=4e-4)
    parser.add_argument("--limit", type=int, default=500, help="test problems to evaluate on")
    options = parser.parse_args()
    folder, recipe = options.folder, {"model": options.model, "steps": options.steps, "lr": options.lr}
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / "recipe.json").exists():
        if any(folder.iterdir()):
            sys.exit(f"{folder}: is not empty. Choose another folder.")
        (folder / "recipe.json").write_text(json.dumps(recipe))
    if (begun := json.loads((folder / "recipe.json").read_text())) != recipe:
        sys.exit(f"{folder}: was begun with {begun}. Choose another folder.")

    if not (folder / "model").exists():
        with (folder / "demos.jsonl").open("w") as file:
            count = f"--count={options.steps * BATCH}"
            run("qraq", "demos", "--data=loc", count, "--reasoning", "--prompt=short", stdout=file)
        train(options.model, folder, options.steps, options.lr)
    evaluate(folder / "model", folder / "after", "loc", options.limit, "llm.prompt=short")
    # An untrained model has to be told the rules, and would ramble for as long as it was allowed to.
    evaluate(options.model, folder / "before", "loc", min(options.limit, 32), "+llm.request.max_tokens=32")


if __name__ == "__main__":
    main()
