"""A few steps of multi-turn GRPO, with each episode's score as its reward.

    python examples/grpo.py runs/smol/model runs/smol/grpo

It needs the trl extra. See docs/language_models.md.
"""

import argparse

import torch
from trl import GRPOConfig, GRPOTrainer

import qraq
from qraq.llm.grpo import Environment


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model")
    parser.add_argument("folder")
    parser.add_argument("--steps", type=int, default=3)
    options = parser.parse_args()

    environment = Environment(prompt="short")
    # A group teaches nothing unless its rewards differ, so these are the dataset's hardest problems.
    problems = qraq.generate("loc", 1000, seed=1, variables=[2, 2], depth=[2, 2], depth_shares=None)
    config = GRPOConfig(
        options.folder,
        max_steps=options.steps,
        num_generations=4,
        per_device_train_batch_size=4,
        gradient_accumulation_steps=2,
        max_completion_length=600,  # for all of an episode's turns together
        learning_rate=5e-6,
        use_cpu=not torch.cuda.is_available(),
        gradient_checkpointing=False,
        logging_steps=1,
        save_strategy="no",
        report_to="none",
    )
    trainer = GRPOTrainer(
        options.model,
        args=config,
        train_dataset=environment.dataset(problems),
        rollout_func=environment.rollout,
        reward_funcs=environment.score,
    )
    trainer.train()
    trainer.save_model()


if __name__ == "__main__":
    main()
